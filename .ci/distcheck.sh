# Runs `make distcheck` on libcantrip alone, with no other library in reach of pkg-config. The install stage takes the
# whole product through the same steps.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
# The unit tests need libraries that this build lacks.
PKG_CONFIG_LIBDIR=/nonexistent PKG_CONFIG_PATH='' make_in build distcheck \
  DISTCHECK_CONFIGURE_FLAGS='-q --disable-tools CFLAGS=-O0' XFAIL_TESTS=tests/unit/no-check.sh
