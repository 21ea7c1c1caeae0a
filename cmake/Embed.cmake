# sp_embed(TARGET NAME FILE) compiles FILE into TARGET as the string sp_embedded_NAME.
function(sp_embed target name file)
  set(input ${PROJECT_SOURCE_DIR}/${file})
  set(output ${PROJECT_BINARY_DIR}/embedded/${name}.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${input})
  file(READ ${input} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${output} @ONLY
       CONTENT "#include \"base/embedded.h\"\nconst char sp_embedded_${name}[] = {${bytes}0};\n")
  target_sources(${target} PRIVATE ${output})
endfunction()
