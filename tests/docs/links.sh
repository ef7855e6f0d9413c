#!/bin/sh
# Follows the links of the README and the manual.
set -eu

python3 "${srcdir:-.}/tests/docs/links.py" "${srcdir:-.}"
