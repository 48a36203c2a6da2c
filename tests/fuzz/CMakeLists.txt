# The fuzz targets. With RINGTAIL_FUZZ libFuzzer drives them (see `make fuzz`), and otherwise
# mutate.c does, so that every build has a short seeded run.

foreach(target reader number expander)
  add_executable(fuzz-${target} ${target}.c fuzz.c)
  target_link_libraries(fuzz-${target} PRIVATE libringtail)
  if(RINGTAIL_FUZZ)
    target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz-${target} PRIVATE mutate.c)
  endif()
  command_of(fuzz-${target} fuzzer)
  add_test(NAME fuzz/${target} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${fuzzer} -seed=1 -runs=10000)
  set_tests_properties(fuzz/${target} PROPERTIES TIMEOUT 180)
endforeach()
target_link_options(fuzz-expander PRIVATE -Wl,--wrap=source_read_file)
