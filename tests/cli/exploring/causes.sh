#!/bin/sh
# The explorer tells failures apart by their causes, and shows only the events that led to each.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cat >table.rules <<'END'
use turns, play
extend player { field mana: int = 3 seen by all; field noise: int seen by all }
event drained(agent: player)
card dull {}
on setup { for agent in players { create(definitions(card), agent.hand) }; start_turn(players[0]) }
on turn_started if turn > 4 { finish([]) }
END

# Two cards break one invariant. The first breaks it for a moment and mends it, among many events, before a rule that
# it sets off does the harm.
cat >mana.rules <<'END'
invariant solvent { all p in players: p.mana >= 0 }
card leech { on played { owner.mana = -5; owner.mana = 3; repeat 100 { owner.noise += 1 }; emit drained(owner) } }
rule sap { trigger drained; do { event.agent.mana = -1; repeat 100 { event.agent.noise += 1 } } }
card debt { on played { owner.mana = -2 } }
END
run 1 explore table.rules --with mana.rules --games 64 --json
holds 'sorted((f["property"], f["cause"], f["commands"]) for f in it["failures"]) ==
  [("solvent", "debt.played", ["p1 play debt#1"]), ("solvent", "game.sap", ["p1 play leech#1"])]'
run 1 explore table.rules --with mana.rules --games 64
has out 'The rule to blame is game\.sap\.$'
has out '^      drained agent=p1  \[leech\.played\]$'
has out '^      changed entity=p1 field=mana old=3 new=-1  \[game\.sap\]$'
has out '^    \(2[0-9][0-9] other events left out\)$'
lacks out 'field=noise|on_discard'

# The same for an invariant about events, whether it forbids an event or counts too many.
cat >events.rules <<'END'
invariant quiet { trigger changed(noise); expect event.new < 50 }
invariant once { trigger on_play_attempt; causes 0..1 drained }
card bell { on played { owner.noise = 60 } }
card gong { on played { owner.noise = 70 } }
card echo { on played { emit drained(owner); emit drained(owner) } }
card din { on played { repeat 3 { emit drained(owner) } } }
END
run 1 explore table.rules --with events.rules --games 128 --json
holds 'sorted((f["property"], f["cause"]) for f in it["failures"]) ==
  [("once", "din.played"), ("once", "echo.played"), ("quiet", "bell.played"), ("quiet", "gong.played")]'

# Three things spend a budget. The listeners in which it happens to run out are not to blame.
cat >budgets.rules <<'END'
action strain(agent: player) { do agent.noise += 1 }
rule heavy { trigger on_strain_attempt; do event.agent.mana = sum i in 1..2000: i }
card spin { on played { while true { strain(owner) } } }
card whirl { on played { while true { strain(owner.foe) } } }
action idle(agent: player from game.active) { do while agent.mana > 0 { } }
END
run 1 explore table.rules --with budgets.rules --games 12 --json
holds 'sorted((f["property"], f["cause"] or "", f["commands"][0].split()[1]) for f in it["failures"]) ==
  [("endless_chain", "", "idle"), ("endless_chain", "spin.played", "play"), ("endless_chain", "whirl.played", "play")]'

# A fault in a shared effect is one bug, whoever calls it. The excerpt has the change that the faulting line reads.
cat >shared.rules <<'END'
effect split(agent: player) { agent.noise += 1
  agent.mana = 0
  let share = 6 / agent.mana
  if share > 9 { finish([]) } }
card halve { on played { split(owner) } }
card third { on played { split(owner) } }
END
run 1 explore table.rules --with shared.rules --games 64
has out '^FAILED: 1 failure\.$'
has out 'field=mana old=3 new=0'

# One bug that eight cards show takes only five of the report's places.
{
  echo 'invariant solvent { all p in players: p.mana >= 0 }'
  echo 'effect tax(agent: player) { agent.mana -= 9 }'
  for name in a b c d e f g h; do echo "card tax_$name { on played { tax(owner) } }"; done
} >taxes.rules
run 1 explore table.rules --with taxes.rules --games 128 --json
holds 'len({f["cause"] for f in it["failures"]}) == len(it["failures"]) == 5' 'it["games"] == 128' \
  'it["failures"][-1]["other_games"] > 0'
