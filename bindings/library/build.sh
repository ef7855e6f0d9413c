#!/bin/sh
# Builds the bindings' one shared library, which has the functions of cantrip.h and of bundle.h.
# usage: build.sh OUTPUT [BUILD]
#
# BUILD is a folder that configure has set up, whose objects are then used. Without it the library is built from scratch,
# with a C compiler, make and the POSIX tools. That obeys CC, CPPFLAGS, CFLAGS, LDFLAGS and MAKE, and also:
#   JOBS=N      how many files are compiled at once. The default is the number of processors
#   NATIVE=no   leaves out the shipped packs' native code, as a build for another machine must
set -eu

if [ $# -lt 1 ] || [ $# -gt 2 ]; then
  echo "usage: build.sh OUTPUT [BUILD]" >&2
  exit 2
fi
root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd -P)
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)}
make=${MAKE:-make}

# A process that has the old file loaded keeps it.
deliver() {
  mkdir -p -- "$(dirname -- "$2")"
  cp -- "$1" "$2.new"
  mv -- "$2.new" "$2"
}

if [ $# -eq 2 ]; then
  "$make" -s -j "$jobs" -C "$2" V=1 LIBTOOLFLAGS=--silent libcantrip-bundle.la
  deliver "$2/.libs/libcantrip-bundle.so" "$1"
  exit
fi

work=${TMPDIR:-/tmp}/cantrip-library-$$
mkdir -m 700 "$work"
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

# Less its conditional parts, a file for Automake is one for make.
write_rules() {
  awk '
    function copy(path,    line, depth) {
      while ((getline line < path) > 0) {
        if (line ~ /^if /) {
          depth++
        } else if (line ~ /^endif/) {
          depth--
        } else if (line ~ /^include (rules|src|bindings\/library)\//) {
          copy(substr(line, length("include ") + 1))
        } else if (depth == 0 && line !~ /^include /) {
          print line
        }
      }
    }
    BEGIN { copy("Makefile.am") }'
}

# In a copy of the sources, no path has a space and make needs no search path.
(
  cd "$root"
  mkdir "$work/bindings"
  cp -R LICENSE include m4 rules src "$work"
  cp -R bindings/library "$work/bindings"
  {
    sed -n 's/^AC_INIT(\[cantrip\], \[\(.*\)\])$/VERSION = \1/p' configure.ac
    write_rules
    cat bindings/library/scratch.mk
  } >"$work/Makefile"
)
(cd "$work" && "$make" -s -j "$jobs" CC="${CC:-cc}" CFLAGS="${CFLAGS--O2}" NATIVE="${NATIVE:-yes}" bundle.shared)
deliver "$work/bundle.shared" "$1"
