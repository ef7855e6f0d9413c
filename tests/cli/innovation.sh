#!/bin/sh
# Innovation as a whole: random games keep the invariants, each card has a test, and a seat learns only what it should.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

for players in 2 3 4; do
  run 0 simulate innovation --games 40 --seed 1 --players "$players" --check --json
  holds 'it["finished"] == 40'
done

sed -n 's/^card \([a-z_]*\) {$/\1/p' "$root"/rules/innovation/age*.rules >cards
[ "$(wc -l <cards)" -eq 105 ] || fail "there should be 105 cards"
while read -r card; do
  grep -Eq "^  p[1-4] dogma $card\$" "$root"/rules/innovation/tests/*.rules || fail "no test runs $card"
done <cards

# play NAME INPUT: p1 plays from the position in the file NAME, and the game is kept. A semicolon ends a line of INPUT.
play() {
  printf '%s' "$2" | tr ';' '\n' >input
  "$cantrip" play innovation --position "$1" --seed 1 --save "$1.journal" <input >screen || fail "cannot play $1"
  tr -s ' \n' ' ' <screen >out
}

# ---- An opponent's hand and score pile show their ages, and Rocketry picks by those alone ----

cat >blind <<'END'
p1 { board[blue] [rocketry]; hand [sailing] }
p2 { hand [calendar, mapmaking]; score [optics, paper, coal] }
END
play blind 'dogma rocketry;1;'
has out 'Sailing'
has out 'hand 2: <age 2> x2 score 3: <age 3> x2, <age 5>'
has out 'Return which card\? 1\) a card \(age 3\) in p2 score 2\) a card \(age 5\) in p2 score p1>'
lacks out 'Calendar|Mapmaking|Optics|Paper|Coal'
run 0 replay blind.journal --seat 1
has out 'moved entity=\?age=3 from=p2\.score to=.*supply\[3\]'
lacks out 'calendar|mapmaking|optics|paper|coal'
# Its owner sees which card went: the one that had been there longest.
run 0 replay blind.journal --seat 2
has out 'moved entity=optics@[0-9]+ from=p2\.score'

# ---- A splay shows a pile's size and some icons, but no covered card. An unsplayed pile shows only its top ----

cat >piles <<'END'
p2 { board[blue] [writing, tools, pottery]; splay[blue] left; board[red] [archery, oars] }
END
play piles ''
has out 'Writing [^.]*pile 3, beneath castle 1, beneath leaf 1 Draw'
has out 'Archery [^.]*\] Demand'
lacks out 'Tools|Pottery|Oars'

# ---- A card that leaves the top of a board is public. One that passes between hidden places is not ----

cat >third <<'END'
game { supply[1] [pottery] }
p1 { board[red] [archery]; board[purple] [monotheism] }
p2 { board[green] [sailing]; hand [paper] }
p3 { board[red] [metalworking]; board[purple] [mysticism] }
END
play third 'dogma archery;dogma monotheism;'
run 0 replay third.journal --seat 3
has out 'moved entity=\?age=3 from=p2\.hand to=p1\.hand'
has out 'moved entity=sailing@[0-9]+ from=p2\.board\[green\] to=p1\.score'
lacks out 'paper'

# ---- Covered cards stay hidden while Publications reorders them, and while Fission removes them ----

echo 'p1 { board[blue] [publications]; board[red] [archery, oars, optics, coal] }' >restack
play restack 'dogma publications;red;coal;archery;oars;'
run 0 replay restack.journal --seat 2
has out 'moved entity=coal@'
lacks out 'oars|optics'

cat >blast <<'END'
game { supply[10] [robotics] }
p1 { board[red] [fission, oars, optics] }
p2 {}
END
play blast 'dogma fission;'
run 0 replay blast.journal --seat 2
has out 'moved entity=fission@[0-9]+ .*removed'
lacks out 'oars|optics'
