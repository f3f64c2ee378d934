# `cmake --install`, and a .deb and a tarball from `cpack`. What is installed works wherever it is moved.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/pleach)
install(TARGETS pleach pleach-runtime pleach_strategy EXPORT pleach
  RUNTIME DESTINATION bin ARCHIVE DESTINATION lib FILE_SET HEADERS DESTINATION include)
install(DIRECTORY include/pleach DESTINATION include)
install(EXPORT pleach NAMESPACE pleach:: FILE pleach-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pleach-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/pleach-config.cmake cmake/PleachAg.cmake ${PROJECT_BINARY_DIR}/pleach-config-version.cmake
  DESTINATION ${package_folder})
install(FILES README.md LICENSE DESTINATION share/doc/pleach)
install(DIRECTORY docs examples DESTINATION share/doc/pleach)

# The command holds code of these libraries, so their notices go with it, where the system has them.
foreach(package libboost1.81-dev libbsd0 libcli11-dev libdtl-dev libedit2 libfmt-dev libmd0 libtinfo6 libxxhash-dev
    nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/pleach/licences RENAME ${package} OPTIONAL)
endforeach()

# Installs what `pleach --generate` prints, under that name in each of the folders that follow.
function(install_generated kind name)
  set(file ${PROJECT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${file} COMMAND pleach --generate ${kind} > ${file} DEPENDS pleach)
  add_custom_target(generate-${kind} ALL DEPENDS ${file})
  foreach(folder ${ARGN})
    install(FILES ${file} DESTINATION share/${folder})
  endforeach()
endfunction()
install_generated(man pleach.1 man/man1)
install_generated(bash pleach.bash bash-completion/completions)
install_generated(zsh _pleach zsh/site-functions zsh/vendor-completions)  # Debian looks only in the second.
install_generated(fish pleach.fish fish/vendor_completions.d)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The pleach project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A toolkit for term rewriting and program transformation")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, git")
include(CPack)
