# The language server, through a client of our own. `clients` has the real ones.

function(add_client_test name)
  add_test(NAME editors/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${ringtail} ${name} ${ARGN})
  set_tests_properties(editors/${name} PROPERTIES TIMEOUT 180)
endfunction()

add_client_test(features)
add_client_test(formatting ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/examples)
add_client_test(hardiness $<IF:$<BOOL:${RINGTAIL_SANITIZE}>,300,1000>)
if(RINGTAIL_SANITIZE)
  set_property(TEST editors/hardiness APPEND PROPERTY ENVIRONMENT RINGTAIL_SANITIZED=1)
endif()
# It has the sizes of native frames.
if(native IN_LIST engines)
  add_test(NAME editors/picture
           COMMAND sh -c [["$0" "$1" picture | cmp - "$2"]] ${CMAKE_CURRENT_SOURCE_DIR}/run
                   ${ringtail} ${PROJECT_SOURCE_DIR}/docs/hints.svg)
endif()
