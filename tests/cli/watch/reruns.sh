#!/bin/sh
# The flag --watch of check and test.
set -eu

CANTRIP=$PWD/cantrip XDG_CACHE_HOME=/dev/null python3 "${srcdir:?}/tests/cli/watch/reruns.py"
