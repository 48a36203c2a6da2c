# A script that writes OUTPUT, which has the page INPUT as a string of C.

file(READ "${INPUT}" hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE ${OUTPUT} "/* Generated from docs/reference.md by cmake/WriteReference.cmake. */\n"
                     "const char reference_page[] = \"${escaped}\";\n")
