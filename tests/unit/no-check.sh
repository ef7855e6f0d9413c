#!/bin/sh
# Stands in for the unit tests where they cannot be built, so that make check does not pass without them.
echo "The unit tests need Check and jansson (on Debian: check and libjansson-dev)." >&2
echo "Install them, and run configure again without --disable-tools." >&2
exit 1
