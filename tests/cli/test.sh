#!/bin/sh
# The verb test.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

run 0 test toss.rules
has err 'toss.rules has no tests'
has out '^0 passed, 0 failed$'

cat >tests.rules <<'END'
test "heads wins" {
  p1 call heads
  expect game.over
}
test "tails leaves the game open" {
  p1 call tails
  expect not game.over
}
END
run 1 test toss.rules --with tests.rules
has out '^ok +heads wins$'
has out '^FAIL +tails leaves the game open$'
has out ' tests\.rules:7:'
lacks out on_call
[ "$(tail -n 1 out)" = '1 passed, 1 failed' ] || fail "the closing line is wrong"

run 1 test toss.rules --with tests.rules --trace
has out 'on_call agent=p1 card=tails#1'
lacks out 'on_call agent=p1 card=heads#1'

run 1 test toss.rules --with tests.rules --json --trace
holds 'len(lines) == 1' '(it["passed"], it["failed"]) == (1, 1)' \
  'it["failures"][0]["name"] == "tails leaves the game open"'

run 0 test toss.rules --with tests.rules --only 'ds win'
has out '^1 passed, 0 failed$'
lacks out on_call
run 0 test toss.rules --with tests.rules --only 'ds win' --trace
has out 'on_call agent=p1 card=heads#1'
run 0 test toss.rules --with tests.rules --only 'ds win' --trace --json
holds 'len(lines) == 1'
has err 'on_call agent=p1 card=heads#1'
refused "no test of toss.rules has 'edge' in its name" test toss.rules --with tests.rules --only edge

# A failed claim shows the items that `all` had come to, the part that failed, and its sides.
cat >witness.rules <<'END'
extend player { field gold: int; zone purse: coin }
kind coin { const worth: int }
coin penny { worth 1 }
coin crown { worth 5 }
invariant funded { game.over or all p in players: p.gold >= 0 and all c in p.purse: c.worth <= p.gold }
test "invariant" { given { p2 { gold 3; purse [penny, crown] } }; expect true }
test "expectation" { expect all n in 1..9: n < 4 or n * n < 30 }
END
run 1 test witness.rules
cat out err >both
has both 'at witness.rules:5:93$'
has both '^ +with p = p2, c = crown#1$'
has both '^ +left:  5$'
has both '^ +right: 3$'
has both '^ +with n = 6$'
has both '^ +left:  36$'

# The pack's replacement stands, though a module that only a later file uses has one too.
mkdir ordered
cat >ordered/first.rules <<'END'
use play
replace action play(agent: player from players, card: card from agent.hand) { do move(card, agent.deck) }
END
cat >ordered/second.rules <<'END'
use stack
card coin {}
test "it" { given { p2 { hand [coin] } }; p2 play coin; expect p2.deck == [coin] }
END
run 0 test ordered
has out '^1 passed, 0 failed$'

# A move with no target is listed, typed, saved and read back as `none`, which is null in JSON.
play ';shoot none;;quit;' "$root/tests/packs/no_target" --bots human,human --save shot.journal
has out '1\) shoot target none'
has shot.journal '^p1 shoot none ; ok'
run 0 replay shot.journal --type on_shoot --json
holds 'it["fields"] == {"agent": "p1", "target": None}'

# A seat knows a face-down card only as what it has become, and a mechanic that is a value only if all would see it.
cat >masks.rules <<'END'
use play, turns
extend card { field guard: card }
mechanic face_down(model: definition of card) on card seen by owner { becomes model }
mechanic ward on card seen if guard.owner == viewer { }
card blank {}
card dragon {}
card chest { zone loot: card; on turn_ended { create(blank, loot) } }
action bless(target: card, gift: mechanic) seen by all { do attach(target, gift) }
action morph(agent: player from game.active, card: card from agent.hand) {
  do { attach(card, face_down(blank)); move(card, agent.table); bless(card, ward()) }
}
on setup { create(dragon, players[0].hand); start_turn(players[0]) }
test "form" { given { p1 { table [blank { with chest_form }] } }; playable }
test "model" { given { p1 { table [blank { with face_down(blank) { model dragon } }] } }; playable }
END
play 'morph dragon;quit' masks.rules --bots human,random --save masks.journal
run 0 replay masks.journal --seat 2
has out 'moved entity=blank@1 from=p1.hand'
has out 'on_bless target=blank@1 gift=\?'
if grep dragon out; then fail "the other seat heard of the dragon"; fi
run 0 replay masks.journal --seat 1
has out 'moved entity=dragon@1 from=p1.hand'
run 1 test masks.rules
has out "'chest_form' must come straight after a mechanic that lends chest"
has out "'model' has two values"
