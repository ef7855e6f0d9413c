#!/bin/sh
# The verb explore: its report, its files, its bounds, and games that must raise no alarm.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cat "$root/tests/unit/packs/flawed.rules" >flawed.rules

run 1 explore flawed.rules --games 200 --jobs 1 --lcov coverage.info --junit results.xml
has out '^FAILED: fault, in [0-9]+ games$'
has out '^      given \{ p1 \{ hand \[two\] \} \}$'
has out '^    two\.played +flawed\.rules:10$'
has out '^  Journal: findings/leak-[0-9a-f]{6}\.journal$'
has out '^FAILED: 3 failures, with 1 tie\.$'
mv out expected
run 1 explore flawed.rules --games 200 --jobs 5
cmp out expected

# Each test that it writes fails, and each journal replays.
for property in fault leak plays_gain; do
  run 1 test flawed.rules --with findings/"$property"-*.test
  run 0 replay findings/"$property"-*.journal
done

python3 -c '
import xml.etree.ElementTree as tree
suite = tree.parse("results.xml").find("testsuite")
failed = {case.get("name") for case in suite if case.find("failure") is not None}
assert failed == {"fault", "leak", "plays_gain"} and suite.get("failures") == "3", failed
assert int(suite.get("tests")) == len(suite)
'
has coverage.info '^SF:flawed\.rules$'
has coverage.info '^FN:10,two\.played$'
has coverage.info '^DA:9,[1-9]'

run 1 explore flawed.rules --games 200 --skip leak --skip fault --out kept --json
holds '[failure["property"] for failure in it["failures"]] == ["plays_gain"]' \
  'it["failures"][0]["journal"].startswith("kept/plays_gain-")' 'it["warnings"][0]["property"] == "tie"'
run 1 explore flawed.rules --max-failures 1 --json
holds 'len(it["failures"]) == 1' 'it["games"] == 64'
refused "did you mean 'leak'" explore flawed.rules --skip leek
refused 'games' explore flawed.rules --games 0
echo 'p1 { hand [four] }' >bad.position
run 1 explore flawed.rules --position bad.position
has err "no definition 'four'"

# What never runs is listed with its line, and a run that passes writes nothing.
rm -r findings
cat >quiet.rules <<'END'
use turns
event rain from host
extend game { field wet: bool }
on rain { wet = true }
rule flood { trigger turn_started; if turn > 99; do wet = true }
on turn_started { if turn == 5 { finish([]) } else if turn < 0 { wet = false } }
variation broken { game.turn = 1 / (game.turn - game.turn) }
END
run 0 explore quiet.rules --games 100
has out '^  game\.flood +quiet\.rules:5$'
has out '^  quiet\.rules:6  never true: turn < 0$'
has out "^Warning: the variation 'broken' gave a valid start 0 times"
lacks out '^  game\.rain '
[ ! -e findings ] || fail "a run that passed made a folder"
run 0 explore quiet.rules --games 100 --skip rain
has out '^  game\.rain '

# A set-up that faults for some options still has a journal, but `fail` only turns them down.
printf 'use turns\noption share: int = 2 from 0..4\non setup { turn = 8 / share; finish([]) }\n' >options.rules
run 1 explore options.rules --games 64 --json
holds 'it["failures"][0]["position"] == "game { share 0 }\nsetup yes"'
run 0 replay findings/fault-*.journal
run 0 why findings/fault-*.journal
has out '^the explorer found: fault$'
has out '^  in game\.setup, at options\.rules:3$'
printf '%s\n' 'print game.share' moves back 'print game.share' | "$cantrip" debug findings/fault-*.journal --json >out || :
holds 'all("the start of this match faults" in line["error"]["message"] for line in lines[:2])' 'lines[3]["value"] == 0'
run 0 explore options.rules --games 64 --option share=1
printf 'on prepare if share == 0 { fail("No share.") }\n' >guard.rules
run 0 explore options.rules --games 64 --with guard.rules

# Waiting for the host is no dead end. Hidden cards may be shown on purpose, or change the course of the game.
cat >dealt.rules <<'END'
use turns, play
event dealt from host
event shown(card: card) seen by all reveals
extend player { field life: int = 9 seen by all }
extend card { const size: int }
card peek { size 1; on played { for top in take(owner.deck, 1) { emit shown(top) } } }
card seek { size 2; on played { move(ask owner "Take?" reveals pick 1 from owner.deck where it.size > 1, owner.hand) } }
card gamble { size 3; on played { owner.life -= sum top in take(owner.deck, 1): top.size } }
card trap { size 4; on on_play_attempt in hand if event.agent != owner { discard(self); cancel_play } }
const starter = [peek * 3, seek * 3, gamble * 3, trap * 3]
remove rule default_turn
remove rule reshuffle
on dealt if active == none {
  for agent in players { create(starter, agent.deck); shuffle(agent.deck); draw(agent, 4) }
  start_turn(players[0])
}
on turn_started { draw(event.agent, 1); if turn > 6 { finish([]) } }
END
run 0 explore dealt.rules --games 300 --json
holds 'it["rules"]["missed"] == []'
run 1 explore dealt.rules --games 1 --skip dealt
has out 'nothing is on offer'

