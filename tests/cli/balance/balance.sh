#!/bin/sh
# The verb balance, on games whose true values are known.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cat "$root/tests/cli/balance/market.rules" >market.rules
cat "$root/tests/cli/balance/hands.rules" >hands.rules
echo 'extend card gem { worth 15 }' >richer.rules
echo 'on setup { if random(1..100) == 1 { game.chance += 1000 } }' >jackpot.rules
python3 "$root/tests/cli/balance/intervals.py" "$cantrip"

card() { echo "next(card for card in it['cards'] if card['id'] == '$1')"; }
changes() { echo "[m['change'] for v in it['variants'][1:] for m in v['measures'] if m['id'] == '$1']"; }

# ---- Cards ----

# Each of 4,000 rounds offers one card, and a random bot buys half of them.
run 0 balance market.rules --games 1000 --json
holds 'sum(card["offered"] for card in it["cards"]) == 4000' \
  'abs(sum(card["picked"] for card in it["cards"]) - 2000) < 4 * 31.7' \
  "$(card unsold) == dict(id='unsold', move=None, offered=0, picked=0, trials=0, effect=0, interval=[-1, 1], moves=[])"
run 0 balance market.rules --games 3000
has out '^gem .* better picked$'
has out '^curse .* better left$'
has out '^blank .* 0\.0 +-0\.[0-9] to \+0\.[0-9]$'
has out '^Never offered: unsold\.$'
run 0 balance market.rules --games 5
has out '^Too little data in '
lacks out 'better (picked|left)$'

# All 200 cards are alike, so each is as good as the others. About ten intervals miss zero, but none gets a verdict.
python3 - >alike.rules <<'END'
names = [f"card_{number}" for number in range(200)]
print("use cards\npack alike { players 1 }\nextend game { zone hand: card seen by all }")
print("\n".join(f"card {name} {{}}" for name in names))
print(f"on setup {{ create([{', '.join(names)}], game.hand) }}")
print("""action play(agent: player from players, card: card from game.hand) {
  do { shuffle(game.hand); if card in take(game.hand, 100) { finish(agent) } else { finish([]) } }
}""")
END
run 0 balance alike.rules --games 60
has out 'may be chance$'
lacks out 'better (picked|left)$'

# Only an ace wins, and only winners get to wave the flag. A bot that passes the ace over must not play it next.
cat >late.rules <<'END'
use cards
pack late { players 1 }
card ace {}
card dud {}
card flag {}
card relic {}
extend game { field is_won: bool; zone hand: card seen by all; zone stand: card seen by all }
on setup { create([ace, dud], game.hand) }
action play(agent: player from players, card: card from game.hand) {
  do { if card is ace { game.is_won = true; create(flag, game.stand) }; destroy(card) }
}
action wave(agent: player from players, card: card from game.stand) { do destroy(card) }
action stop(agent: player from players) @pass {
  do {
    let _kept = ask agent #keep "Keep which?" always from [relic]
    if game.is_won { finish(agent) } else { finish([]) }
  }
}
policy greedy { prefer play; prefer wave }
END
for bot in eager reckless greedy; do
  run 0 balance late.rules --bots "$bot" --games 40 --json
  holds '[(card["id"], card["move"], card["trials"], card["effect"]) for card in it["cards"]] == [
    ("ace", "play", 40, 1), ("dud", "play", 40, 0), ("flag", "wave", 40, 0), ("relic", "answer keep", 0, 0)]'
done
has err '^280 games in '
run 0 balance late.rules --bots mcts:8 --games 5 --json
holds "$(card ace)['effect'] == 1"
run 0 balance late.rules --games 40
has out '^relic +40 +100\.0% +0 .* never a choice$'

# The seat on trial is the one that moves, and a position is read once.
echo 'game { active p2 }  p2 { hand [heads, tails] }' |
  "$cantrip" balance toss.rules --position /dev/stdin --bots eager --games 40 --json >out
