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
