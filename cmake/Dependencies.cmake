# Finds the C libraries that Ringtail needs, each as an imported target Ringtail::NAME.

function(ringtail_require name header debian_package)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${name})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "Ringtail needs lib${name} and its header ${header}. "
                        "On Debian they are in ${debian_package}, which `make demo` installs.")
  endif()
  add_library(Ringtail::${name} UNKNOWN IMPORTED)
  set_target_properties(
    Ringtail::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                 INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

ringtail_require(gmp gmp.h libgmp-dev)
ringtail_require(unistring unistr.h libunistring-dev)

# libffi is opened by its soname when a program first calls C, so nothing links with it.
ringtail_require(ffi ffi.h libffi-dev)
file(REAL_PATH ${ffi_LIBRARY} ffi_file)
string(REGEX MATCH "libffi\\.so\\.[0-9]+" ffi_soname ${ffi_file})
set_source_files_properties(
  src/builtins/foreign/call.c PROPERTIES COMPILE_DEFINITIONS LIBFFI_SONAME="${ffi_soname}"
                                         INCLUDE_DIRECTORIES ${ffi_INCLUDE_DIR})

# libedit likewise, when the REPL starts on a terminal.
ringtail_require(edit histedit.h libedit-dev)
file(REAL_PATH ${edit_LIBRARY} edit_file)
string(REGEX MATCH "libedit\\.so\\.[0-9]+" edit_soname ${edit_file})
set_source_files_properties(
  src/cli/editor.c PROPERTIES COMPILE_DEFINITIONS LIBEDIT_SONAME="${edit_soname}"
                              INCLUDE_DIRECTORIES ${edit_INCLUDE_DIR})
