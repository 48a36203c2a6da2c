# The toolchain for AArch64 Linux, with Debian's cross compiler; see `make test-aarch64`.
# The libraries are those that tools/unpack-arm64-libraries has put in the build folder.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

set(libraries ${CMAKE_BINARY_DIR}/arm64)
set(library_path ${libraries}/usr/lib/aarch64-linux-gnu:${libraries}/lib/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH ${libraries})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${library_path})

set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
set(linked_packages "libc6 (>= 2.36), libgmp10, libunistring2")

# The emulator is the one that tools/find-qemu has put there. It fixes the size of the stack at the
# start, and does not heed setrlimit.
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_BINARY_DIR}/qemu-aarch64 -s 128M -L
                                  /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=${library_path})
