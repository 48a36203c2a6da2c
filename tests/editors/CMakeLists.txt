# The language server and the debug adapter, through a client of our own and through real ones.

function(add_client_test name)
  add_test(NAME editors/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${ringtail} ${name} ${ARGN})
  set_tests_properties(editors/${name} PROPERTIES TIMEOUT 180)
endfunction()

add_client_test(features)
add_client_test(formatting ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/examples)
add_client_test(hardiness 300)
if(RINGTAIL_SANITIZE)
  set_property(TEST editors/hardiness APPEND PROPERTY ENVIRONMENT RINGTAIL_SANITIZED=1)
endif()
