# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/switchpoint)
set(data_dir ${CMAKE_INSTALL_DATADIR}/switchpoint)

install(TARGETS sp_cli sp_preload)
install(TARGETS sp_main DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS switchpoint EXPORT switchpointTargets)
install(DIRECTORY include/switchpoint TYPE INCLUDE)
install(DIRECTORY plans examples DESTINATION ${data_dir})
install(FILES share/switchpoint.bash RENAME switchpoint
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

# The program writes its own manual page, from the tables behind --help.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT switchpoint.1 COMMAND sp_cli help --man > switchpoint.1 DEPENDS sp_cli)
  add_custom_target(sp_manual ALL DEPENDS switchpoint.1)
  install(FILES ${PROJECT_BINARY_DIR}/switchpoint.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(EXPORT switchpointTargets NAMESPACE switchpoint:: DESTINATION ${package_dir})
write_basic_package_version_file(switchpointConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/switchpointConfig.cmake ${PROJECT_BINARY_DIR}/switchpointConfigVersion.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/switchpoint.pc.in switchpoint.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/switchpoint.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The switchpoint project")
  set(CPACK_PACKAGE_DESCRIPTION "It times both paths, checks them against OpenBLAS and applies the result.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-opencl-dev")
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_PACKAGE_FILE_NAME switchpoint-${PROJECT_VERSION})
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build(-[^/]*)?/" "^${PROJECT_BINARY_DIR}/")
  include(CPack)
endif()
