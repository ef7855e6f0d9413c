# Builds and tests libcantrip alone, with no other library in reach of pkg-config.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

PKG_CONFIG_LIBDIR=/nonexistent PKG_CONFIG_PATH='' build library --disable-tools CFLAGS=-O1
if [[ -e build-ci/library/cantrip ]]; then
  echo "--disable-tools built the program" >&2
  exit 1
fi
# The unit tests need libraries that this build lacks.
make_in library check XFAIL_TESTS=tests/unit/no-check.sh
