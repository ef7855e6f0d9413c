#!/bin/sh
# The verb replay, on whole, edited and cut-off journals.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

run 0 simulate toss.rules --games 1 --bots eager --option fair=false --record 'my games'
mv 'my games'/* 'a game'
rm toss.rules
run 0 replay 'a game'
has out '^p1 call (heads|tails)#1$'
has out '^ +[0-9]+  on_call_attempt '
has out '^ +[0-9]+    on_call '
has out '^ +[0-9]+      ended winners=\[p1\]  \[game\.judge\]$'
has out '^Verified the start and 1 command\. p1 won\.$'
has out 'edge#1'
lacks err .

run 0 replay 'a game' --json
holds '[event["seq"] for event in lines] == list(range(1, len(lines) + 1))' \
  'all(event["cause"] < event["seq"] and "fields" in event for event in lines)' \
  '(lines[-1]["type"], lines[-1]["rule"]) == ("ended", "game.judge")' \
  'lines[lines[-1]["cause"] - 1]["type"] == "on_call"'

# Nobody sees into a deck, and only its owner into a hand.
run 0 replay 'a game' --seat 1
has out 'created entity=heads'
lacks out 'edge|#'
run 0 replay 'a game' --seat 2 --json
has out '"on_call"'
lacks out 'edge|#|"created".*(heads|tails)'
refused 'no seat 3' replay 'a game' --seat 3
refused 'no seat 4' replay 'a game' --seat 4

# The other card is as legal, and wins as well. Only the checksum can tell.
last=$(($(wc -l <'a game')))
sed -e '$s/heads/other/' -e '$s/tails/heads/' -e '$s/other/tails/' 'a game' >edited
run 1 replay edited
has err "^edited:$last: "
lacks out 'on_call|Verified'
run 1 replay edited --json
lacks out on_call

sed '$s/.....$//' 'a game' | awk 'NR > 1 { print "" } { printf "%s", $0 }' >shortened
run 0 replay shortened
has err "^shortened:$last: .*cut off"
has out '^Verified the start and 0 commands\. The match is not over\.$'
head -n 5 'a game' >stump
run 1 replay stump
has err 'cut off before the match starts'

echo 'a shopping list' >list
refused 'not a journal' replay list
refused "cannot read 'missing'" replay missing
refused 'it is a folder' replay 'my games'

run 0 simulate duel --with forced --games 3 --bots reckless --record duels
for journal in duels/*; do
  run 0 replay "$journal"
  has out ' -- cancelled: '
done
