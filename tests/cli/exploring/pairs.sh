#!/bin/sh
# The explorer brings cards together on purpose, and lists the pairs of rules that have never met.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# A match is played by day or by night, so those two rules never meet. `dawn` is long past when `dusk` fires.
cat >hours.rules <<'END'
use turns
option is_night: bool = false
event bell
extend game { field light: int; field other: int }
rule sun { trigger turn_started; if not is_night; do light += 1 }
rule moon { trigger turn_started; if is_night; do light -= 1 }
rule dawn { trigger setup; do { other = 1; emit bell } }
rule dusk { trigger turn_ended; if turn == 9; do { other = 2; finish([]) } }
rule toll { trigger bell; do light = 0 }
END
run 0 explore hours.rules --games 64 --json
missed='{(s.get("field") or s["event"], s["rules"][rule], s["rules"][other])
  for s in it["pairs"] for rule, first, last in s["missed"] for other in range(first, last + 1)}'
holds "$missed == {('game.light', 'game.sun', 'game.moon'), ('turn_started', 'game.sun', 'game.moon'),
  ('game.other', 'game.dawn', 'game.dusk')}" \
  '{s.get("field") or s["event"]: (s["met"], s["total"]) for s in it["pairs"]} ==
  {"game.light": (2, 3), "game.other": (0, 1), "turn_started": (0, 1), "bell": (1, 1)}'
run 0 explore hours.rules --games 64
has out '^Pairs of rules on one field or event: 3 of 6 met\. These never did:$'
has out '^  game\.light +1 of 3, such as game\.sun and game\.moon$'

# cards COUNT: a game that deals each seat three of so many cards, which all change one field.
cards() {
  echo 'use turns, play
extend player { field score: int seen by all; field is_oiled: bool seen by all }
on setup { for p in players { repeat 3 { create(random(definitions(card)), p.hand) } }; start_turn(players[0]) }
on turn_started if turn > 2 { finish([]) }'
  seq "$1" | sed 's/.*/card c& { on played { owner.score += 1 } }/'
}

# One seat gets both of these in about one game of 3,000.
cards 200 >crowd.rules
cat >fire.rules <<'END'
card oil { on played { owner.is_oiled = true } }
card torch { on played { if owner.is_oiled { fail("It burns.") }; owner.is_oiled = false } }
END
run 0 explore crowd.rules --with fire.rules --games 640 --json
holds 'it["failures"] == []' '[(w["property"], w["paired"]) for w in it["warnings"]] == [("fault", True)]' \
  'it["warnings"][0]["commands"][-1].split()[2].startswith("torch")'
run 0 explore crowd.rules --with fire.rules --games 640 --jobs 1
has out '^Warning: fault, in [0-9]+ games? from a start that play may not reach$'
has out 'with (oil and torch|torch and oil) brought together'
has out "skip 'card_pairs'"
has out '^Passed: .* showed 1 possible bug\.$'
mv out expected
run 0 explore crowd.rules --with fire.rules --games 640 --jobs 3
cmp out expected
run 0 explore crowd.rules --with fire.rules --games 640 --skip card_pairs --json
holds 'it["failures"] == it["warnings"] == []'

# No hero has both cards, so this pack is right. The fault comes late, where a later game could start from a paired one.
cat >heroes.rules <<'END'
use turns, play
pack heroes { players 1 }
option mixes: int = 0
extend player { field uses: int seen by all }
card oil { on played { owner.uses += 1 } }
card torch { on played { owner.uses += 1 } }
card rock {}
on setup {
  if random(1..2) == 1 { create([oil, rock], players[0].hand) } else { create([torch, rock], players[0].hand) }
  if random(1..300) <= mixes { create([oil, torch], players[0].hand) }
  start_turn(players[0])
}
rule glow { trigger turn_ended; if event.agent.uses > 1; do { if turn > 2 { fail("It burns.") } } }
on turn_started if turn > 4 { finish([]) }
END
run 0 explore heroes.rules --games 1000 --junit heroes.xml --json
holds 'it["failures"] == []' '[(w["property"], w["paired"]) for w in it["warnings"]] == [("fault", True)]'
has heroes.xml 'failures="0"'
has heroes.xml 'name="fault"><system-out>'

# Once play shows it too, the failure takes the warning's place.
run 1 explore heroes.rules --option mixes=1 --games 5000 --max-failures 1 --json
holds 'it["warnings"] == []' '[(f["property"], f["paired"]) for f in it["failures"]] == [("fault", False)]'

# A start that an invariant rules out is not played.
cat >apart.rules <<'END'
invariant apart { all p in players: not (oil in p.hand and torch in p.hand) }
invariant dry { all p in players: not (p.is_oiled and torch in p.hand) }
on setup priority -1 { for p in players { if oil in p.hand { destroy(p.hand where it is torch) } } }
END
run 0 explore crowd.rules --with fire.rules --with apart.rules --games 640 --json
holds 'it["warnings"] == []'

# Cards that the match has already change places, so none is ever copied or lost.
cat >unique.rules <<'END'
use turns, play
extend game { zone stock: card }
extend player { field score: int seen by all }
on setup {
  create(definitions(card), game.stock); shuffle(game.stock)
  for p in players { move(take(game.stock, 2), p.hand) }
  start_turn(players[0])
}
on turn_started if turn > 2 { finish([]) }
on turn_ended if count(distinct(each c in every(card): c.definition)) != 30 or count(every(card)) != 30 { fail("Lost.") }
END
seq 30 | sed 's/.*/card c& { on played { owner.score += 1 } }/' >>unique.rules
run 0 explore unique.rules --games 400 --json
holds 'it["warnings"] == []'

# Nor is a start played that `prepare` has to mend. Here that would leave two of one pattern on the shelf.
cat >shelf.rules <<'END'
use turns, play
extend player { zone shelf: card }
card red {}
card green {}
card blue {}
on prepare { for p in players { create(definitions(card) where it not in p.shelf, p.shelf) } }
on setup { for p in players { create(random(definitions(card)), p.hand) }; start_turn(players[0]) }
on turn_ended { if count(event.agent.shelf) != 3 { fail("The shelf is wrong.") }; finish([]) }
END
run 0 explore shelf.rules --games 400 --json
holds 'it["warnings"] == []'

# Two million pairs take a few numbers for each rule and each pair that has met.
cards 2000 >large.rules
run 0 explore large.rules --games 64 --json
holds '[s["total"] for s in it["pairs"] if s.get("field") == "player.score"] == [2000 * 1999 // 2]' \
  'all(len(s["missed"]) <= len(s["rules"]) + s["met"] for s in it["pairs"])' \
  'all(s["total"] - s["met"] == sum(last - first + 1 for _, first, last in s["missed"]) for s in it["pairs"])'
