# The objects that libswitchpoint-runtime shares with the other libraries and the program. None of them
# may need a CBLAS, SQLite or libcsv.

# sp_add_part(NAME PATTERN...) compiles files of src as the objects sp_NAME, and lists them in NAME.
function(sp_add_part name)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.c")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(sp_${name} OBJECT ${sources})
  target_include_directories(sp_${name} PRIVATE include src ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(sp_${name} PRIVATE PkgConfig::SP_CJSON sp_device_headers)
  set(${name} ${sources} PARENT_SCOPE)
endfunction()

# These read a database, make a table of it, and choose a variant. They need no device.
sp_add_part(reading
  base/array base/clock base/error base/file base/formats/json base/formats/json_bytes base/map base/output
  base/text base/utf8 blas/precision blas/problem blas/problem_text clblast/device clblast/device_names
  clblast/family/*
  clblast/faults clblast/identity clblast/kernels clblast/parameters clblast/path clblast/provenance
  clblast/setup database/adding database/broken database/configuration database/db database/defaults database/devices
  database/extents database/faulty database/files/db_file database/files/kernel_tuner_cache
  database/files/extras_json database/files/results_reader database/files/surface_json
  database/files/user_files database/layers database/lookup database/merge database/policy database/profile database/safe
  database/section database/surface database/table measure/failures runtime/choose runtime/faults
  runtime/paths/* clblast/user_kernels clblast/variants database/files/variants_json
  ${os_runtime_files})
sp_add_part(dispatching
  clblast/library/bind clblast/library/library clblast/library/query runtime/call runtime/compile
  runtime/dispatch runtime/kernels runtime/lanes runtime/launcher runtime/overlap runtime/probe runtime/programs
  runtime/scratch runtime/sites)
sp_add_part(loading clblast/library/loader clblast/library/status)
sp_add_part(applying api/apply api/database api/dispatcher)

# sp_add_hooks(NAME [DEFINITION]) lists in NAME the objects of the hooks on CLBlast's routines.
function(sp_add_hooks name)
  sp_add_part(${name} clblast/library/override_hooks)
  target_compile_definitions(sp_${name} PRIVATE ${ARGN})
  set(objects $<TARGET_OBJECTS:sp_${name}>)
  foreach(precision 16 32 64 3232 6464)
    foreach(cxx RANGE ${os_hooks_cxx})
      set(part ${name}_${precision}_${cxx})
      sp_add_part(${part} clblast/library/hooks)
      target_compile_definitions(sp_${part} PRIVATE SP_FOR_PRECISION=${precision} SP_FOR_CXX=${cxx} ${ARGN})
      list(APPEND objects $<TARGET_OBJECTS:sp_${part}>)
    endforeach()
  endforeach()
  set(${name} ${objects} PARENT_SCOPE)
endfunction()

sp_add_hooks(exported_hooks)
sp_add_hooks(import_hooks SP_HOOKS_IMPORTS)
target_compile_definitions(sp_applying PRIVATE SP_HOOKS_IMPORTS SP_HOOKS_CXX=${os_hooks_cxx})