holds '[card["effect"] for card in it["cards"]] == [1, -1, 0]'

# In real time, to leave a card is to wait.
cat >fuse.rules <<'END'
use cards
pack fuse { players 1; ticks 10 }
card water {}
extend game { field burnt: int; zone hand: card seen by all }
on setup { create(water, game.hand) }
on tick { game.burnt += 1; if game.burnt == 5 { finish([]) } }
action pour(agent: player from players, card: card from game.hand) { do finish(agent) }
END
run 0 balance fuse.rules --games 10 --json
holds "$(card water)['effect'] == 1"

# A seat that left the only way to end the game gives in at last.
echo 'policy idle { prefer call if event.card is heads }
replace rule judge { trigger on_call; if event.card is heads; do finish([event.agent]) }' >stall.rules
run 0 balance toss.rules --with stall.rules --games 5 --json
holds 'it["unfinished_trials"] == 0' "$(card heads)['trials'] == 5" "$(card heads)['effect'] == 0"

# ---- Games that go wrong ----

echo 'remove rule judge' >endless.rules
run 0 balance toss.rules --with endless.rules --games 10 --max-decisions 7
has out '^10 of 10 games were stopped'
has out '^No seat won in any trial'
run 0 balance toss.rules --against endless.rules --games 10 --max-decisions 50 --json
holds "$(changes unfinished) == [1]" "$(changes decisions) == [None]"
has err 'Too little data'

# The policy never calls tails, so only a trial meets this fault.
cat >fault.rules <<'END'
rule crash { trigger on_call priority 1; if event.card is tails; do fail("Dropped.") }
policy wise { prefer call if event.card is heads }
END
run 1 balance toss.rules --with fault.rules --games 10 --json
holds 'it["finished"] == 10' 'it["faulty_trials"] > 0' "$(card tails)['trials'] == 0"
has err 'a trial of (heads|tails) \(call\)'
has err 'Dropped\.'
run 1 balance toss.rules --against fault.rules --bots eager --games 20 --json
holds '0 < it["faults"] < 20' "$(changes 'p1 wins') == [0]"
has err '\(with fault\.rules\) failed'
seed=$(sed -n 's/.* --seed \([0-9]*\) .*/\1/p' err)
run 1 simulate toss.rules --with fault.rules --bots eager --seed "$seed" --trace

# ---- Sweeps ----

run 0 balance market.rules --sweep bonus=-2..2 --step 3 --games 50 --json
holds '[variant["value"] for variant in it["variants"][1:]] == [-2, 1, 2]' "$(changes game.chance) == [-2, 1, 2]"
printf 'suffix dozen = 12\nreplace const base = 2dozen\n' >dozens.rules
run 0 balance market.rules --with dozens.rules --sweep base=1dozen..3dozen --step 1dozen --games 50 --json
holds "$(changes game.chance) == [-12, 0, 12]"
run 0 balance market.rules --sweep gem.worth=-10..30 --step 20 --games 50 --json
holds "$(changes game.chance)[0] == -$(changes game.chance)[2] < 0" "$(changes game.chance)[1] == 0"

run 0 balance market.rules --sweep bonus=1..1 --games 50
has out '^1 .* \+1\.00 +all alike +up$'

refused "no option or constant 'bsae'; did you mean 'base'" balance market.rules --sweep bsae=1..2
refused "no definition 'gme'" balance market.rules --sweep gme.worth=1..2
refused "no field 'wroth'; did you mean 'worth'" balance market.rules --sweep gem.wroth=1..2
refused "'fair' is not one" balance toss.rules --sweep fair=0..1
refused 'NAME=A\.\.B' balance market.rules --sweep base=3
refused "not 'x'" balance market.rules --sweep base=1..x
refused 'lower end first' balance market.rules --sweep base=2..1
refused 'at most 101 values' balance market.rules --sweep base=0..101 --step 1
refused 'bonus' balance market.rules --sweep bonus=0..11
refused 'from 1 to 5000000,' balance market.rules --against richer.rules --games 5000001
refused 'one question at a time' balance market.rules --sweep base=1..2 --against richer.rules

