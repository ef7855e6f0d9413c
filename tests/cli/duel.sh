#!/bin/sh
# The duel as a whole: its balance, its trace, and that its tests need each rule of each dud.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# Two separate models of the game give these figures, to the nearest percent. The margin is that rounding, and four
# standard errors.
run 0 simulate duel --games 4000 --check --json
holds 'it["finished"] == 4000' \
  'abs(it["wins"][0] / 4000 - 0.52) < 0.005 + 4 * (0.52 * 0.48 / 4000) ** 0.5' \
  '{row["unit"]: row["median"] for row in it["lengths"]}["turn"] == 21' \
  'all(abs({card["id"]: card["appeared"] for card in it["cards"]}[dud] / 4000 - share)
       < 0.005 + 4 * (share * (1 - share) / 4000) ** 0.5
       for dud, share in dict(wince=1, retch=0.96, stagger=0.99, tremor=0.88, blackout=0.61).items())'
run 0 simulate duel --with forced --games 300 --bots reckless,random --check --json
holds 'it["finished"] == 300'

run 0 simulate duel --position "$root/rules/duel/opening.position" --bots reckless --trace
has out 'condition_gained agent=p2 condition=trembling +\[player\.'
has out 'moved entity=tremor#[0-9]+ .*to=p2\.hand +\[tremor\.inject\]'
has out '^p2 play thrust#1 +-- cancelled: tremor\.block'
has out 'on_play_cancelled agent=p2 card=thrust#1 +\[tremor\.block'
has out 'on_exhaust card=tremor#[0-9]+ +\[dud\.spend\]'

# Each fighter's deck of 18 is created in one run of events.
run 0 simulate duel --trace --max-decisions 0
has out '^ +\.\.\. and 17 more created$'
has out '^Stopped after 0 decisions\.$'

for rule in wince.inject retch.inject retch.block stagger.inject stagger.block tremor.inject tremor.block \
  blackout.inject blackout.block dud.spend; do
  echo "remove rule $rule" >without.rules
  run 1 test duel --with without.rules --json
  holds 'it["failed"] > 0'
done
