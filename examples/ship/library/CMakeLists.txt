# An application that loads a database with the small library, shared and static:
#
#     cmake -B build && cmake --build build
#     build/application database.json
cmake_minimum_required(VERSION 3.21)
project(with_library C)

find_package(switchpoint REQUIRED)
find_library(CLBLAST_LIBRARY clblast REQUIRED)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h REQUIRED)
include_directories(${CLBLAST_INCLUDE_DIR})
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)

add_executable(application main.c ../product.c)
target_link_libraries(application PRIVATE switchpoint::runtime ${CLBLAST_LIBRARY})

add_executable(application_static main.c ../product.c)
target_link_libraries(application_static PRIVATE switchpoint::runtime_static ${CLBLAST_LIBRARY})
