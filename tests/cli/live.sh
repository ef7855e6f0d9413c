#!/bin/sh
# Plays a real-time pack on a pseudo-terminal.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"
cat "$root/tests/cli/siege.rules" >siege.rules
TERM=xterm NO_COLOR=1 python3 "$root/tests/cli/live.py" "$cantrip"
