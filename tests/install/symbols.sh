#!/bin/sh
# The shared library exports just what the header declares, and asks the system only for memory and strings.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

skip_if_sanitized
install_library shared
library=$installed/libcantrip.so
[ -f "$library" ] || skip "this system's libraries are not ELF files"

# symbols OPTION: the library's strong dynamic symbols, without their versions.
symbols() {
  $NM -D "$1" "$library" | awk '$(NF - 1) != "w" { sub(/@.*/, "", $NF); print $NF }' | sort
}

sed -n 's/^CANTRIP_API [^(]*\(cantrip_[a-z_]*\)(.*/\1/p' "$srcdir/include/cantrip.h" | sort >"$scratch/declared"
expect "$scratch/declared" '^cantrip_version$'
# Some linkers add markers of their own, whose names start with an underscore.
symbols --defined-only | grep -Ev '^(_init|_fini|_end|_edata|__bss_start)$' >"$scratch/exported"
diff "$scratch/declared" "$scratch/exported" || fail "the exported symbols (>) are not the declared ones (<)"

needed_libraries "$library" >"$scratch/needed"
expect "$scratch/needed" '^libc\.'
if grep -Ev '^(libc\.|ld-)' "$scratch/needed"; then
  fail "the library needs more than libc"
fi

# The header promises no files, clock, threads, printing or exit. Names with two underscores are the compiler's.
symbols --undefined-only | sed 's/^__\(.*\)_chk$/\1/' >"$scratch/imported"
expect "$scratch/imported" '^realloc$'
if grep -Ev '^(__.*|realloc|malloc|free|mem[a-z]+|bcmp|str[a-z]+|v?snprintf)$' "$scratch/imported"; then
  fail "the library calls more of libc than its memory and string functions"
fi
