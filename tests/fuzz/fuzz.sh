#!/bin/bash
# Builds the fuzzer in build-fuzz/, with clang and the sanitizers, and runs one target. doc/fuzzing.md has the details.
# usage: tests/fuzz/fuzz.sh TARGET SECONDS [LIBFUZZER_FLAG...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

if (($# < 2)) || [[ ! $1 =~ ^(rules|format|journal|position|import|server|snapshot)$ || ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 rules|format|journal|position|import|server|snapshot SECONDS [LIBFUZZER_FLAG...]" >&2
  exit 2
fi

# Tracing each comparison halves the speed, and text is compared through memcmp, which libFuzzer watches anyway.
flags='-O1 -g -fno-omit-frame-pointer -DCT_ARENA_GAPS -fno-sanitize-recover=all'
flags+=' -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-coverage=trace-cmp'
if [[ ! -f build-fuzz/Makefile ]]; then
  [[ -f configure ]] || autoreconf -i
  mkdir -p build-fuzz
  (cd build-fuzz && ../configure -q --disable-shared --enable-asserts --without-postgresql CC="${CC:-clang}" CFLAGS="$flags")
fi
make -s -C build-fuzz cantrip tests/fuzz/fuzzer

work=build-fuzz/$1
mkdir -p "$work/corpus" "$work/found" "$work/seeds"
python3 tests/fuzz/seeds.py "$1" build-fuzz/cantrip "$work"
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
exec build-fuzz/tests/fuzz/fuzzer "--target=$1" "-max_total_time=$2" "-dict=$work/dictionary" -max_len=20000 \
  -mutate_depth=2 -entropic_scale_per_exec_time=1 -timeout=60 -rss_limit_mb=3000 -print_final_stats=1 \
  "-artifact_prefix=$work/found/" "${@:3}" "$work/corpus" "$work/seeds"
