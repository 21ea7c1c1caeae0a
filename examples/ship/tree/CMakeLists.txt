# An application that links an installed CLBlast, which was built after `switchpoint db export --clblast`:
#
#     cmake -B build -DCMAKE_PREFIX_PATH=/where/it/is/installed && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(with_tree C CXX)

find_package(CLBlast REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(application main.c ../product.c)
target_compile_definitions(application PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(application PRIVATE clblast OpenCL::OpenCL)
