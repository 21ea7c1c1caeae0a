# An application that builds an exported CLBlast, and links it statically:
#
#     switchpoint db export --clblast /path/to/CLBlast
#     cmake -B build -DCLBLAST_TREE=/path/to/CLBlast && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(with_tree C CXX)

set(CLBLAST_TREE "" CACHE PATH "The exported source tree")
set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(TUNERS OFF CACHE BOOL "")
add_subdirectory(${CLBLAST_TREE} clblast)

add_executable(application main.c ../product.c)
target_compile_definitions(application PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(application PRIVATE clblast)
