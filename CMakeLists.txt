cmake_minimum_required(VERSION 3.21)
project(switchpoint VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Finds where CLBlast should switch between its GEMM kernels")

option(SWITCHPOINT_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHPOINT_WERROR "Treat warnings as errors" OFF)
option(SWITCHPOINT_SANITIZE "Build with ASan and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/Embed.cmake)

find_package(OpenCL REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SP_CLBLAST REQUIRED IMPORTED_TARGET clblast)
pkg_check_modules(SP_OPENBLAS REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(SP_CJSON REQUIRED IMPORTED_TARGET libcjson)
find_library(SP_CSV_LIBRARY csv REQUIRED)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef -ffunction-sections
                    -fdata-sections $<$<BOOL:${SWITCHPOINT_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=120 SP_VERSION="${PROJECT_VERSION}"
                        SP_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
add_link_options(-Wl,--gc-sections -Wl,--as-needed)
if(SWITCHPOINT_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# Everything that needs no device.
file(GLOB core_sources CONFIGURE_DEPENDS src/base/*.c src/model/*.c src/tune/*.c src/db/*.c
     src/formats/*.c src/job/*.c src/plan/*.c src/report/*.c)
add_library(sp_core STATIC ${core_sources})
target_include_directories(sp_core PUBLIC include src)
target_link_libraries(sp_core PUBLIC PkgConfig::SP_CJSON ${SP_CSV_LIBRARY} m)
sp_embed(sp_core header_template share/header_template.h)

# Devices, timers and the sample store.
file(GLOB measure_sources CONFIGURE_DEPENDS src/device/*.c src/measure/*.c src/store/*.c routines/*.c)
add_library(sp_measure STATIC ${measure_sources})
target_include_directories(sp_measure PUBLIC routines)
target_link_libraries(sp_measure PUBLIC sp_core PkgConfig::SP_CLBLAST PkgConfig::SP_OPENBLAS
                      OpenCL::OpenCL SQLite::SQLite3 ${CMAKE_DL_LIBS})

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(sp_cli ${cli_sources})
target_link_libraries(sp_cli PRIVATE sp_measure)
set_target_properties(sp_cli PROPERTIES OUTPUT_NAME switchpoint ENABLE_EXPORTS ON)