# The host can send an event that names a zone.
cat >plain.rules <<'END'
use turns, play
extend player { field score: int seen by all }
card dull {}
on setup { for agent in players { create([dull, dull], agent.hand) } }
on turn_started if turn > 6 { finish([]) }
END
cat >zone.rules <<'END'
event dealt(to: zone of card) from host
remove rule default_turn
on dealt if active == none { create(dull, event.to); start_turn(players[0]) }
END
run 0 explore plain.rules --with zone.rules --games 64
lacks out '^  game\.dealt '

# A skipped invariant that always fails hides no other invariant and no leak, and turns down no variation.
cat >skipped.rules <<'END'
invariant never { all p in players: p.score < 0 }
invariant no_ends { trigger turn_ended; expect false }
invariant early_ends { trigger turn_ended; expect turn < 5 }
extend card { const worth: int }
card rich { worth 3 }
event peeked(worth: int) seen by all
on setup { for agent in players { create([dull, rich], agent.deck) } }
on turn_ended if turn == 1 { emit peeked(first(event.agent.deck).worth) }
variation ahead { players[0].score = 3 }
END
run 1 explore plain.rules --with skipped.rules --games 300 --skip never --skip no_ends --json
holds 'sorted(failure["property"] for failure in it["failures"]) == ["early_ends", "leak"]' \
  'it["variations"][0]["valid"] == it["variations"][0]["tried"] > 0'

# A budget that only the view spends is shrunk like any other failure.
cat >slow.rules <<'END'
card mirror { modifier gaze in hand { owner.score += sum i in 1..3000: (sum j in 1..3000: j) } }
on turn_started if turn == 3 { create(mirror, event.agent.hand) }
END
run 1 explore plain.rules --with slow.rules --games 64 --skip leak --json
holds '[(f["property"], f["minimal"], len(f["commands"])) for f in it["failures"]] == [("endless_chain", True, 1)]'

# The host's position goes into a test as it is, comments and all.
rm -r findings
printf 'p1 { hand [dull] } // One card.' >remark.position
echo 'on prepare { players[0].score = 1 / players[0].score }' >prepare.rules
run 1 explore plain.rules --with prepare.rules --position remark.position --games 1
run 1 test plain.rules --with prepare.rules --with findings/fault-*.test
has out 'division by zero'

# An invariant with the name of a built-in property has a JUnit case of its own.
echo 'invariant fault { game.turn < 3 }' >namesake.rules
run 1 explore plain.rules --with namesake.rules --games 8 --junit results.xml
has results.xml ' failures="1" '
has results.xml 'name="fault"></testcase>'

# A tie is found among rules that the index hands over in order, and in which of two like cards a field names.
cat >ties.rules <<'END'
event rain
event howl
extend game { field chosen: card }
on turn_ended { emit rain; emit howl }
rule add { trigger rain; do players[0].score += 1 }
rule twice { trigger rain; do players[0].score *= 2 }
rule front { trigger howl; do chosen = first(players[0].hand) }
rule back { trigger howl; do chosen = last(players[0].hand) }
END
run 0 explore plain.rules --with ties.rules --games 128 --json
holds 'sorted(tie["message"].split(",")[0] for tie in it["warnings"]) ==
  ["game.add runs before game.twice on rain", "game.front runs before game.back on howl"]'

# A set-up that breaks an invariant stays in the test, which passes once the set-up is put right.
rm -r findings
echo 'invariant solvent { all p in players: p.score >= 0 }' >solvent.rules
echo 'on setup { players[1].score = -1 }' >debt.rules
run 1 explore plain.rules --with solvent.rules --with debt.rules --games 8
run 1 test plain.rules --with solvent.rules --with debt.rules --with findings/solvent-*.test
run 0 test plain.rules --with solvent.rules --with findings/solvent-*.test

