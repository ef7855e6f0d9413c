#!/bin/sh
# Plays real-time packs, and picks points with the cursor, on a pseudo-terminal.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"
cat "$root/tests/cli/siege.rules" >siege.rules
cat "$root/tests/cli/skirmish.rules" >skirmish.rules
TERM=xterm NO_COLOR=1 python3 "$root/tests/cli/live.py" "$cantrip"
