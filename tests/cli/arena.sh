#!/bin/sh
# The arena as a whole: random matches, its bots, its options, a user's own mechanic, and the symmetry of the sides.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

run 0 simulate arena --games 20 --bots random --option random_decks=yes --check --json
holds 'it["finished"] == 20' 'it["faults"] == 0' 'it["lengths"][1]["max"] <= 6000'

# The first policy is the default, and beats random play from either seat and with any deck.
run 0 simulate arena --games 1
has out '^p2 +captain '
run 0 simulate arena --games 10 --bots captain,random --json
holds 'it["intervals"][0][0] > 0.5'
run 0 simulate arena --games 20 --bots random,captain --option random_decks=yes --check --json
holds 'it["intervals"][1][0] > 0.5'

deck=zap,log,bats,witch,golem,cannon
run 0 simulate arena --games 2 --bots raider --option "red_deck=$deck,knight,archer_queen" --option tap_delay=22 \
  --check --json
holds '{"witch", "archer_queen_unit"} <= {card["id"] for card in it["cards"] if card["chosen"]}'

for bad in "$deck" "$deck,knight,knight" "$deck,archer_queen,golden_knight"; do
  run 2 simulate arena --games 1 --option "blue_deck=$bad"
  has err 'A deck has eight different cards, and at most one champion'
done
refused dragon simulate arena --option "blue_deck=$deck,knight,dragon"
refused 'from 1 to 15' simulate arena --option red_level=16

sed -n '/^card frost_mole/,/^```/p' "$root/doc/arena.md" | sed '$d' >mole.rules
run 0 test arena --with mole.rules --only mole
has out '^1 passed, 0 failed$'
run 0 simulate arena --with mole.rules --games 1 --bots raider --option "blue_deck=$deck,knight,frost_mole" --json
holds '"mole_burst" in {card["id"] for card in it["cards"] if card["appeared"]}'

cat >own.rules <<'END'
extend card knight { with starts_late }

extend game { field heard: int }
effect hear(digit: int) { game.heard = game.heard * 10 + digit }

mechanic listens on unit {
  on attached(listens) if event.entity == self { hear(1) }
  on spawn if event.unit == self { hear(2) }
  on tick in units if game.clock == 1 { hear(3) }
  on attack_start if event.attacker == self { hear(4) }
  on hitting { hear(5) }
  on stun if event.unit == self { hear(6) }
  on dying { hear(7) }
}

on created(knight_unit) immediate { attach(event.entity as unit, listens) }

test "own: a mechanic hears its unit's life in order" {
  given { p2 { units [giant_unit { at (9000, 11000); with held }] } }
  do put(knight_unit, p1, 11, (9000, 9000), 0)
  host tick 24
  do land(release(zap_shock, p2, 11, (9000, 9000), (9000, 9000)))
  do hurt(knight_unit#1, 9999)
  expect game.heard == 1234567
}

test "own: a card that starts late is not in the first hand" {
  given { setup yes; game { shuffled no } }
  expect p1.hand == [archers, giant, minions, musketeer] and first(p1.queue) == knight
}
END
run 0 test arena --with own.rules --only own:
has out '^2 passed, 0 failed$'

# staged STAGING: the same matches, which play themselves.
staged() {
  run 0 simulate arena --with "$root/tests/cli/arena_mirror.rules" --bots idle --option shuffled=no \
    --option "staging=$1" --games 25 --check --json
}

staged twins
holds 'it["draws"] == 25'

# Every unit and force takes part, and each side's digest of every tick is the other's in the mirrored match.
run 0 rules arena --json
mv out pack.json
staged plain
mv out plain.json
staged mirrored
cat plain.json pack.json >>out
holds 'it["wins"] == lines[1]["wins"][::-1]' 'it["ticks"] == lines[1]["ticks"]' \
  '[row["mean"] for row in it["fields"][3:] + it["fields"][:3]] == [row["mean"] for row in lines[1]["fields"]]' \
  'it["fields"][1]["id"] == "p1.trail" and it["fields"][1]["mean"] != it["fields"][4]["mean"]' \
  '{card["id"] for card in it["cards"] if not card["appeared"]}.isdisjoint(
     row["id"] for row in lines[2]["cards"] if row["parent"] in ("troop", "building", "force"))'
