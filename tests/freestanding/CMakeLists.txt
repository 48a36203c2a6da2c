# The tests of emit-c --freestanding. Each script says what it checks.

function(add_freestanding_test name)
  add_test(NAME freestanding/${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${ringtail} ${ARGN})
  set_tests_properties(freestanding/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

add_freestanding_test(agreement 1 4)
add_freestanding_test(corners)
add_freestanding_test(firmware)
add_freestanding_test(refusals)
