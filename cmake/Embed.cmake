# Writes kernels/NAME.h for the file NAME.cl. Its macro SP_KERNEL_NAME is the source without comments and
# indentation, as a list of strings that are short enough for any C compiler.
function(sp_embed_kernel path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  get_filename_component(name ${path} NAME_WE)
  string(TOUPPER ${name} macro)
  file(READ ${path} text)
  string(REGEX REPLACE "/\\*([^*]|\\*[^/])*\\*/" "" text "${text}")
  string(REGEX REPLACE " *\\\\\n *" " " text "${text}")
  string(REGEX REPLACE " *\n[\n ]*" "\n" text "${text}")
  string(LENGTH "${text}" length)
  set(pieces "")
  foreach(start RANGE 0 ${length} 4000)
    string(SUBSTRING "${text}" ${start} 4000 piece)
    string(REGEX REPLACE "[\\\"]" "\\\\\\0" piece "${piece}")
    string(REPLACE "\n" "\\n\" \\\n    \"" piece "${piece}")
    string(APPEND pieces " \\\n    \"${piece}\",")
  endforeach()
  string(REGEX REPLACE ",$" "" pieces "${pieces}")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/kernels/${name}.h @ONLY
       CONTENT "#define SP_KERNEL_${macro}@pieces@\n")
endfunction()

# Gives the text of a file. One of our own files that it includes takes the place of the first line that
# includes it, and later such lines are dropped.
function(sp_amalgamate path result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX MATCHALL "#include \"[a-z_/]+\\.[ch]\"" lines "${text}")
  foreach(line ${lines})
    string(REGEX REPLACE ".*\"(.*)\"" "\\1" name "${line}")
    file(GLOB found ${PROJECT_SOURCE_DIR}/src/${name} ${PROJECT_SOURCE_DIR}/share/${name}
         ${PROJECT_BINARY_DIR}/generated/${name})
    set(part "")
    if(NOT found)
      continue()
    elseif(NOT name IN_LIST included)
      list(APPEND included ${name})
      sp_amalgamate(${found} part)
    endif()
    string(REPLACE "${line}\n" "${part}" text "${text}")
  endforeach()
  set(included ${included} PARENT_SCOPE)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# sp_embed(TARGET NAME FILE) compiles the file into TARGET as the string sp_embedded_NAME.
#
# C and C++ are made ready for a user's program. They become one file, in which the names that start with
# sp_ get a prefix that no program has, and entries_RELEASE gets a hash of the text. A path comes
# without the files that every generated file has.
function(sp_embed target name file)
  set(included "")
  if(file MATCHES "^src/runtime/paths/")
    sp_amalgamate(${PROJECT_SOURCE_DIR}/src/runtime/paths/clblast.h text)
    list(APPEND included runtime/paths/clblast.h)
  endif()
  sp_amalgamate(${PROJECT_SOURCE_DIR}/${file} text)
  if(file MATCHES "\\.(c|h|cpp)$")
    string(REGEX REPLACE "([^A-Za-z0-9_])sp_" "\\1switchpoint_rt_" text "${text}")
    string(REGEX REPLACE "([^A-Za-z0-9_])SP_" "\\1SWITCHPOINT_RT_" text "${text}")
    string(SHA1 release "${text}")
    string(SUBSTRING ${release} 0 12 release)
    string(REPLACE "entries_RELEASE" "entries_${release}" text "${text}")
  endif()
  set(output ${PROJECT_BINARY_DIR}/embedded/${name}.c)
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${output} @ONLY
       CONTENT "extern const char sp_embedded_${name}[];\nconst char sp_embedded_${name}[] = {${bytes}0};\n")
  target_sources(${target} PRIVATE ${output})
endfunction()
