# Kills the server under load 100 times, where the test suite does so only a few.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
cd build
KILLS=100 ../tests/server/run.sh ../tests/server/durability.py Kills
