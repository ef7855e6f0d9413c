#!/bin/sh
# Explores each shipped pack and example briefly, and finds some of the planted bugs. .ci/planted.sh does them all.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# passes PACK GAMES SHARE: no property fails, and at least that share of the rules fires.
passes() {
  run 0 explore "$1" --games "$2" --seed 1 --json
  holds 'it["failures"] == []' 'all(warning["property"] == "tie" for warning in it["warnings"])' \
    "it['games'] == $2" "it['rules']['fired'] >= $3 * it['rules']['total']" \
    'all(variation["valid"] > variation["tried"] / 2 for variation in it["variations"])'
}

passes duel 500 0.95
passes tower 250 0.95
passes innovation 500 0.95
passes arena 100 0.8
passes "$root/tests/unit/packs/memory.rules" 500 1
passes "$root/tests/unit/packs/tangle.rules" 300 1
run 0 explore "$root/tests/packs/fighters" --games 100 --skip cage --json
holds 'it["failures"] == []'
passes "$root/tests/packs/medley" 60 0.9
passes "$root/tests/packs/wide_sets" 100 0.6
run 0 simulate "$root/tests/packs/wide_sets" --bots mcts:50 --check --games 2 --json
holds 'it["finished"] == 2'
passes "$root/tests/packs/stored_lists" 100 1
passes "$root/tests/packs/streams" 100 0.6
holds 'it["warnings"] == []'
# The safe move wins 60% of games and the gamble 10%, which a search that knew the stream would not find.
run 0 simulate "$root/tests/packs/streams" --bots mcts:100 --games 100 --json
holds 'it["wins"][0] > 40'
for folder in "$root"/examples/*/; do
  passes "$folder" 64 0.9
done
passes "$root/examples/creatures" 300 0.96
holds 'it["warnings"] == []'

python3 "$root/tests/planted/find.py" "$cantrip" 1 duel/three_card_chain duel/deadlocked_turn duel/paid_cancellation \
  duel/telling_draw duel/telling_veto duel/telling_twin duel/card_in_no_deck duel/tied_rules duel/peeking_policy \
  duel/two_rare_cards innovation/duplicated_card tower/foreseeing_policy tower/lingering_aura
