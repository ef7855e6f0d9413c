#!/bin/sh
# The explorer's journals hold what it found, and `why` and `debug` open there.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cat "$root/tests/unit/packs/flawed.rules" >flawed.rules
run 1 explore flawed.rules --games 200
for property in fault leak plays_gain; do
  cat findings/"$property"-*.journal >"$property.journal"
  has "$property.journal" '^cantrip journal 3$'
  run 0 why "$property.journal"
  has out "^the explorer found: $property\$"
  run 0 debug "$property.journal"
  has out "^the explorer found: $property\$"
done

# requests JOURNAL REQUEST...: leaves the debugger's answers in `out`, as JSON.
requests() {
  journal=$1
  shift
  printf '%s\n' "$@" | "$cantrip" debug "$journal" --json >out || :
}

# An invariant's journal opens at the change that breaks it, which is not the last event.
run 0 why plays_gain.journal --json
holds 'it["finding"]["property"] == "plays_gain"' '"does not hold" in it["finding"]["message"]' \
  'it["chain"][0]["by"]["rule"] == "three.played"' 'it["finding"]["worlds"] == []'
requests plays_gain.journal where 'goto end' 'goto finding' 'play p1 end_turn' 'goto finding' original 'goto finding'
holds 'lines[0]["event"]["fields"]["field"] == "score"' 'lines[2] == lines[0] == lines[6]' '"finding" not in lines[1]' \
  '"this branch has no finding" in lines[4]["error"]["message"]'
run 0 why fault.journal
has out '^fault: division by zero'

# In a leak's two worlds, the cards lie the other way round and the seat hears another worth.
run 0 why leak.journal --json
holds 'it["chain"][0]["event"]["type"] == "peeked"' \
  'sorted(line["text"].split()[3] for world in it["finding"]["worlds"] for line in world if line["differs"] and "hears" in line["text"]) ==
  ["worth=1", "worth=2"]' \
  'sorted(world[0]["text"].split()[2].split("#")[0] for world in it["finding"]["worlds"]) == ["one", "two"]'
run 0 why leak.journal
has out '^the world with the cards swapped$'
has out '^  \*   p[12] hears peeked worth=2'

# A leak through the view, which needs no command.
cat >veto.rules <<'END'
use turns, play
card plain {}
card snare { rule hold { trigger on_end_turn_attempt in deck; if self == first(owner.deck); veto "No." } }
action wait(agent: player from game.active) { do finish([]) }
on setup { for p in players { create([plain, snare], p.deck) }; start_turn(players[0]) }
END
run 1 explore veto.rules --games 64 --out vetoed
run 0 why vetoed/leak-*.journal --json
holds 'all("view has" in world[-1]["text"] and world[-1]["differs"] for world in it["finding"]["worlds"])' \
  'len(it["finding"]["worlds"]) == 2'

# A finding is no command: the game can be played on from it, and a journal that is cut off in it still opens.
play 'quit' --resume plays_gain.journal
size=$(wc -c <leak.journal)
for cut in 1 5 40; do
  head -c $((size - cut)) leak.journal >cut.journal
  run 0 replay cut.journal
done
{ sed '/^world real$/,$d' leak.journal && printf 'world re'; } >cut.journal
run 0 replay cut.journal

# No checksum covers it, so it may say anything. It stays text.
sed '/^finding /,$d' plays_gain.journal >bare.journal
{ cat bare.journal && printf 'finding odd\033[2J event 9999\n|red \033[31m\377\n|\n'; } >odd.journal
run 0 why odd.journal
has out '^  red \?\[31m\?$'
run 0 why odd.journal --json
holds 'it["finding"]["property"] == "odd?[2J"'
{ cat bare.journal && echo 'finding odd event none'; } >bad.journal
run 1 replay bad.journal
has err "bad\\.journal:[0-9]+: expected 'finding', the name of a property"
requests bare.journal where 'goto finding'
holds 'lines[0]["command"] == 0' '"this journal has no finding" in lines[1]["error"]["message"]'
