#!/bin/sh
# The verb replay, on whole, edited and cut-off journals.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# A journal and a server name files from the pack's own folder on, however it is reached. Messages give whole paths.
mkdir -p far/coin/mods far/other near
cp toss.rules far/coin
echo 'extend game { field mine: int seen by all }' >far/coin/mods/own.rules
echo 'extend game { field first: int seen by all }' >far/extra.rules
printf 'extend game { field second: int seen by all }\ntest "no" { expect false }\n' >far/other/extra.rules
set -- --with own --with "$PWD/far/extra.rules" --with "$PWD/far/other/extra.rules"
(cd near && run 0 simulate "$scratch/far/coin/" "$@" --games 1 --record ../by_path)
(cd far/coin && run 0 simulate . "$@" --games 1 --record ../../by_dot)
cmp by_path/* by_dot/*
sed -n 's/^file //p' by_path/* | tr '\n' , >names
has names '^coin/toss\.rules,coin/mods/own\.rules,extra\.rules,extra\.rules \(2\),$'
(
  cd near
  run 1 test "$scratch/far/coin" "$@"
  has out "$scratch/far/other/extra\.rules:2"
  echo '{"jsonrpc":"2.0","id":1,"method":"pack.describe","params":{"pack":"toss"}}' |
    "$cantrip" serve --stdio --pack "$scratch/far/coin" >out
  has out '"file":"coin/toss\.rules"'
  lacks out "$scratch"
)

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

# Filters. Each event passes all of them, and any one of a filter's values.
for journal in duels/*; do
  "$cantrip" replay "$journal" --json >everything
done
filtered() {
  wanted_events=$1
  shift
  run 0 replay "$journal" --json "$@"
  holds "lines == [e for e in map(json.loads, open('everything')) if $wanted_events]"
}
filtered 'e["type"] in ("on_hit", "shuffled", "ended")' --type on_hit,shuffled --type ended
filtered 'e["rule"] == "game.redraw" and e["type"] != "moved" and 100 <= e["seq"] <= 300' \
  --rule game.redraw --hide moved --events 100..300
filtered '"thrust#" in str([e["source"], e["fields"]]) and e["type"] != "shuffled"' --card thrust
filtered '"\x27pommel#2\x27" in str([e["source"], e["fields"]]) and e["type"] != "shuffled"' --card 'pommel#2'
filtered 'str(e["rule"]).endswith(".inject")' --rule injected_by.inject
run 0 replay "$journal" --commands 2..3
[ "$(grep -c '^p[12] ' out)" -eq 2 ] || fail "two commands were asked for"
lacks out '^start'
refused "did you mean 'moved'" replay "$journal" --type movd
refused "did you mean 'thrust'" replay "$journal" --card 'thrus#1'
refused "did you mean 'game.redraw'" replay "$journal" --rule game.redrw
refused 'a number or a range' replay "$journal" --events 9..3

# A seat is not told who made a secret move, nor shown a hidden card by a filter. Idle and like ticks are counted.
cat >secret.rules <<'RULES'
pack secret { players 2; ticks 10 }
entity note {}
extend game { field noise: int seen by all; timer gong after 50 { noise += 1 } }
extend player { zone desk: note seen by owner }
event hum seen by all
on tick if game.clock > 80 { emit hum }
action scribble(agent: player from players) { do { create(note, agent.desk); game.noise += 1 } }
RULES
run 0 simulate secret.rules --games 1 --max-ticks 1 --record secrets
printf '%s\n' 'play p2 scribble' 'play host tick 100' 'save journal secret' | "$cantrip" debug secrets/* >out
run 0 replay secret --seat 1
has out '^\(unseen\)$'
has out 'created entity=\? zone=p2\.desk'
lacks out 'scribble|^p2'
run 0 replay secret --seat 1 --card note
lacks out created
run 0 replay secret --seat 2 --card note
has out '^p2 scribble$'
has out 'created entity=note@'
run 0 replay secret
has out '^ +\.\.\. 49 empty ticks$'
has out '^ +\.\.\. 30 empty ticks$'
has out '^ +\.\.\. 19 more ticks like that$'
run 0 replay secret --type hum --ticks 99..
[ "$(grep -c ' hum .*(clock' out)" -eq 2 ] || fail "two ticks hum from tick 99 on"

# No filter hides a fault, and a cycle that branches is named although its chain is short.
cat >hydra.rules <<'END'
event head
action poke(agent: player from players) { do emit head }
rule sprout { trigger head; do { emit head; emit head } }
END
run 1 simulate hydra.rules --games 1 --record hydra
run 0 replay hydra/* --type on_poke
has out '^p1 poke .*fault'
has out 'the cycle of rules: game\.sprout -> game\.sprout$'
run 0 replay hydra/* --json
has err '^command 1 faults'

# The debugger's list of moves says what makes a dead end.
cat >stuck.rules <<'END'
action leave(agent: player from players)
rule bar { trigger on_leave_attempt; veto "No." }
END
run 1 simulate stuck.rules --games 1 --record stuck
echo moves | "$cantrip" debug stuck/* >out
has out '^  blocked by game\.bar: p2 leave$'
