# Builds host.c with an installed Ringtail or, given -DRINGTAIL_GIT=URL, with one that it fetches.
cmake_minimum_required(VERSION 3.20)
project(Host LANGUAGES C)

if(RINGTAIL_GIT)
  include(FetchContent)
  FetchContent_Declare(Ringtail GIT_REPOSITORY ${RINGTAIL_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(Ringtail)
else()
  find_package(Ringtail REQUIRED)
endif()

add_executable(host host.c)
target_link_libraries(host PRIVATE Ringtail::ringtail)

add_executable(host-static host.c)
target_link_libraries(host-static PRIVATE Ringtail::static)
