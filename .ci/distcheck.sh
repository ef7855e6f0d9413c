# Checks that the release archive builds, passes its tests, installs and cleans up by itself.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

configure_in distcheck
make_in distcheck distcheck DISTCHECK_CONFIGURE_FLAGS='-q --enable-werror'
