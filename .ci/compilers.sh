# Builds with gcc and clang at -O0 and -O2, with warnings as errors. All must record the same journals, and replay them.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

packs=(duel innovation tower arena)
journals=build-ci/journals
reference=$journals/gcc-O0
rm -rf $journals

# record NAME: plays the same games of each pack with that build.
record() {
  for pack in "${packs[@]}"; do
    mkdir -p "$journals/$1/$pack"
    "build-ci/$1/cantrip" simulate "$pack" --games 20 --seed 1 --bots reckless --record "$journals/$1/$pack" \
      >"$journals/$1/$pack.report"
  done
}

# verify NAME COMPILER...: replays the reference journals with that build's library.
verify() {
  "${@:2}" -Iinclude -o "build-ci/$1/verify" .ci/verify.c "build-ci/$1/.libs/libcantrip.a"
  "build-ci/$1/verify" "$reference"/*/*
}

for compiler in gcc clang; do
  for level in -O0 -O2; do
    name=$compiler$level
    build $name --disable-shared CC=$compiler CFLAGS=$level
    make_in $name bench-programs
    record $name
    diff -r $reference "$journals/$name"
    verify $name $compiler
  done
done

# The program's dependencies are installed for 64 bits only, so this build replays but does not record.
if [[ $(uname -m) == x86_64 ]]; then
  build gcc-m32 --disable-shared --disable-tools CC='gcc -m32' CFLAGS=-O2
  verify gcc-m32 gcc -m32
fi
