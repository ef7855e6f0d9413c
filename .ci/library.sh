# Builds and tests libcantrip alone, with no other library in reach of pkg-config.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

PKG_CONFIG_LIBDIR=/nonexistent PKG_CONFIG_PATH='' build build-ci/library --disable-tools CFLAGS=-O0
[[ ! -e build-ci/library/cantrip ]] || fail "--disable-tools built the program"
# The unit tests need libraries that this build lacks.
make_in build-ci/library check XFAIL_TESTS=tests/unit/no-check.sh
