# What the tests in this folder share. Each starts in the build folder, with the environment that install.am gives it.
# shellcheck shell=sh disable=SC2034 # The tests use the variables.
set -eu

: "${srcdir:?}" "${bindir:?}" "${datadir:?}" "${libdir:?}" "${mandir:?}"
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

# need TOOL: without it the test is skipped, except in CI.
need() {
  command -v "$1" >/dev/null && return
  [ "${CI-}" != true ] || fail "$1 is missing"
  skip "$1 is missing"
}

# Installs under $stage, and sets $installed to the libraries' folder. Given INSTALLED, it takes what is there already.
install_all() {
  stage=
  if [ -z "${INSTALLED-}" ]; then
    stage=$scratch/stage
    MAKEFLAGS='' "$MAKE" -s install DESTDIR="$stage"
  fi
  installed=$stage$libdir
  export PKG_CONFIG_PATH="$installed/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}" PKG_CONFIG_SYSROOT_DIR="$stage"
  export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
}

# install_library KIND: the same, for a test that is about the shared or the static library.
install_library() {
  [ -n "${INSTALLED-}" ] || ./libtool --features | grep -q "^enable $1 libraries" || skip "this build has no $1 library"
  install_all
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
