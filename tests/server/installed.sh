#!/bin/sh
# The manual's host builds against the installed server library, shared and static, through pkg-config, and runs.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

# build_and_run OPTION...
build_and_run() {
  # shellcheck disable=SC2046,SC2086 # Lists of flags.
  $CC $CFLAGS -Wall -Werror $LDFLAGS -o "$scratch/host" server_host.c $("$PKG_CONFIG" --cflags "$@" cantrip-server)
  LD_LIBRARY_PATH=$installed "$scratch/host" >"$scratch/output"
  expect "$scratch/output" '"winners":\[1\]'
}

system_packages=$("$PKG_CONFIG" --variable pc_path pkg-config):${PKG_CONFIG_PATH:-}
./libtool --features | grep -q "^enable static libraries" && kind=static || kind=shared
install_library "$kind"
PKG_CONFIG_LIBDIR=$PKG_CONFIG_LIBDIR:$system_packages
if [ -f "$installed/libcantrip-server.so" ]; then
  build_and_run --libs
  needed_libraries "$scratch/host" | grep -q libcantrip-server
  if $NM -D --defined-only "$installed/libcantrip-server.so" | grep ' ct_'; then
    fail "the library exports internal names"
  fi
fi
if [ "$kind" = static ]; then
  rm -f "$installed"/libcantrip*.so* "$installed"/libcantrip*.dylib
  build_and_run --libs --static
fi
