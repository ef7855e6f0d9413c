# What the stages share. Each starts at the top of the source tree, and builds under build-ci/.
# shellcheck shell=bash
set -euo pipefail

jobs=$(nproc)

# configure_in NAME [CONFIGURE_ARGUMENT...]: sets up build-ci/NAME, with warnings as errors.
configure_in() {
  echo "-- $*"
  [[ -f configure ]] || autoreconf -i
  mkdir -p "build-ci/$1"
  (cd "build-ci/$1" && ../../configure -q --enable-werror "${@:2}")
}

# build NAME [CONFIGURE_ARGUMENT...]
build() {
  configure_in "$@"
  make_in "$1" all
}

# make_in NAME [MAKE_ARGUMENT...]: prints nothing but warnings, errors and the results of tests.
make_in() {
  VERBOSE=1 make -s -j "$jobs" -C "build-ci/$1" V=1 LIBTOOLFLAGS=--silent "${@:2}"
}

# The optimised build in build-ci/gcc-O2, which several stages share.
build_fast() {
  build gcc-O2 --disable-shared CC=gcc CFLAGS=-O2
}

# sources PATTERN...: the project's own files, committed or not, each followed by a zero byte.
sources() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}
