#!/bin/sh
# Follows doc/tutorial.md in an empty folder.
set -eu

source=$(cd "${srcdir:-.}" && pwd)
PATH=$PWD:$PATH
work=$(mktemp -d)
trap 'cd / && rm -rf "$work"' EXIT
cd "$work"
python3 "$source/tests/docs/tutorial.py" "$source/doc/tutorial.md"
