#!/bin/sh
# A C program builds against the installed shared library through pkg-config, and plays a match.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

install_library shared
build_host --libs
needed_libraries "$scratch/host" >"$scratch/needed"
expect "$scratch/needed" '^libcantrip\.so\.[0-9]+$'
export LD_LIBRARY_PATH="$installed"
run_host
