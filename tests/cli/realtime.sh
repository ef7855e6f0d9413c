#!/bin/sh
# Simulates a real-time pack, and plays it from scripts. The figures follow from the opening comment of siege.rules.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"
cat "$root/tests/cli/siege.rules" >siege.rules

digest_events() {
  "$cantrip" replay --json "$1" | cksum
}

# Each stone fells a rat, which puts the end off by a second.
run 0 simulate siege.rules --games 4 --json --option prize=7 --check
holds 'it["finished"] == 4 and it["ticks"] == 4 * 70 and it["decisions"] == 4 * 2 and it["dead_ends"] == 0' \
  '[(row["unit"], row["median"]) for row in it["lengths"]] == [("decisions", 2), ("ticks", 70), ("seconds", 7)]' \
  'it["fields"] == [{"id": "game.gate", "mean": 0, "median": 0}, {"id": "p1.gold", "mean": 14, "median": 14}]'
run 0 simulate siege.rules --games 4 --bots idle
has out '^p1 +idle '
has out '^lost +4 +100\.0%'
has out '^seconds( +5\.0){7}$'
has out '^p1\.gold +0\.00 +0$'
has out '^stone '
lacks out '^rat '
echo 'action pet(agent: player from players, beast: beast from game.road)' >pet.rules
run 0 simulate siege.rules --with pet.rules --games 1 --bots random
has out '^rat +100\.0%'
run 0 simulate siege.rules --games 3 --bots random --json
holds 'it["ticks"] == 3 * 70'
run 0 simulate siege.rules --games 3 --max-ticks 69 --json
holds 'it["capped"] == 3 and it["finished"] == 0 and it["ticks"] == 3 * 69 and it["fields"] == []'
run 0 simulate siege.rules --games 3 --max-ticks 70 --json
holds 'it["finished"] == 3'
refused "did you mean 'keen'" simulate siege.rules --bots kean
refused 'declares no ticks' simulate toss.rules --max-ticks 5

# A policy works in any pack, and its name hides a built-in bot's.
echo 'policy random { prefer call if event.card is heads }' >sure.rules
run 0 simulate toss.rules --with sure.rules --bots random --games 50 --json
holds 'it["wins"] == [50, 0]'
has err "policy 'random' hides the built-in bot"

echo 'policy broken { prefer throw by 1 / (game.gate - 3) }' >broken.rules
run 1 simulate siege.rules --with broken.rules --bots broken --games 1
has err 'ended in a fault'

echo 'extend game { timer luck every 3 { if random(1..3) == 1 { players[0].gold += 1 } } }' >luck.rules
run 0 simulate siege.rules --with luck.rules --games 60 --jobs 1 --json
mv out one
run 0 simulate siege.rules --with luck.rules --games 60 --jobs 3 --json
cmp one out
# Each of 23 rolls pays one time in three.
holds 'abs(it["fields"][1]["mean"] - (10 + 23 / 3)) < 1.5'

# The first charge comes at tick 20, and the second at 40.
run 0 simulate siege.rules --games 1 --record games
journal=games/seed0-game000001.journal
[ "$(sed -n 's/^host tick \([0-9]*\) ;.*/\1/p' $journal | xargs)" = '20 20 30' ] || fail 'a run of ticks is split'
run 0 replay $journal
has out 'tick +\(clock 10\)'
lacks out '\(clock [1-9]\)'
has out 'commands\. p1 lost\.$'
run 0 replay $journal --json
holds 'sum(line["type"] == "tick" for line in lines) == 70'
run 0 simulate siege.rules --trace --max-ticks 10
[ "$(grep -c '^host tick' out)" = 1 ] || fail 'a trace shows idle ticks'

# At 2.5 s the first rat has a quarter of the road left, and the second three quarters.
play 'wait 2.5;quit;n' siege.rules
has out '^  road \|\.{17}r\.{34}r\.{17}\|$'
has out 'r Rat 1 +r Rat 1'
has out 'charge 1 +recharge 1\.5s'
has out '1\.0s  Rat added to road'
sed 's/2000 seen by all/2000/' siege.rules >fog.rules
play 'wait 2.5;quit;n' fog.rules
has out 'r Rat 1 +r Rat 1'
lacks out 'road \|.*r'
play '1;wait soon;wait -1;wait nan;wait;quit;n' siege.rules
has out 'You have no move now'
[ "$(grep -c "'wait' takes a number" out)" = 3 ] || fail 'a bad wait is taken'
has out 'The clock stands at 1\.00s'
play '' siege.rules --bots keen
has out 'gold 10'
has out '^Game over: p1 lost\.$'
[ ! -e siege-1.journal ] || fail 'a watched game left a file'

echo 'extend player { field fuel: int = 59 seen by all @scale(20) @meter(200) }' >fuel.rules
play 'quit' siege.rules --with fuel.rules
has out 'fuel #+\.+ 2\.9/10$'

# A choice stops the clock.
echo 'extend game { timer omen after 15 { players[0].gold += ask players[0] "How much?" from [3, 4] } }' >omen.rules
play 'wait 4;wait;answer 4;quit;n' siege.rules --with omen.rules
has out 'The clock is stopped until'
has out 'gold 4'
lacks out 'The clock stands at [2-9]'
run 0 simulate siege.rules --with omen.rules --games 2 --json
holds 'it["ticks"] == 2 * 70 and it["decisions"] == 2 * 3'

# A game that is broken off with its timers running has the same events as one that is not.
play 'wait 2.3;1;wait 60' siege.rules --with luck.rules --seed 5 --save whole.journal
play 'wait 1.4;quit' siege.rules --with luck.rules --seed 5 --save parts.journal
play 'wait 0.9;1;wait 0.1' --resume parts.journal
play 'wait 60' --resume parts.journal
has out '^Game over'
[ "$(digest_events whole.journal)" = "$(digest_events parts.journal)" ] || fail 'the resumed game differs'

# Each run earns two prizes on top of what it was left.
play '' siege.rules --bots keen --option prize=7 --option purse=1 --save run.journal
has out 'To start the next run'
cp run.journal first
play '' --resume run.journal --bots keen
has out 'the next run, with purse=15 and seed'
has out 'kept in run\.journal\.1$'
cmp first run.journal.1
cp run.journal second
play 'quit' --resume run.journal
has out 'purse=29 '
has out 'gold 29'
cmp first run.journal.1
cmp second run.journal.2
play 'quit' --resume run.journal
has out 'resumed'
[ ! -e run.journal.3 ] || fail 'an unfinished run was put aside'
play 'wait 60' siege.rules
has out 'cantrip play --resume siege-1\.journal'

echo 'extend game { field debt: int @carry("loan") }' >debt.rules
play '' siege.rules --with debt.rules --bots keen --save debt.journal
cp debt.journal before
run 1 play --resume debt.journal
has err "game\.debt cannot be carried over: .*'loan'"
cmp before debt.journal
