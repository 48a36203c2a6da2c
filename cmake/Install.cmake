# What `cmake --install` copies, and the Debian package that `cpack` makes of it. No installed file
# names the prefix, so the tree may be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Ringtail)

install(TARGETS ringtail)
install(
  TARGETS ringtail_shared ringtail_static
  EXPORT Ringtail
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/ringtail.h TYPE INCLUDE)

install(EXPORT Ringtail NAMESPACE Ringtail:: FILE RingtailConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(RingtailConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/RingtailConfigVersion.cmake DESTINATION ${package_folder})

function(write_pkg_config name libdir includedir flags)
  configure_file(${packaging}/ringtail.pc.in ${name} @ONLY)
endfunction()

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
write_pkg_config(ringtail.pc "\${pcfiledir}/.." "\${pcfiledir}/${to_headers}" "")
install(FILES ${PROJECT_BINARY_DIR}/ringtail.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# pkg-config prefers this one when the build folder is on its path.
get_directory_property(link_options LINK_OPTIONS)
list(JOIN link_options " " link_options)
write_pkg_config(ringtail-uninstalled.pc ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include
                 "-Wl,-rpath,\${libdir} ${link_options}")

install(FILES ${packaging}/ringtail.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/ringtail.bash RENAME ringtail
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${packaging}/ringtail.zsh RENAME _ringtail
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES editors/ringtail.el editors/ringtail.lua
        DESTINATION ${CMAKE_INSTALL_DATADIR}/ringtail/editors)
set(documents ${CMAKE_INSTALL_DATADIR}/doc/ringtail)
install(FILES README.md DESTINATION ${documents})
install(DIRECTORY docs examples DESTINATION ${documents})
install(FILES LICENSE RENAME copyright DESTINATION ${documents})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ringtail)
set(CPACK_PACKAGE_CONTACT "The Ringtail authors")
set(CPACK_PACKAGE_DESCRIPTION "The ringtail command, and the library and header for embedding it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION lisp)
# dpkg-shlibdeps cannot see the libraries that are opened on demand.
string(REPLACE ".so." "" CPACK_DEBIAN_PACKAGE_DEPENDS ${ffi_soname})
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${pcre2_8_package}, ${pcre2_32_package}")
# Nor can it see those of another machine, which a toolchain file names.
if(CMAKE_CROSSCOMPILING)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${linked_packages}")
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libedit2, libcapstone4 | libcapstone5")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgmp-dev, libunistring-dev")
include(CPack)
