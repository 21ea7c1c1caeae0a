# An application with the generated header:
#
#     switchpoint db header --out switchpoint_db.h
#     cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(with_header C)

find_package(OpenCL REQUIRED)
find_library(CLBLAST_LIBRARY clblast REQUIRED)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h REQUIRED)

add_executable(application main.c ../product.c)
target_compile_definitions(application PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(application PRIVATE ${CLBLAST_INCLUDE_DIR})
target_link_libraries(application PRIVATE ${CLBLAST_LIBRARY} OpenCL::OpenCL)

# Every file that calls CLBlast includes the header. This one gets it without an edit.
set_source_files_properties(../product.c PROPERTIES COMPILE_OPTIONS
                            "-include;${CMAKE_CURRENT_SOURCE_DIR}/switchpoint_db.h")
