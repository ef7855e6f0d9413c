#!/bin/sh
# Runs survival.py against the program in this folder.
set -eu
CANTRIP=$PWD/cantrip exec python3 -B "$(dirname "$0")/survival.py" "$@"
