# Runs one round of the benchmarks, each of which checks its own counts. The speeds are printed, not judged.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
make_in build bench BENCH_FLAGS='--rounds 1'
