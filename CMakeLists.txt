cmake_minimum_required(VERSION 3.21)
project(switchpoint VERSION 1.3.0 LANGUAGES C
        DESCRIPTION "Finds where CLBlast should switch between its GEMM kernels")

option(SWITCHPOINT_TESTS "Build the tests, examples and benchmarks" OFF)
option(SWITCHPOINT_FUZZ "Link the fuzz targets with libFuzzer; see scripts/fuzz" OFF)
option(SWITCHPOINT_WERROR "Treat warnings as errors" OFF)
option(SWITCHPOINT_SANITIZE "Build with ASan and UBSan" OFF)
option(SWITCHPOINT_SANITIZE_THREADS "Build with TSan" OFF)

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

include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>" -Wvla -Wundef
                    -ffunction-sections -fdata-sections $<$<BOOL:${SWITCHPOINT_WERROR}>:-Werror>)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  # Our constants are enums, and are used as numbers.
  add_compile_options(-Wno-enum-float-conversion -Wno-enum-enum-conversion)
endif()
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=120 SP_VERSION="${PROJECT_VERSION}"
                        SP_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
if(SWITCHPOINT_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
elseif(SWITCHPOINT_SANITIZE_THREADS)
  add_compile_options(-g -fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

include(cmake/System.cmake)

file(GLOB kernels CONFIGURE_DEPENDS src/runtime/paths/*.cl)
foreach(kernel ${kernels})
  sp_embed_kernel(${kernel})
endforeach()

include(cmake/Parts.cmake)

# Devices, timers, the sample store, and the pipeline over them.
file(GLOB measure_sources CONFIGURE_DEPENDS src/clblast/library/*.c src/measure/device/*.c src/measure/store/*.c
     src/pipeline/*.c routines/*.c)

# Everything that needs no device.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/base/*.c src/blas/*.c src/clblast/*.c src/workload/*.c
     src/measure/*.c src/numeric/*.c src/database/*.c src/verify/*.c src/search/*.c src/input/*.c src/report/*.c)
list(APPEND core_sources ${os_sources})
list(REMOVE_ITEM core_sources ${reading} ${measure_sources})
add_library(sp_core STATIC ${core_sources} $<TARGET_OBJECTS:sp_reading>)
target_include_directories(sp_core PUBLIC include src)
target_link_libraries(sp_core PUBLIC PkgConfig::SP_CJSON ${SP_CSV_LIBRARY} Threads::Threads m
                      ${CMAKE_DL_LIBS})
target_include_directories(sp_core SYSTEM PUBLIC ${SP_CSV_INCLUDE_DIR})
sp_embed(sp_core header_template share/header_template.h)
file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/runtime/paths/*.c)
foreach(path ${paths})
  get_filename_component(name ${path} NAME_WE)
  sp_embed(sp_core path_${name} ${path})
endforeach()
sp_embed(sp_core tree_runtime share/tree_runtime.cpp)
sp_embed(sp_core tree_interface share/tree_interface.h)
sp_embed(sp_core tree_cmake share/tree.cmake)
sp_embed(sp_core report_style share/report.css)
sp_embed(sp_core winners share/winners.txt)
sp_embed(sp_core plan_quick plans/quick.json)
sp_embed(sp_core plan_thorough plans/thorough.json)

list(FILTER measure_sources EXCLUDE REGEX "hooks\\.c$")
list(REMOVE_ITEM measure_sources ${loading})
add_library(sp_measure STATIC ${measure_sources} $<TARGET_OBJECTS:sp_dispatching> $<TARGET_OBJECTS:sp_loading>)
target_include_directories(sp_measure PUBLIC routines)
target_link_libraries(sp_measure PUBLIC sp_core sp_device_headers sp_cblas SQLite::SQLite3)

# Two programs share the command line's code; src/cli/front.c says why.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c src/launch/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/(front|main)\\.c$")
add_library(sp_commands STATIC ${cli_sources})
target_link_libraries(sp_commands PUBLIC sp_measure)
file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(sp_commands PUBLIC SP_LIBRARY_FROM_PROGRAM="${library_from_program}"
                           SP_PRELOAD_NAME="${preload_file}" SP_PROGRAM_NAME="switchpoint-main")
if(WIN32)
  # A Windows program cannot hand over to another, so there is one.
  add_executable(sp_cli src/cli/main.c)
else()
  add_executable(sp_main src/cli/main.c)
  add_executable(sp_cli src/cli/front.c)
  target_link_libraries(sp_main PRIVATE sp_commands)
  set_target_properties(sp_main PROPERTIES OUTPUT_NAME switchpoint-main)
  add_dependencies(sp_cli sp_main)
endif()
target_link_libraries(sp_cli PRIVATE sp_commands)
set_target_properties(sp_cli PROPERTIES OUTPUT_NAME switchpoint)
add_dependencies(sp_cli sp_preload)

# sp_add_library(TARGET KIND NAME SOURCE...) makes a library with the public header, as switchpoint::NAME.
function(sp_add_library target kind name)
  add_library(${target} ${kind} ${ARGN} $<TARGET_OBJECTS:sp_applying> ${import_hooks})
  add_library(switchpoint::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(TARGET OpenCL::OpenCL)
    target_link_libraries(${target} INTERFACE OpenCL::OpenCL)
  endif()
endfunction()

sp_add_library(switchpoint SHARED switchpoint src/api/caller.c src/api/tune.c src/api/validate.c)
target_link_libraries(switchpoint PRIVATE sp_measure)
sp_export_interface(switchpoint "^$")

set(parts $<TARGET_OBJECTS:sp_reading> $<TARGET_OBJECTS:sp_dispatching> $<TARGET_OBJECTS:sp_loading>)
sp_add_library(sp_runtime SHARED runtime ${parts})
sp_add_library(sp_runtime_static STATIC runtime_static ${parts})
foreach(target sp_runtime sp_runtime_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME switchpoint-runtime)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:PkgConfig::SP_CJSON> $<INSTALL_INTERFACE:cjson>
                        Threads::Threads m ${CMAKE_DL_LIBS})
endforeach()
sp_export_interface(sp_runtime "^sp_(tune|validate)")

# The preloaded library finds the program's own CLBlast and OpenCL loader, so it links neither.
file(GLOB preload_sources CONFIGURE_DEPENDS src/preload/*.c)
add_library(sp_preload SHARED ${preload_sources} ${os_preload_sources} src/clblast/library/arguments.c
            $<TARGET_OBJECTS:sp_dispatching> ${exported_hooks})
target_link_libraries(sp_preload PRIVATE sp_core sp_device_headers)
target_link_options(sp_preload PRIVATE ${os_preload_options})
set_target_properties(sp_preload PROPERTIES OUTPUT_NAME switchpoint-preload)
set_target_properties(switchpoint sp_runtime sp_preload PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})

add_custom_target(sp_database_header
                  COMMAND sp_cli db header --db database.json --out switchpoint_db.h
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/database)

include(cmake/Install.cmake)
if(SWITCHPOINT_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
