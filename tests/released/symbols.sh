#!/bin/sh
# The releases' lists of symbols are just what the headers declare, the shared libraries export and the programs call.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

released=$srcdir/tests/released

# same LIBRARY WHAT: standard input has the names that the releases list for the library.
same() {
  sort -u >"$scratch/found"
  sort "$released"/*/"$1.symbols" | diff - "$scratch/found" || fail "$1: what is $2 (>) is not what is listed (<)"
}

# Some linkers add markers of their own.
exported() {
  $NM -D --defined-only ".libs/$1.so" | awk '$2 != "w" { sub(/@.*/, "", $3); print $3 }' |
    grep -Ev '^(_init|_fini|_end|_edata|__bss_start|__odr_asan.*)$'
}

declared() {
  sed -En 's/^(CANTRIP_API |[a-su-z])[^(]*[ *](cantrip_[a-z_]*)\(.*/\2/p' "$@"
}

# The server's library holds the other, and its program uses both.
without_engine() {
  cat "$released"/*/libcantrip.symbols >"$scratch/engine"
  grep -vxFf "$scratch/engine"
}

declared "$srcdir/include/cantrip.h" | same libcantrip declared
declared "$released"/*/declarations.h | same libcantrip frozen
grep -oh 'cantrip_[a-z_]*(' "$released"/*/program.c | tr -d '(' | same libcantrip called
declared "$srcdir/include/cantrip-server.h" | same libcantrip-server declared
declared "$released"/*/server_declarations.h | same libcantrip-server frozen
grep -oh 'cantrip_[a-z_]*(' "$released"/*/server_program.c | tr -d '(' | without_engine | same libcantrip-server called

# A program that was linked against any release looks for the libraries by these names.
for library in libcantrip libcantrip-server; do
  if [ -f ".libs/$library.so" ]; then
    "$OBJDUMP" -p ".libs/$library.so" >"$scratch/heading"
    expect "$scratch/heading" "SONAME +$library\\.so\\.0\$"
    exported $library | grep -xFf "$scratch/engine" | same libcantrip "exported by $library"
  fi
done
if [ -f .libs/libcantrip.so ]; then
  exported libcantrip | same libcantrip exported
fi
if [ -f .libs/libcantrip-server.so ]; then
  exported libcantrip-server | without_engine | same libcantrip-server exported
fi
