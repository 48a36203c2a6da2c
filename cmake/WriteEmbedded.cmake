# A script that writes OUTPUT, a C table of the files under FOLDER that OUTPUT.list names.
# Every byte is written as an escape, so nothing in a file or its name can be read as C.

cmake_policy(VERSION 3.20)
include(${CMAKE_CURRENT_LIST_DIR}/Templates.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/WriteCatalogue.cmake)

function(c_string_from_hex hex result)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(${result} "\"${escaped}\"" PARENT_SCOPE)
endfunction()

file(STRINGS ${OUTPUT}.list paths ENCODING UTF-8)
string(REPLACE "\\;" ";" paths "${paths}")
expand_templates(paths)

set(rows "")
foreach(path IN LISTS paths)
  string(HEX "${path}" hex)
  c_string_from_hex("${hex}" name)
  read_library_file("${FOLDER}" "${path}" text)
  string(LENGTH "${text}" length)
  string(HEX "${text}" hex)
  c_string_from_hex("${hex}" text)
  string(APPEND rows "    // ${path}\n    {${name}, ${text}, ${length}},\n")
endforeach()

catalogue_text("${paths}" catalogue)

file(WRITE ${OUTPUT}
     "/* Generated from lib/ by cmake/WriteEmbedded.cmake. */\n"
     "#include \"syntax/embedded.h\"\n\n"
     "const struct embedded_file embedded_files[] = {\n${rows}    {0, 0, 0},\n};\n\n"
     "${catalogue}")
