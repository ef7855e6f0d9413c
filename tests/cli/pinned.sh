#!/bin/sh
# Replays stored journals, which hold their own rules. No change to the compiler or the engine may alter one's checksums,
# so never record them again.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

for pack in duel innovation tower arena; do
  run 0 replay "$root/tests/journals/$pack.journal" --json
  has out '"type":"ended"'
done
