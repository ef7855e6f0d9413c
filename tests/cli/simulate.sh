#!/bin/sh
# The verb simulate, mostly on a game whose figures are known.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# An eager first player calls at once, so heads accounts for each of its wins and tails for each loss.
run 0 simulate toss.rules --games 2000 --bots eager --json
holds 'it["games"] == it["finished"] == it["decisions"] == sum(it["wins"]) == 2000' \
  'it["faults"] == it["ticks"] == it["draws"] == it["capped"] == it["dead_ends"] == 0' \
  'abs(it["wins"][0] - 1000) < 4 * 22.4' \
  '[tuple(card[key] for key in ("id", "appeared", "chosen", "choosers", "winners")) for card in it["cards"]] == [
     ("heads", 2000, it["wins"][0], it["wins"][0], it["wins"][0]),
     ("tails", 2000, it["wins"][1], it["wins"][1], 0),
     ("edge", 0, 0, 0, 0)]'

# A random one calls with chance 2/3 on each odd turn: 67% of games are over by turn 1, 89% by 3 and 96% by 5.
run 0 simulate toss.rules --games 20000 --json
holds '[(row["unit"], row["min"], row["median"], row["p75"], row["p90"]) for row in it["lengths"]] == [
         ("decisions", 1, 1, 3, 5), ("turn", 1, 1, 3, 5)]'

# Wilson's interval for 10 of 10 starts at 10 / (10 + 1.96 * 1.96).
run 0 simulate toss.rules --games=10 --option fair=false --players 3 --json
holds 'it["wins"] == [10, 0, 0]' 'it["intervals"] == [[0.7225, 1], [0, 0.2775], [0, 0.2775]]'
run 0 simulate toss.rules --games 10 --option fair=false --bots eager,random
has out '^p1 +eager +10 +100\.0% +72\.2 to 100\.0%$'
has out '^p2 +random +0 +0\.0% +0\.0 to +27\.8%$'
has err '^10 games in '

echo 'game { active p2 }  p2 { hand [heads] }' >'a position'
run 0 simulate toss.rules --games 10 --bots eager --position 'a position' --json
holds 'it["wins"] == [0, 10]'
echo 'p2 { hand [haeds] }' >'a position'
run 1 simulate toss.rules --position 'a position'
has err "from 'a position'"
has err "did you mean 'heads'"

echo 'replace rule judge { trigger on_call; do finish([]) }' >draw.rules
run 0 simulate toss.rules --with draw.rules --games 10 --json
holds 'it["draws"] == it["finished"] == 10' 'it["wins"] == [0, 0]'

echo 'remove rule judge' >endless.rules
run 0 simulate toss.rules --with endless.rules --games 10 --max-decisions 7 --json
holds '(it["capped"], it["finished"], it["decisions"], it["draws"]) == (10, 0, 70, 0)'

cat >stuck.rules <<'END'
rule no_calling { trigger on_call_attempt; veto "No." }
rule no_passing { trigger on_end_turn_attempt; veto "No." }
END
run 1 simulate toss.rules --with stuck.rules --games 10 --bots reckless --json
holds '(it["dead_ends"], it["finished"], it["faults"]) == (10, 0, 0)'
has err 'no seat has a legal move'

# A fault is reported with its rule, and with a seed that gives it again.
echo 'rule crash { trigger on_call priority 1; if event.card is tails; do turn = 1 / (turn - 1) }' >fault.rules
run 1 simulate toss.rules --with fault.rules --games 100 --seed 4 --bots eager --json
holds '0 < it["faults"] < 100' 'it["faults"] + it["finished"] == 100' 'it["wins"][1] == 0'
has err 'game\.crash'
seed=$(sed -n 's/.* --seed \([0-9]*\) .*/\1/p' err)
run 1 simulate toss.rules --with fault.rules --games 1 --seed "$seed" --bots eager --trace
has out '^p1 call tails#1 +-- fault'

echo 'invariant never_over { not game.over }' >invariant.rules
run 0 simulate toss.rules --with invariant.rules --games 10
run 1 simulate toss.rules --with invariant.rules --games 10 --check --json
holds 'it["faults"] == 10'
has err "the invariant 'never_over' does not hold"

# Neither threads nor recording change a result. The seed does.
run 0 simulate duel --games 60 --seed 9 --bots eager,reckless --jobs 1 --record one --json
mv out expected
run 0 simulate duel --games 60 --seed 9 --bots eager,reckless --jobs 7 --record 'new/folder two' --json
cmp out expected
diff -r one 'new/folder two'
run 0 simulate duel --games 60 --seed 9 --bots eager,reckless --jobs 2 --json
cmp out expected
run 0 simulate duel --games 60 --seed 10 --bots eager,reckless --json
holds 'it["checksum"] != json.load(open("expected"))["checksum"]'
set -- one/*
[ $# -eq 60 ] || fail "60 games left $# journals"

# Recording again is harmless, and never replaces the journal of another match.
run 0 simulate duel --games 2 --seed 9 --bots eager,reckless --record one
refused 'holds something else' simulate duel --games 2 --seed 9 --record one
diff -r one 'new/folder two'
refused 'a file is in the way' simulate duel --games 1 --record toss.rules

run 0 simulate duel --show
has out 'stamina .*/120'
has out '^p[12] won\.$'

# The search takes a budget, gives the same games on any number of threads, and needs turns.
run 0 simulate duel --games 4 --bots mcts:10,eager --jobs 1
has out '^p1 +mcts:10 '
mv out one-thread
run 0 simulate duel --games 4 --bots mcts:10,eager --jobs 3
cmp out one-thread
run 2 simulate duel --bots mcts:0
has err 'from 1 to 1000000 playouts'
run 2 simulate tower --bots mcts
has err "only turn-based packs, and 'tower' runs in real time"

# A set-up that turns an option down makes the call wrong. One that fails whatever the options is at fault itself.
cat >picky.rules <<'END'
use cards, turns
option size: int = 2
card coin {}
extend player { zone purse: card }
on setup {
  if size mod 2 == 1 { fail("A size of {size} is odd.") }
  for p in players { create(coin, p.purse) }
  start_turn(players[0])
}
action spend(agent: player from game.active, card: card from agent.purse) {
  do { destroy(card); if agent.seat == 2 { finish(players) } else { pass_turn() } }
}
END
for verb in simulate play explore; do
  refused '^cantrip: the pack turns down this --option: A size of 3 is odd\.$' "$verb" picky.rules --option size=3
done
echo 'on setup priority 1 { fail("Broken.") }' >broken.rules
run 1 simulate picky.rules --with broken.rules --option size=4 --games 2
has err '2 games ended in a fault'
has err 'Broken\. -- in the rule game\.setup'

# Both seats spend their coin in every game, and both win.
run 0 simulate picky.rules --bots eager --games 10
has out 'A shared win counts for each winner, so the wins add up to 20\.'
has out '^coin +100\.0% +2\.00$'
