#!/bin/sh
# A C program builds against the installed static library through pkg-config, and plays a match.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

install_library static
# The linker prefers the shared library, if it finds one.
rm -f "$installed"/libcantrip.so* "$installed"/libcantrip*.dylib
build_host --libs --static
if needed_libraries "$scratch/host" | grep libcantrip; then
  fail "the program was linked to a shared library"
fi
run_host
