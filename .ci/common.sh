# What the stages share. Each starts at the top of the source tree, and works under build-ci/.
# shellcheck shell=bash
set -euo pipefail

jobs=$(nproc)

# configure reads this as --enable-werror, also when quickstart runs it.
export enable_werror=yes

# With no cache the program compiles nothing unasked, and leaves the user's own cache alone.
export XDG_CACHE_HOME=/dev/null

# The stage `packages` puts Neovim there.
neovim=$PWD/build-ci/neovim
export PATH=$neovim/path:$PATH

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# make_in FOLDER [MAKE_ARGUMENT...]: prints nothing but warnings, errors and the results of tests.
make_in() {
  VERBOSE=1 make -s -j "$jobs" -C "$1" V=1 LIBTOOLFLAGS=--silent "${@:2}"
}

# build FOLDER [CONFIGURE_ARGUMENT...]: the folder is one under build-ci/.
build() {
  echo "-- $*"
  [[ -f configure ]] || autoreconf -i
  mkdir -p "$1"
  (cd "$1" && ../../configure -q "${@:2}")
  make_in "$1" all
}

# The one optimised build, which the stages share, is quickstart's own in build/.
build_fast() {
  ./quickstart run --version
}

# record PROGRAM FOLDER: plays the same few games of each pack, and keeps their journals and reports.
record() {
  rm -rf "$2"
  mkdir -p "$2"
  for pack in duel innovation tower arena; do
    "$1" simulate "$pack" --games 8 --seed 1 --bots reckless --record "$2/$pack" >"$2/$pack.report"
  done
}

# sources PATTERN...: the project's own files, committed or not, each followed by a zero byte.
sources() {
  git ls-files -z --cached --others --exclude-standard -- "$@"
}
