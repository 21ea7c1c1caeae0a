# sp_embed(TARGET NAME FILE...) compiles the files into TARGET as the string sp_embedded_NAME.
#
# C files are made ready for a user's program. They lose their includes of each other, and the names
# that start with sp_ get a prefix that no program has.
function(sp_embed target name)
  set(text "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
    file(READ ${PROJECT_SOURCE_DIR}/${file} part)
    if(file MATCHES "\\.[ch]$")
      string(REGEX REPLACE "#include \"[a-z_/]+\\.h\"\n" "" part "${part}")
      string(REGEX REPLACE "([^A-Za-z0-9_])sp_" "\\1switchpoint_rt_" part "${part}")
      string(REGEX REPLACE "([^A-Za-z0-9_])SP_" "\\1SWITCHPOINT_RT_" part "${part}")
    endif()
    string(APPEND text "${part}")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/embedded/${name}.c)
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${output} @ONLY
       CONTENT "#include \"base/embedded.h\"\nconst char sp_embedded_${name}[] = {${bytes}0};\n")
  target_sources(${target} PRIVATE ${output})
endfunction()
