# `cmake --install build`, and `cpack --config build/CPackConfig.cmake` for the .deb.

include(GNUInstallDirs)
install(TARGETS klaxon)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/klaxon)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES helm/files/prometheus-rules.yaml DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# These depend on the binary and on the prefix, which is only known when installing.
set(staged ${PROJECT_BINARY_DIR}/staged)
file(MAKE_DIRECTORY ${staged})
function(klaxon_install_output destination)
  string(MAKE_C_IDENTIFIER ${destination} name)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:klaxon>\" ${ARGN}
                  OUTPUT_FILE \"${staged}/${name}\" COMMAND_ERROR_IS_FATAL ANY)")
  cmake_path(GET destination PARENT_PATH directory)
  cmake_path(GET destination FILENAME file)
  install(FILES ${staged}/${name} DESTINATION ${directory} RENAME ${file})
endfunction()

klaxon_install_output(${CMAKE_INSTALL_MANDIR}/man1/klaxon.1 manual)
klaxon_install_output(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/klaxon "completion bash")
klaxon_install_output(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_klaxon "completion zsh")
klaxon_install_output(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/klaxon.fish "completion fish")

install(CODE "
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
  if(CPACK_PACKAGING_INSTALL_PREFIX)
    set(prefix \"\${CPACK_PACKAGING_INSTALL_PREFIX}\")
  endif()
  cmake_path(APPEND prefix \"${CMAKE_INSTALL_BINDIR}\" OUTPUT_VARIABLE KLAXON_BINDIR)
  configure_file(\"${PROJECT_SOURCE_DIR}/deploy/systemd/klaxon.service.in\"
                 \"${staged}/klaxon.service\" @ONLY)")
install(FILES ${staged}/klaxon.service DESTINATION lib/systemd/system)
install(FILES deploy/systemd/klaxon.yaml DESTINATION ${CMAKE_INSTALL_DATADIR}/klaxon)

# Only the package owns /etc: `cmake --install` must not overwrite a config that is in use.
install(FILES deploy/systemd/klaxon.yaml DESTINATION /etc/klaxon COMPONENT config EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The klaxon authors")
set(CPACK_PACKAGE_DESCRIPTION "Reads the logs of kube-apiserver and etcd, evaluates YAML rules and
posts alerts to Alertmanager or Slack.")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL Unspecified config)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA deploy/debian/*)
include(CPack)
