# Runs clang-tidy over all the C: the library, the program, the tests and the benchmarks.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

read -ra library_flags <<<"$(pkg-config --cflags check jansson libedit libpq libuv)"
flags=(-std=c11 -Iinclude -Isrc -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -DHAVE_LIBEDIT=1 -DHAVE_LIBPQ=1
  "${library_flags[@]}")

# At its usual depth the path analyser takes a third of CI's time.
flags+=(-Xclang -analyzer-config -Xclang max-nodes=40000)

# The counts that are dropped are those of findings in system headers.
sources '*.c' | xargs -0 -P "$jobs" -I '{}' clang-tidy --quiet '{}' -- "${flags[@]}" 2>&1 |
  sed -E '/^[0-9]+ warnings? generated\.$/d'
