# Adds ringtail-static: the command with every library linked in. `build` copies the command that
# runs it, so the executables that this one makes need no shared library either.

add_executable(ringtail-static ${command_sources})
add_dependencies(ringtail-static libringtail)
target_include_directories(ringtail-static PRIVATE $<TARGET_PROPERTY:ringtail,INCLUDE_DIRECTORIES>)
target_compile_definitions(ringtail-static PRIVATE $<TARGET_PROPERTY:ringtail,COMPILE_DEFINITIONS>)
find_library(gmp_ARCHIVE libgmp.a REQUIRED)
find_library(unistring_ARCHIVE libunistring.a REQUIRED)
target_link_libraries(ringtail-static PRIVATE -static $<TARGET_FILE:libringtail> ${gmp_ARCHIVE}
                                              ${unistring_ARCHIVE} m ${CMAKE_DL_LIBS})
