# Installs from a fresh clone with gcc, and from its release archive with clang, and tests both with their trees gone.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
work=$PWD/build-ci/install
rm -rf "$work"
mkdir -p "$work/clone" "$work/archive"

# list FOLDER: its files and links.
list() {
  (cd "$1" && find . ! -type d | sort)
}

# check_awks FOLDER: the scripts that run on a user's machine write the same under each common awk.
check_awks() (
  cd "$1"
  made=(amalgamation/cantrip.c cantrip.1)
  for awk in gawk mawk original-awk; do
    rm "${made[@]}"
    SOURCE_DATE_EPOCH=0 make_in . "${made[@]}" AWK=$awk
    cat "${made[@]}" >"$work/$awk"
    cmp "$work/gawk" "$work/$awk"
  done
)

# install_from FOLDER CONFIGURE PREFIX COMPILER: builds in the folder, installs, and then cleans up there.
install_from() {
  echo "-- $3"
  (cd "$1" && "$2" -q --prefix="$3" CC="$4" CFLAGS=-O0)
  make_in "$1" all bench-programs amalgamation
  check_awks "$1"
  make_in "$1" dist
  mv "$1"/cantrip-*.tar.gz "$work"

  make_in "$1" install DESTDIR="$work/stage" >/dev/null
  [[ ! -e $3 ]] || fail "make install wrote outside DESTDIR"
  make_in "$1" install >/dev/null
  diff <(list "$work/stage$3") <(list "$3") || fail "DESTDIR changes what is installed"
  make_in "$1" uninstall DESTDIR="$work/stage" >/dev/null
  ! list "$work/stage" | grep . || fail "make uninstall left those"
  make_in "$1" distclean >/dev/null
}

# The files of a clone, with any work that is not yet committed.
sources . | tar --null --ignore-failed-read -T - -c | tar -C "$work/clone" -x
list "$work/clone" | grep -v '^\./\.' >"$work/files"
(cd "$work/clone" && autoreconf -i 2>&1 | sed '/installing \|^libtoolize: /d')
install_from "$work/clone" ./configure "$work/from-clone" gcc

tar -C "$work/archive" --strip-components=1 -xf "$work"/cantrip-*.tar.gz
list "$work/archive" >"$work/archived"
! comm -23 "$work/files" "$work/archived" | grep . || fail "make dist left those out: add them to EXTRA_DIST"
mkdir "$work/build"
install_from "$work/build" ../archive/configure "$work/from-archive" clang
! list "$work/build" | grep . || fail "make distclean left those: add them to CLEANFILES"
list "$work/archive" | diff "$work/archived" - || fail "the build wrote in its source tree"

rm -rf "$work/clone" "$work/archive" "$work/build" "$work/stage"

record build/cantrip "$work/reference"
for prefix in "$work/from-clone" "$work/from-archive"; do
  for library in "$prefix"/lib/libcantrip{,-server}.{a,so}; do
    [[ -f $library ]] || fail "$library was not installed"
  done
  for test in program link ffi manual completion; do
    INSTALLED=yes srcdir=$PWD CC=cc CFLAGS='' LDFLAGS='' NM=nm OBJDUMP=objdump PKG_CONFIG=pkg-config \
      bindir=$prefix/bin datadir=$prefix/share libdir=$prefix/lib mandir=$prefix/share/man \
      "tests/install/$test.sh" >"$work/log" 2>&1 || fail "tests/install/$test.sh on $prefix: $(cat "$work/log")"
  done
  record "$prefix/bin/cantrip" "$work/games"
  diff -r "$work/reference" "$work/games" || fail "$prefix plays differently from the optimised build"
done
