cmake_minimum_required(VERSION 3.20)
project(
  Ringtail
  VERSION 0.1.0
  DESCRIPTION "An R7RS Scheme with guaranteed, fast and visible tail calls"
  LANGUAGES C)

option(RINGTAIL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RINGTAIL_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(RINGTAIL_FUZZ "Link the fuzz targets with libFuzzer, which needs Clang" OFF)
option(RINGTAIL_STATIC "Also build ringtail-static, which needs no shared library" OFF)
string(COMPARE EQUAL ${CMAKE_SOURCE_DIR} ${PROJECT_SOURCE_DIR} is_top_level)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-fno-strict-aliasing -ffp-contract=off -Wall -Wextra)
if(is_top_level)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_GNU_SOURCE RINGTAIL_VERSION="${PROJECT_VERSION}")
if(NOT CMAKE_BUILD_TYPE AND RINGTAIL_SANITIZE)
  add_compile_options(-O1 -g1)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -g)
endif()
if(RINGTAIL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
elseif(RINGTAIL_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()
if(RINGTAIL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c)
set(command_sources ${library_sources})
list(FILTER command_sources INCLUDE REGEX "^src/cli/")
list(FILTER library_sources EXCLUDE REGEX "^src/cli/")

# Native code switches stacks and replaces return addresses, which a shadow stack forbids: Intel's
# CET or Arm's GCS. One object that lacks the mark keeps it off whatever is linked with that object.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  set(machine x86_64)
  set(no_shadow_stack -fcf-protection=none)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(machine aarch64)
  set(no_shadow_stack -mbranch-protection=bti+pac-ret)
endif()
set(native_sources ${library_sources})
list(FILTER library_sources EXCLUDE REGEX "^src/backend/(native|x86_64|aarch64)/")
set(engines portable)
if(machine)
  list(FILTER native_sources INCLUDE REGEX "^src/backend/(native|${machine})/")
  list(APPEND library_sources ${native_sources})
  list(PREPEND engines native)
  add_compile_definitions(RINGTAIL_NATIVE)
  set_source_files_properties(src/backend/native/stubs.c PROPERTIES COMPILE_OPTIONS
                                                                    ${no_shadow_stack})
endif()

ringtail_embed(${PROJECT_SOURCE_DIR}/lib ${PROJECT_BINARY_DIR}/embedded_files.c)
ringtail_digest(${PROJECT_BINARY_DIR}/build_digest.c)

# Compiled once for the command and both libraries. With nothing open to interposition, the code is
# that of an executable.
add_library(ringtail_objects OBJECT ${library_sources} ${PROJECT_BINARY_DIR}/embedded_files.c
                                    ${PROJECT_BINARY_DIR}/build_digest.c)
set_target_properties(ringtail_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(ringtail_objects PRIVATE -fno-semantic-interposition)
target_include_directories(ringtail_objects PUBLIC src include)
target_link_libraries(ringtail_objects PUBLIC Ringtail::gmp Ringtail::unistring m pthread
                      ${CMAKE_DL_LIBS})

# With all its internal names, for the command and the tests.
add_library(libringtail STATIC)
set_target_properties(libringtail PROPERTIES OUTPUT_NAME ringtail-internal)
target_link_libraries(libringtail PUBLIC ringtail_objects)

include(cmake/Libraries.cmake)

ringtail_reference(${PROJECT_BINARY_DIR}/reference_page.c)
list(APPEND command_sources ${PROJECT_BINARY_DIR}/reference_page.c)
add_executable(ringtail ${command_sources})
target_link_libraries(ringtail PRIVATE libringtail ${CMAKE_DL_LIBS})

# `ringtail disasm` loads Capstone when it is used, so the build needs only its header.
find_path(capstone_INCLUDE_DIR capstone/capstone.h)
if(capstone_INCLUDE_DIR AND "native" IN_LIST engines)
  target_include_directories(ringtail SYSTEM PRIVATE ${capstone_INCLUDE_DIR})
  target_compile_definitions(ringtail PRIVATE RINGTAIL_CAPSTONE)
endif()

if(RINGTAIL_STATIC)
  include(cmake/Static.cmake)
endif()

if(NOT is_top_level)
  # A project that has this one as a subdirectory builds only what it links with.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

include(cmake/Install.cmake)

option(BUILD_TESTING "Build the tests and the benchmarks that are in C" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
