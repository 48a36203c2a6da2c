# A thin front for CMake.
#
#   make          builds the optimised command, build/ringtail
#   make demo     installs missing packages, builds, and runs an example
#   make test     installs missing packages, builds, and runs the tests
#   make lint     checks the C with clang-format and clang-tidy, and the scripts with shellcheck
#   make bench    times the programs in bench/ beside Chez Scheme
#   make clean    removes the build folder

BUILD ?= build
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

.PHONY: all configure demo test lint bench clean

all: configure
	cmake --build $(BUILD) --parallel $(JOBS)

configure:
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

demo:
	@tools/install-packages build
	@$(MAKE) all
	$(BUILD)/ringtail examples/state-machine.scm

test:
	@tools/install-packages build
	@$(MAKE) all
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

lint: configure
	tools/lint $(BUILD) $(JOBS)

bench:
	@tools/install-packages build bench
	@$(MAKE) all
	bench/run $(BUILD)/ringtail

clean:
	rm -rf $(BUILD)
