# Builds the files of a folder into the binary, as the table that syntax/embedded.h declares.

# Adds the rule that makes the C file `output` from every file under `folder`.
function(ringtail_embed folder output)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  # The list is a dependency too, so that removing a file is a change.
  file(CONFIGURE OUTPUT ${output}.list CONTENT "@paths@" @ONLY)
  list(TRANSFORM paths PREPEND ${folder}/)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -P ${script}
    DEPENDS ${paths} ${output}.list ${script}
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteCatalogue.cmake
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Templates.cmake
    COMMENT "Embedding the Scheme libraries"
    VERBATIM)
endfunction()

# Adds the rule that makes the C file `output`, by which emitted C knows the build that wrote it.
function(ringtail_digest output)
  set(folder ${PROJECT_SOURCE_DIR})
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/src/*.[ch] ${folder}/lib/*)
  file(CONFIGURE OUTPUT ${output}.list CONTENT "@paths@" @ONLY)
  list(TRANSFORM paths PREPEND ${folder}/)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteDigest.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -P ${script}
    DEPENDS ${paths} ${output}.list ${script}
    COMMENT "Taking the digest of the sources"
    VERBATIM)
endfunction()

# Adds the rule that makes the C file `output`, with the manual's reference for the command to show.
function(ringtail_reference output)
  set(page ${PROJECT_SOURCE_DIR}/docs/reference.md)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteReference.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${page} -DOUTPUT=${output} -P ${script}
    DEPENDS ${page} ${script}
    COMMENT "Embedding the reference"
    VERBATIM)
endfunction()
