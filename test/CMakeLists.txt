pkg_check_modules(SP_CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(tools ${PROJECT_BINARY_DIR}/tools)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${tools})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${tools})

# Scripts in cli/ need no device; the others run on the first OpenCL device.
if(CMAKE_CROSSCOMPILING)
  set(scripts) # scripts/cross runs those that apply.
elseif(SWITCHPOINT_SANITIZE)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.sh sanitized/*.sh)
  list(REMOVE_ITEM scripts sanitized/threads.sh)
elseif(SWITCHPOINT_SANITIZE_THREADS)
  set(scripts sanitized/threads.sh)
else()
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.sh device/*.sh full/*.sh)
endif()
foreach(script ${scripts})
  get_filename_component(kind ${script} DIRECTORY)
  string(REPLACE .sh "" name ${script})
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES LABELS ${kind} TIMEOUT 3000 SKIP_RETURN_CODE 77 ENVIRONMENT
      "BUILD=${PROJECT_BINARY_DIR};SANITIZED=$<BOOL:${SWITCHPOINT_SANITIZE}>")
  # The longest start first, so that none is left to run alone at the end.
  if(name MATCHES "^device/(differential|gpu|library|plans|surface|validate|tune)$")
    set_tests_properties(${name} PROPERTIES COST 100)
  elseif(kind STREQUAL "full")
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endforeach()

add_library(sp_test_support STATIC support/curves.c support/rig.c)
target_include_directories(sp_test_support PUBLIC .)
target_compile_definitions(sp_test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(sp_test_support PUBLIC sp_measure)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
if(WIN32)
  list(FILTER unit_tests EXCLUDE REGEX "/pauses\\.c$")
else()
  list(FILTER unit_tests EXCLUDE REGEX "/windows_[a-z]+\\.c$")
endif()
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE sp_test_support PkgConfig::SP_CMOCKA)
  add_test(NAME unit/${name} COMMAND test_${name})
endforeach()
set_tests_properties(unit/surface unit/sequences PROPERTIES COST 50)

# Without libFuzzer, a fuzz target is a test that reads each sample file, and damaged copies of it.
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.c)
file(GLOB samples LIST_DIRECTORIES false CONFIGURE_DEPENDS data/* ../plans/*)
foreach(source ${fuzz_targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source} support/fuzz_entry.c)
  target_link_libraries(fuzz_${name} PRIVATE sp_test_support)
  if(SWITCHPOINT_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE support/fuzz_main.c)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${samples})
  endif()
endforeach()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The rest are programs that link CLBlast, as users' programs do.
enable_language(CXX)
find_package(OpenCL REQUIRED)
pkg_check_modules(SP_CLBLAST REQUIRED IMPORTED_TARGET clblast)

add_library(faults MODULE programs/faults.c)
target_link_libraries(faults PRIVATE PkgConfig::SP_CLBLAST OpenCL::OpenCL ${CMAKE_DL_LIBS})

# The simulated GPU. No sanitized test uses it.
if(NOT SWITCHPOINT_SANITIZE AND NOT SWITCHPOINT_SANITIZE_THREADS)
  add_library(gpu MODULE programs/gpu.c programs/gpu_device.c programs/gpu_identity.c
              programs/gpu_model.c programs/gpu_results.c programs/gpu_time.c)
  target_link_libraries(gpu PRIVATE PkgConfig::SP_CLBLAST sp_cblas OpenCL::OpenCL)
  add_executable(gpu_regret ../bench/gpu_regret.c programs/gpu_model.c)
  add_executable(gpu_state ../bench/gpu_state.c programs/gpu_model.c programs/gpu_time.c)
  add_executable(gpu_user programs/gpu_user.c)
  target_link_libraries(gpu_user PRIVATE PkgConfig::SP_CLBLAST OpenCL::OpenCL)
  foreach(target gpu gpu_regret gpu_state gpu_user)
    target_include_directories(${target} PRIVATE programs ../src)
    target_link_libraries(${target} PRIVATE m Threads::Threads ${CMAKE_DL_LIBS})
  endforeach()
endif()

add_executable(expected_paths programs/expected_paths.c)
target_link_libraries(expected_paths PRIVATE sp_core)

foreach(name sample_kernels gpu_starts)
  add_executable(${name} programs/${name}.c)
  target_link_libraries(${name} PRIVATE sp_measure)
endforeach()

add_executable(thin_products programs/thin_products.c)
target_link_libraries(thin_products PRIVATE switchpoint PkgConfig::SP_CLBLAST Threads::Threads m ${CMAKE_DL_LIBS})
set_target_properties(thin_products PROPERTIES ENABLE_EXPORTS ON)

add_executable(model ../bench/model.c)
target_link_libraries(model PRIVATE PkgConfig::SP_CLBLAST OpenCL::OpenCL m)

add_executable(costs ../bench/costs.c)
target_link_libraries(costs PRIVATE switchpoint PkgConfig::SP_CLBLAST OpenCL::OpenCL)

add_executable(api_user programs/api_user.c)
target_link_libraries(api_user PRIVATE switchpoint PkgConfig::SP_CLBLAST)

function(add_caller name)
  add_executable(${name} programs/caller.c ${ARGN})
  # Linking is as needed, so caller_dlopen gets CLBlast's headers and not the library.
  target_link_libraries(${name} PRIVATE PkgConfig::SP_CLBLAST OpenCL::OpenCL Threads::Threads
                        ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()
add_caller(caller)

if(SWITCHPOINT_SANITIZE OR SWITCHPOINT_SANITIZE_THREADS)
  return()
endif()

add_caller(caller_cxx programs/cxx_calls.cpp)
add_caller(caller_dlopen)
target_compile_definitions(caller_cxx PRIVATE CALLER_CXX)
target_compile_definitions(caller_dlopen PRIVATE CALLER_DLOPEN)

# test/device/own_libraries.sh links these parts into libraries, in the ways that packages do.
add_executable(host programs/host.c)
target_link_libraries(host PRIVATE ${CMAKE_DL_LIBS})
foreach(part caller mock_caller mock_clblast mock_loader)
  add_library(${part}_part STATIC programs/${part}.c)
  target_link_libraries(${part}_part PRIVATE PkgConfig::SP_CLBLAST OpenCL::OpenCL)
  set_target_properties(${part}_part PROPERTIES C_VISIBILITY_PRESET default
                        ARCHIVE_OUTPUT_DIRECTORY ${tools})
endforeach()

add_library(no_binaries SHARED programs/no_binaries.c)
target_link_libraries(no_binaries PRIVATE -Wl,--no-as-needed OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_executable(known_faults programs/known_faults.c)
target_link_libraries(known_faults PRIVATE switchpoint PkgConfig::SP_CLBLAST Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(known_faults PROPERTIES ENABLE_EXPORTS ON)

foreach(name random_programs random_programs_complex)
  add_executable(${name} programs/random_programs.c)
  target_compile_definitions(${name} PRIVATE WITH_LIBRARY $<$<STREQUAL:${name},random_programs_complex>:IN_COMPLEX>)
  target_link_libraries(${name} PRIVATE switchpoint PkgConfig::SP_CLBLAST Threads::Threads m ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endforeach()

foreach(name follower contexts launches)
  add_executable(${name} programs/${name}.c)
  target_link_libraries(${name} PRIVATE switchpoint PkgConfig::SP_CLBLAST Threads::Threads m ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endforeach()

# The tests compile these themselves. They are here for clang-tidy and the warnings.
add_library(compiled_by_tests OBJECT programs/ask_header.c programs/header_only.cpp programs/locked_imports.c programs/plain_path.c programs/reader.cpp ../bench/apply.c)
target_include_directories(compiled_by_tests PRIVATE ../database ../include ../src)
if(SWITCHPOINT_WERROR)
  set(exported ${CMAKE_CURRENT_BINARY_DIR}/exported)
  configure_file(../share/tree_interface.h ${exported}/clblast_switchpoint.h COPYONLY)
  file(CONFIGURE OUTPUT ${exported}/tables.inc CONTENT "extern const switchpoint_table switchpoint_tables[];\n")
  file(GLOB shipped ../examples/ship/*.c ../examples/ship/*/*.c)
  target_sources(compiled_by_tests PRIVATE ${shipped} ../share/tree_runtime.cpp)
  target_include_directories(compiled_by_tests PRIVATE ${exported})
endif()

add_executable(example_library ../examples/library.c)
add_executable(example_apply_header ../examples/apply_header.c)
target_link_libraries(example_library PRIVATE switchpoint)
target_include_directories(example_apply_header PRIVATE ../database)
target_link_libraries(example_apply_header PRIVATE PkgConfig::SP_CLBLAST OpenCL::OpenCL)

foreach(program replays selector pairs make_results overhead check routines turns)
  add_executable(${program} ../bench/${program}.c)
  target_link_libraries(${program} PRIVATE sp_test_support)
endforeach()
