#!/bin/sh
# Plays packs that have a map from scripts. The figures follow from skirmish.rules.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"
cat "$root/tests/cli/skirmish.rules" >skirmish.rules

play 'quit' skirmish.rules
has out '^ 35 \|  \.   \.   \.   \.  s2 \|$'
has out '^ 25 \|~~~~~~~~  \.   \.   \. \|$'
has out '^ 15 \| S2   \. '
has out '^ +5 +15 +25 +35 +45$'
has out 'S Scout \(at \(5,15\), life 2\)'
has out '2\) march Scout \(x,y\) +3\) lob \(x,y\) Scout'

# The second seat has the map turned, and its own scout in capitals.
play 'quit;n' skirmish.rules --bots lazy,human
has out '^ 25 \|  \.   \.   \. ~~~~~~~~\|$'
has out '^ 35 \| S2 '
has out '^ +45 +35 +25 +15 +5$'

play 'march;2 (5,25);march scout (6,6);1 (5,5);scout 5,5;march (5,;march (99999999999999999999,1);quit;n' skirmish.rules
has out '^ 15 \| S2   :   \. '
has out '^  5 \|  :   \. '
has out 'as in: march Scout \(15,15\)$'
has out '^Not there\. Scouts do not swim\.$'
has out 'the nearest is \(5,5\)'
has out '^end turn takes no point\.$'
has out '^That could be march'
[ "$(grep -c 'is not on offer' out)" = 2 ] || fail 'a bad point is taken'
lacks out 'turn 2'

play 'march scout 15, 15;lob (45,35) scout;3 (45, 35)' skirmish.rules --bots human,lazy
has out '^ 15 \|  \.  S2 '
has out 'p2 Scout life 2 -> 1'
has out '^Game over: p1 \(you\) won\.$'

# A glyph with no case, a glyph that is too wide, a share of health, and an area.
cat >odd.rules <<'END'
kind giant { field at: point seen by all @position; field life: int = 50 seen by all @health(90) }
giant rook @glyph("♜") {}
giant wide @glyph("塔") {}
giant cloud { const reach: point = (10, 0) @area }
extend player { zone others: giant seen by all }
on setup {
  create(rook, players[1].others).at = (25, 35)
  create(wide, players[0].others).at = (35, 25)
  create(cloud, players[1].others).at = (25, 5)
}
END
play 'quit' skirmish.rules --with odd.rules
has out "^ 35 .*♜'5 "
has out '^ 25 .* W5 '
has out '^  5 \|  \.   %%%c5%%%\.   \. \|$'

# With no terrain, the grid is the map. A body that the seat cannot see is not on it.
cat >bare.rules <<'END'
pack bare { players 1 }
kind stone { field at: point seen by all @position }
stone pebble {}
extend game { zone board: stone seen by all; zone buried: stone }
action lay(agent: player from players, at: point from grid((-1, -1), (1, 1), 1)) {
  do {
    create(pebble, game.board).at = at
    create(pebble, game.buried).at = at * -1
  }
}
END
play 'lay (-1,1);quit;n' bare.rules
has out '^ +1 \|  p   \.   \. \|$'
lacks out '^ +-1 \|.*p'

echo 'policy still {}' >still.rules
play 'knight (3500,14500);wait 5;deploy knight (3500,16500);deploy knight (3500,14500);quit;n' arena \
  --with still.rules --bots human,still --option shuffled=false
has out '^Not there\. '
has out '^ 14500 \|### +N9 '
has out 'p1: deploy Knight \(3500,14500\)'
