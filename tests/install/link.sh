#!/bin/sh
# A host in C and in C++ builds against each installed library, shared and static, through pkg-config, and plays a match.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

# build PACKAGE SOURCE: compiles a host in the $language against that $kind of library, with pkg-config's flags.
build() {
  echo "$1, $kind, from $language"
  compiler="$CC -std=gnu99"
  [ "$language" = c ] || compiler="${CXX:-c++} -std=c++11"
  flags=$("$PKG_CONFIG" --cflags --libs "$1")
  # The linker prefers a shared library, so it is first shown a folder that has none.
  [ "$kind" = shared ] || flags="-L$scratch/static $("$PKG_CONFIG" --cflags --libs --static "$1")"
  # shellcheck disable=SC2086 # Lists of flags.
  $compiler $CFLAGS -Wall -Wextra -Wno-unused-parameter -pedantic -Werror $LDFLAGS -o "$scratch/host" \
    -x "$language" "$2" -x none $flags
  needed_libraries "$scratch/host" >"$scratch/needed"
  if [ "$kind" = shared ]; then
    expect "$scratch/needed" "^lib$1\\.so\\.[0-9]+\$"
  elif grep libcantrip "$scratch/needed"; then
    fail "the host was linked to a shared library"
  fi
}

check_libraries() {
  # Ten stones taken one at a time last ten moves, and the last of them is the second player's.
  build cantrip "$here/host.c"
  LD_LIBRARY_PATH=$installed "$scratch/host" "$(cat "$here/take_away.rules")" >"$scratch/output"
  expect "$scratch/output" "^cantrip $("$PKG_CONFIG" --modversion cantrip): p2 wins after 10 moves\$"

  # --disable-tools builds neither the program nor the server.
  [ -f "$stage$bindir/cantrip" ] || return 0
  build cantrip-server "$scratch/server_host.c"
  LD_LIBRARY_PATH=$installed "$scratch/host" >"$scratch/output"
  expect "$scratch/output" '"winners":\[1\]'
}

install_all
awk -v tag=c -v pad=1 -f "$srcdir/tests/docs/extract.awk" "$srcdir/doc/server.md" >"$scratch/server_host.c"

kinds=
if [ -f "$installed/libcantrip.so" ]; then
  kinds=shared
fi
if [ -f "$installed/libcantrip.a" ]; then
  kinds="$kinds static"
  mkdir "$scratch/static"
  cp "$installed"/libcantrip*.a "$scratch/static"
fi
[ -n "$kinds" ] || fail "no library was installed"

if [ -f "$installed/libcantrip-server.so" ] && $NM -D --defined-only "$installed/libcantrip-server.so" | grep ' ct_'; then
  fail "the server's library exports internal names"
fi

for language in c c++; do
  [ $language = c ] || need "${CXX:-c++}"
  for kind in $kinds; do
    check_libraries
  done
done
