cmake_minimum_required(VERSION 3.21)
project(switchpoint VERSION 1.1.0 LANGUAGES C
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

# The runtime's files, in the order in which the generated header has them. The first part chooses a
# variant and needs no device, and the second makes the call.
set(choosing names.h surface.h table.h faults.h choose.h faults.c choose.c)
set(dispatching call.h gemv.h lanes.h programs.h probe.h dispatch.h
                call.c gemv.c lanes.c programs.c probe.c dispatch.c)
list(TRANSFORM choosing PREPEND src/runtime/)
list(TRANSFORM dispatching PREPEND src/runtime/)

# Everything that needs no device.
file(GLOB core_sources CONFIGURE_DEPENDS src/base/*.c src/model/*.c src/tune/*.c src/db/*.c
     src/family/*.c src/formats/*.c src/job/*.c src/plan/*.c src/report/*.c)
add_library(sp_core STATIC ${core_sources} ${choosing} ${os_sources})
target_include_directories(sp_core PUBLIC include src)
target_link_libraries(sp_core PUBLIC PkgConfig::SP_CJSON ${SP_CSV_LIBRARY} Threads::Threads m
                      ${CMAKE_DL_LIBS})
target_include_directories(sp_core SYSTEM PUBLIC ${SP_CSV_INCLUDE_DIR})
sp_embed(sp_core header_template share/header_template.h)
sp_embed(sp_core choosing ${choosing})
sp_embed(sp_core report_style share/report.css)
sp_embed(sp_core winners share/winners.txt)
sp_embed(sp_core plan_quick plans/quick.json)
sp_embed(sp_core plan_thorough plans/thorough.json)

# Devices, timers, the sample store, and the pipeline over them.
file(GLOB measure_sources CONFIGURE_DEPENDS src/device/*.c src/measure/*.c src/store/*.c
     src/pipeline/*.c routines/*.c)
list(FILTER measure_sources EXCLUDE REGEX "hooks\\.c$")
add_library(sp_measure STATIC ${measure_sources} ${dispatching})
target_include_directories(sp_measure PUBLIC routines)
target_link_libraries(sp_measure PUBLIC sp_core sp_device_headers sp_cblas SQLite::SQLite3)

# Two programs share the command line's code; src/cli/front.c says why.
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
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

# sp_add_hooks(TARGET [DEFINITION]) gives a library the hooks on CLBlast's routines.
function(sp_add_hooks target)
  target_sources(${target} PRIVATE src/device/override_hooks.c)
  target_compile_definitions(${target} PRIVATE ${ARGN})
  foreach(precision 16 32 64 3232 6464)
    foreach(cxx ${os_hooked_interfaces})
      set(hooks ${target}_hooks_${precision}_${cxx})
      add_library(${hooks} OBJECT src/device/hooks.c)
      target_compile_definitions(${hooks} PRIVATE SP_FOR_PRECISION=${precision} SP_FOR_CXX=${cxx} ${ARGN})
      target_link_libraries(${hooks} PRIVATE sp_core sp_device_headers)
      target_link_libraries(${target} PRIVATE ${hooks})
    endforeach()
  endforeach()
endfunction()

file(GLOB api_sources CONFIGURE_DEPENDS src/api/*.c)
add_library(switchpoint SHARED ${api_sources})
add_library(switchpoint::switchpoint ALIAS switchpoint)
target_include_directories(switchpoint PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(switchpoint PRIVATE sp_measure)
if(TARGET OpenCL::OpenCL)
  target_link_libraries(switchpoint INTERFACE OpenCL::OpenCL)
endif()
sp_add_hooks(switchpoint SP_HOOKS_IMPORTS)
sp_export_interface(switchpoint)

# The preloaded library finds the program's own CLBlast and OpenCL loader, so it links neither.
file(GLOB preload_sources CONFIGURE_DEPENDS src/preload/*.c)
add_library(sp_preload SHARED ${preload_sources} ${os_preload_sources} src/device/query.c
            src/device/library.c src/device/bind.c src/device/arguments.c ${dispatching})
target_link_libraries(sp_preload PRIVATE sp_core sp_device_headers)
target_link_options(sp_preload PRIVATE ${os_preload_options})
set_target_properties(sp_preload PROPERTIES OUTPUT_NAME switchpoint-preload)
sp_add_hooks(sp_preload)
set_target_properties(switchpoint sp_preload PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})

add_custom_target(sp_database_header
                  COMMAND sp_cli db header --db database.json --out switchpoint_db.h
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/database)

include(cmake/Install.cmake)
if(SWITCHPOINT_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
