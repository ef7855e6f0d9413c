#!/bin/sh
# Plays each turn-based pack through examples/client.c, and runs the C in doc/views.md.
set -eu

source=${srcdir:-.}
python3 "$source/tests/docs/client.py" tests/docs/client "$source"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
{
  printf '#include <cantrip.h>\n#include <stdio.h>\n#include <string.h>\n'
  awk -v tag='c view' -f "$source/tests/docs/extract.awk" "$source/doc/views.md"
  cat "$source/tests/docs/views_main.inc"
} >"$work/views.c"
# shellcheck disable=SC2086 # Lists of flags.
./libtool --silent --mode=link ${CC:-cc} ${CFLAGS-} ${LDFLAGS-} -O0 -I"$source/include" -o "$work/views" "$work/views.c" \
  libengine.la
test "$("$work/views" | tr '\n' ,)" = "total 7,heat is now 2,"
