# Has the explorer find every planted bug on five seeds, and pass the shipped packs in a default run.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
tests/planted/find.py build/cantrip 5

# covers PACK SHARE: the run passes, and fires at least that share of the rules.
covers() {
  build/cantrip explore "$1" --json | python3 -c '
import json, sys
rules = json.load(sys.stdin)["rules"]
print(rules["fired"], "of", rules["total"], "rules fired")
sys.exit(rules["fired"] < float(sys.argv[1]) * rules["total"])' "$2"
}

covers duel 0.95
covers innovation 1
covers tower 0.95
covers arena 0.95
