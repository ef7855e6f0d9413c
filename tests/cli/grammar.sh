#!/bin/sh
# The editors' grammar.
set -eu

python3 "${srcdir:?}/tests/cli/grammar.py" "$srcdir"
