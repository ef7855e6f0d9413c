# Compiles the library's one file as game clients would. Each build that can run here must give the same checksums.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
make_in build amalgamation
work=build-ci/client
rm -rf $work
record build/cantrip $work/journals
cp build/amalgamation/cantrip.[ch] $work
mapfile -d '' journals < <(sources 'tests/released/*.journal' && find $work/journals -name '*.journal' -print0)
warnings=(-Wall -Wextra -Werror)

gcc "${warnings[@]}" -fsyntax-only $work/cantrip.c || fail "the library does not compile as one file.
m4/amalgamate.awk keeps the .c files' names apart. It cannot do so for a name that two headers declare, that the C
library has, or that a macro pastes together. Rename the one that the first error names, in its source under src/."

gcc -Iinclude -o $work/reference .ci/verify.c build/.libs/libcantrip.a
$work/reference "${journals[@]}" >$work/expected
grep -o '\bcantrip_[a-z_0-9]*(' include/cantrip.h | tr -d '(' | sort -u >$work/public

# The manual's host of native code, with a turn-based pack and a real-time one. The shared library gives the reference.
packs=(duel arena)
awk -v tag=c -f tests/docs/extract.awk doc/native.md >$work/host.c
for pack in "${packs[@]}"; do
  build/cantrip compile "rules/$pack" --out "$work/$pack.c" --name game_code >"$work/$pack.files"
  gcc "${warnings[@]}" -Iinclude -o $work/host $work/host.c "$work/$pack.c" -Lbuild/.libs -lcantrip
  LD_LIBRARY_PATH=build/.libs xargs $work/host <"$work/$pack.files" | cut -d ' ' -f 2 | uniq >"$work/$pack.checksum"
  (($(wc -l <"$work/$pack.checksum") == 1)) || fail "the native code of $pack plays differently from the VM"
done

# host NAME RUNNER COMPILER...: builds that host for each pack, with NAME.o. If run, it must give the VM's checksum.
host() {
  for pack in "${packs[@]}"; do
    "${@:3}" "${warnings[@]}" -I$work -o "$work/$1-$pack" $work/host.c "$work/$pack.c" "$work/$1.o"
    # shellcheck disable=SC2086 # The runner is several words.
    [[ ! $2 ]] || xargs $2 "$work/$1-$pack" <"$work/$pack.files" | cut -d ' ' -f 2 | uniq |
      diff "$work/$pack.checksum" -
  done
}

# compile NAME COMPILER...: makes NAME.o, which must define the public functions and nothing else.
compile() {
  "${@:2}" "${warnings[@]}" -c -o "$work/$1.o" $work/cantrip.c
  # Names with a dot are the compiler's own.
  nm -g --defined-only "$work/$1.o" | awk '$3 !~ /\./ { print $3 }' | sort | diff $work/public - ||
    fail "$1 exports (>) what cantrip.h does not declare (<). Make it static, or start its name with ct_"
}

# native NAME COMPILER...
native() {
  compile "$@"
  "${@:2}" -I$work -o "$work/$1" .ci/verify.c "$work/$1.o"
  "$work/$1" "${journals[@]}" | diff $work/expected -
  host "$1" env "${@:2}"
}

windows() {
  compile windows x86_64-w64-mingw32-gcc -O1
  x86_64-w64-mingw32-gcc -I$work -o $work/windows.exe .ci/verify.c $work/windows.o
  x86_64-w64-mingw32-gcc -shared -o $work/cantrip.dll $work/windows.o
  host windows '' x86_64-w64-mingw32-gcc -O1
}

# Runs the manual's commands, and then the same program as the other builds.
wasm() {
  local clang=(clang --target=wasm32-wasi -nostdlibinc -isystem /usr/include/wasm32-wasi)
  "${clang[@]}" "${warnings[@]}" -fsyntax-only $work/cantrip.c
  awk -v tag='sh wasm' -f tests/docs/extract.awk doc/client.md | (cd $work && sh -e)
  "${clang[@]}" -I$work -Wl,-z,stack-size=1048576 -o $work/verify.wasm .ci/verify.c $work/cantrip.o
  node --no-warnings .ci/wasi.mjs $work/verify.wasm "${journals[@]}" | diff $work/expected -
  host cantrip 'node --no-warnings .ci/wasi.mjs' "${clang[@]}" -O2 -Wl,-z,stack-size=1048576
}

builds=(
  'native gcc-O2 gcc -O2'
  'native clang-O2 clang -O2'
  wasm
  windows
  'native standard-gcc gcc -O0 -std=c11 -pedantic-errors -DCANTRIP_STANDARD_C'
  'compile standard-clang clang -O0 -std=c11 -pedantic-errors -DCANTRIP_STANDARD_C'
)
# The 64-bit build of gcc at this level is the reference.
if [[ $(uname -m) == x86_64 ]]; then
  builds[0]='native gcc-m32 gcc -O2 -m32'
fi

running=0
: >$work/passed
for job in "${builds[@]}"; do
  ((running++ < jobs)) || wait -n || :
  (
    $job
    echo "$job" | tee -a $work/passed
  ) &
done
wait
! printf '%s\n' "${builds[@]}" | grep -vxFf $work/passed || fail "those builds"
