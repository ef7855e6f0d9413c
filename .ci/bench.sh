# Runs one round of the benchmarks, each of which checks its own counts. The speeds are printed, not judged.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build gcc-O2 --disable-shared CC=gcc CFLAGS=-O2
make_in gcc-O2 bench BENCH_FLAGS='--rounds 1'
