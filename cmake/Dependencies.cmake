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
  src/builtins/foreign/function.c src/api/foreign_call.c src/api/foreign_callback.c
  PROPERTIES COMPILE_DEFINITIONS LIBFFI_SONAME="${ffi_soname}"
             INCLUDE_DIRECTORIES ${ffi_INCLUDE_DIR})

# libedit likewise, when the REPL starts on a terminal.
ringtail_require(edit histedit.h libedit-dev)
file(REAL_PATH ${edit_LIBRARY} edit_file)
string(REGEX MATCH "libedit\\.so\\.[0-9]+" edit_soname ${edit_file})
set_source_files_properties(
  src/cli/repl/editor.c PROPERTIES COMPILE_DEFINITIONS LIBEDIT_SONAME="${edit_soname}"
                              INCLUDE_DIRECTORIES ${edit_INCLUDE_DIR})

# PCRE2 likewise, when a pattern is compiled. It has a library for each width of character.
foreach(width 8 32)
  ringtail_require(pcre2-${width} pcre2.h libpcre2-dev)
  file(REAL_PATH ${pcre2-${width}_LIBRARY} pcre2_file)
  string(REGEX MATCH "libpcre2-${width}\\.so\\.[0-9]+" pcre2_soname ${pcre2_file})
  set_property(SOURCE src/builtins/pattern/pcre2_library.c APPEND
               PROPERTY COMPILE_DEFINITIONS PCRE2_${width}_SONAME="${pcre2_soname}")
  string(REPLACE ".so." "-" pcre2_${width}_package ${pcre2_soname})
endforeach()
set_source_files_properties(src/builtins/pattern/pattern.c src/builtins/pattern/pcre2_library.c
                            PROPERTIES INCLUDE_DIRECTORIES ${pcre2-8_INCLUDE_DIR})