# A move that takes a point may have none allowed. That is a dead end only if there is no other move.
rm -r findings
cat >grid.rules <<'END'
extend game { field taken: int seen by all }
action mark(agent: player from players, at: point from grid((0, 0), (1, 0), 1)) seen by all { do game.taken += 1 }
rule occupied { trigger on_mark_attempt; if event.at.x < taken; veto "Taken." }
END
run 0 explore plain.rules --with grid.rules --games 100
run 1 explore grid.rules --games 100 --json
holds '[failure["property"] for failure in it["failures"]] == ["dead_end"]' \
  '"is blocked by game.occupied" in it["failures"][0]["message"]'
run 1 test grid.rules --with findings/dead_end-*.test
has out 'no seat has a legal move'

# A veto that faults at one point of the grid is a fault, and no disagreement within the engine.
echo 'rule odd { trigger on_mark_attempt; if 10 / (event.at.x - 1) > 99; veto "No." }' >odd.rules
run 1 explore plain.rules --with grid.rules --with odd.rules --games 100 --json
holds '[failure["property"] for failure in it["failures"]] == ["fault"]'

# A policy may read its own secrets, and not another seat's: a field, a card or, as it answers, a card again.
rm -r findings
cat >bluff.rules <<'END'
use piles, turns
card low {}
card high {}
extend player { field bid: int seen by owner }
on setup {
  for p in players { create([low, high], p.deck); shuffle(p.deck); draw(p, 1) }
  start_turn(players[0])
}
action raise(agent: player from game.active) { do if agent.bid < 3 { agent.bid += 1 } }
on turn_ended { if ask event.agent "Fold?" { event.agent.bid = 0 } }
policy honest { prefer raise if event.agent.bid < 2 and high in event.agent.hand; prefer end_turn }
policy nosy { prefer raise if event.agent.foe.bid > 0; prefer end_turn }
policy sly { prefer raise if high in event.agent.foe.hand; prefer end_turn }
policy timid { prefer answer(bool) if event.pick == (high in event.agent.foe.hand); prefer end_turn }
END
run 1 explore bluff.rules --games 128 --json
holds 'sorted(failure["message"].split()[2].strip(chr(39)) for failure in it["failures"]) == ["nosy", "sly", "timid"]' \
  'all(failure["property"] == "peek" and failure["minimal"] for failure in it["failures"])'
for test in findings/peek-*.test; do
  run 1 test bluff.rules --with "$test"
  has out 'goes by what p[12] cannot see'
  sed 's/from policy [a-z]*/from policy honest/' "$test" >honest.rules
  run 0 test bluff.rules --with honest.rules
done
echo 'test "a slip" { hidden from policy honets as p1 }' >slip.rules
run 1 test bluff.rules --with slip.rules
has out "did you mean 'honest'"
run 0 explore bluff.rules --games 8 --skip peek

# Time and Ctrl-C both end a run with a report.
run 0 explore quiet.rules --seconds 1 --json
holds 'it["games"] > 0' 'not it["interrupted"]'
TERM=xterm python3 -c '
import json, os, pty, signal, subprocess, sys
ours, theirs = pty.openpty()
program = subprocess.Popen([sys.argv[1], "explore", "flawed.rules", "--seconds", "100", "--json"],
                           stdout=subprocess.PIPE, stderr=theirs)
progress = b""
while b"3 failed" not in progress:
    progress += os.read(ours, 4096)
program.send_signal(signal.SIGINT)
report = json.load(program.stdout)
assert program.wait() == 1 and report["interrupted"] and len(report["failures"]) == 3, report
assert all(failure["minimal"] for failure in report["failures"])
' "$cantrip"

# Seats resign where play can go on, or a rule hears of it. One bug needs a third seat, and one a paused rule.
rm -rf findings
cat >leaving.rules <<'END'
pack leaving { players 3 }
action wait(agent: player from players) { do { if players[2].resigned { fail("Nobody deals.") } } }
END
run 1 explore leaving.rules --games 200 --json
holds '[(f["property"], f["minimal"]) for f in it["failures"]] == [("fault", True)]' \
  '"resigned" in it["failures"][0]["position"] and len(it["failures"][0]["commands"]) == 1'
run 1 test leaving.rules --with findings/fault-*.test
has out 'Nobody deals'
run 0 explore leaving.rules --games 200 --skip resign
rm -r findings
cat >paused.rules <<'END'
pack paused { players 2 }
extend game { field is_asking: bool }
action wait(agent: player from players) { do { game.is_asking = true; if ask agent "Sure?" { }; game.is_asking = false } }
on resigned if game.is_asking and event.timed_out { fail("Left in the middle.") }
END
run 1 explore paused.rules --games 400 --json
holds '[command.split(" ", 1)[1] for f in it["failures"] for command in f["commands"]] == ["wait", "resign time_limit"]'
run 1 test paused.rules --with findings/fault-*.test
has out 'Left in the middle'
run 0 replay findings/fault-*.journal
