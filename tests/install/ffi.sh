#!/bin/sh
# Python drives the installed shared library through ctypes, with no glue in C.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

if ! command -v python3 >/dev/null; then
  [ "${CI-}" != true ] || fail "python3 is missing"
  skip "python3 is missing"
fi
skip_if_sanitized
install_library shared
library=$installed/libcantrip.so
[ -f "$library" ] || library=$installed/libcantrip.dylib
python3 "$here/ffi.py" "$library" "$here/take_away.rules"