# ---- Decks and bots ----

# Each shape beats one and loses to one, and the swap of seats cancels the first seat's luck exactly.
run 0 balance hands.rules --decks first,second --games 100 --json
holds '[(row["name"], row["score"]) for row in it["table"]] == [("rock", 0.5), ("paper", 0.5), ("scissors", 0.5)]' \
  '[foe["score"] > 0.5 for row in it["table"] for foe in row["against"]] == [False, True, True, False, False, True]'

# The third seat has neither deck, so its wins are not the first seat's.
cat >third.rules <<'END'
pack third { players 3 }
option first: int = 0
option second: int = 0
action end(agent: player from [players[0]]) { do finish(players[if first == 1 then 2 else 0]) }
END
run 0 balance third.rules --decks first,second --deck 1 --deck 2 --games 5 --json
holds '[row["score"] for row in it["table"]] == [0.25, 0.75]'

# From the first seat, the wise win and the foolish lose.
echo 'policy wise { prefer call if event.card is heads }  policy fool { prefer call if event.card is tails }' >bots.rules
run 0 balance toss.rules --with bots.rules --versus fool,wise --games 40
has out '^fool against wise +0\.0% .* weaker$'
run 0 balance late.rules --versus random,greedy --games 200 --json
holds 'it["variants"][1]["measures"][0]["mean"] == 1' "$(changes 'p1 wins')[0] > 0"
refused "no bot 'wize'" balance toss.rules --versus eager,wize
refused 'given twice' balance toss.rules --versus eager,eager
refused 'from 2 to 16 bots' balance toss.rules --versus a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q
refused "no option 'secnod'" balance hands.rules --decks first,secnod
refused 'two options' balance hands.rules --decks first

# ---- Files ----

run 0 balance hands.rules --decks first,second --deck '@SUM(1,"2")=rock' --deck '<img src=x>&=paper' --games 3 \
  --csv games.csv --html report.html
python3 - <<'END'
import csv, html.parser
rows = list(csv.DictReader(open("games.csv", newline="", encoding="utf-8")))
assert [row["game"] for row in rows] == ["1", "2", "3"] * 2
assert rows[0]["variant"] == 'p1 @SUM(1,"2"), p2 <img src=x>&' and rows[0]["seed"] == rows[3]["seed"] == "seed 0"
assert all(row["p1 wins"] == "1" and row["ending"] == "finished" for row in rows[3:])

tags, texts = set(), []
page = html.parser.HTMLParser()
page.handle_starttag = lambda tag, attributes: tags.update([tag], dict(attributes))
page.handle_data = texts.append
page.feed(open("report.html", encoding="utf-8").read())
assert "<img src=x>&" in texts and "svg" in tags and not tags & {"img", "script", "src", "href"}, tags
END
run 0 balance market.rules --sweep base=1..2 --games 3 --csv games.csv --html report.html
has games.csv '^"with base=2",3,'
has report.html '<polyline'
refused 'no such file' balance market.rules --csv nowhere/games.csv
lacks err 'games in'
refused 'was left alone' balance market.rules --csv report.html
refused 'was left alone' balance market.rules --html games.csv

# ---- Neither threads nor the engine change a result ----

run 0 balance duel --games 20 --jobs 1 --engine vm --json --csv one.csv
mv out expected
run 0 balance duel --games 20 --jobs 5 --json --csv five.csv
cmp out expected
cmp one.csv five.csv
for pack in tower arena innovation "$root/examples/deckbuilder"; do
  run 0 balance "$pack" --games 1 --json
  holds 'it["finished"] == 1' 'it["trials"] > 5'
done
