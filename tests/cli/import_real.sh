#!/bin/sh
# Imports the game's real gamedata.json of mid-2025, which cannot be shipped, if it is at hand.
data=${CANTRIP_GAMEDATA:-}
case $data in /* | '') ;; *) data=$PWD/$data ;; esac
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

if [ -z "$data" ]; then
  echo "SKIPPED: the real gamedata.json is not here. Set CANTRIP_GAMEDATA to its path." >&2
  exit 77
fi

run 0 import gamedata "$data" --out pack --json
holds 'len(it["cards"]) == 120 and it["skipped"] <= 10 and it["complete"] >= 80 and it["failed"] == 0' \
  'it["unknown_fields"] == [] and it["notes"] == []' \
  'not any("no test" in note or "not carried" in note for card in it["cards"] for note in card["notes"])'
run 0 check pack --json
holds 'it == {"errors": [], "warnings": []}'
run 0 test pack --with "$root/tests/cli/import_real.rules"

python3 "$root/tests/cli/import_real.py" "$root/rules/arena" pack

for bots in random captain; do
  run 0 simulate pack --games 20 --bots $bots --check --option random_decks=yes --json
  holds 'it["finished"] == 20 and it["faults"] == 0'
done
