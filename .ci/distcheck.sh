# Runs Automake's own check of the release archive. The other stages run every test, so this one takes only a few.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
make_in build distcheck DISTCHECK_CONFIGURE_FLAGS='-q CFLAGS=-O0' TESTS='tests/released/packs.sh tests/released/calls.py'
