#!/bin/sh
# Runs a file of the server's tests, from the build folder, with a Python that has the modules that they need.
# usage: run.sh FILE [TEST...]
set -eu
CANTRIP=$PWD/cantrip
export CANTRIP PYTHONDONTWRITEBYTECODE=1
for python in python3 /usr/bin/python3; do
  if "$python" -c 'import jsonschema, websockets' 2>/dev/null; then
    exec "$python" "$@"
  fi
done
echo "The server's tests need Python's websockets and jsonschema: python3-websockets and python3-jsonschema." >&2
[ -n "${CI:-}" ] || exit 77
exit 1
