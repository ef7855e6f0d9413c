# What the tests in this folder share. Each starts in the build folder, with the environment that install.am gives it.
# shellcheck shell=sh disable=SC2154 # make sets srcdir and libdir.
set -eu

here=$srcdir/tests/install
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() {
  echo "SKIPPED: $*" >&2
  exit 77
}

# expect FILE PATTERN: some line of the file matches the extended regular expression.
expect() {
  grep -Eq -- "$2" "$1" && return
  cat "$1" >&2
  fail "no line above matches: $2"
}

# install_library KIND: installs under $scratch, where pkg-config will look. KIND is shared or static.
install_library() {
  ./libtool --features | grep -q "^enable $1 libraries" || skip "this build has no $1 library"
  MAKEFLAGS='' "$MAKE" -s install DESTDIR="$scratch"
  installed=$scratch$libdir
  export PKG_CONFIG_SYSROOT_DIR="$scratch" PKG_CONFIG_LIBDIR="$installed/pkgconfig" PKG_CONFIG_PATH=
  export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
}

# The shared library of such a build needs the sanitizer's run-time library, loaded before all others.
skip_if_sanitized() {
  case "$CC $CFLAGS" in
    *-fsanitize=*) skip "this build is instrumented" ;;
  esac
}

needed_libraries() {
  "$OBJDUMP" -p "$1" | awk '$1 == "NEEDED" { print $2 }'
}

# build_host OPTION...: compiles host.c with nothing but what pkg-config says to those options.
build_host() {
  # shellcheck disable=SC2046,SC2086 # Lists of flags.
  $CC $CFLAGS -std=c99 -Wall -Wextra -pedantic -Werror $LDFLAGS -o "$scratch/host" "$here/host.c" \
    $("$PKG_CONFIG" --cflags "$@" cantrip)
}

# Ten stones taken one at a time last ten moves, and the last of them is the second player's.
run_host() {
  "$scratch/host" "$(cat "$here/take_away.rules")" >"$scratch/output"
  expect "$scratch/output" "^cantrip $("$PKG_CONFIG" --modversion cantrip): p2 wins after 10 moves\$"
}
