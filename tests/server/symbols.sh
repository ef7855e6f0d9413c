#!/bin/sh
# No name is defined twice in the program. A linker takes its own objects' in place of a library's, and says nothing.
set -eu
# shellcheck disable=SC2086 # NM may have options.
twice=$($NM -g src/*/cantrip-*.o .libs/libserver.a .libs/libengine.a | awk '$2 ~ /^[TDRB]$/ { print $3 }' |
  grep '^_*ct_' | sort | uniq -d)
if [ -n "$twice" ]; then
  echo "FAILED: these are defined twice: $twice" >&2
  exit 1
fi
# shellcheck disable=SC2086
$NM -g .libs/libserver.a | grep -q ct_receive
