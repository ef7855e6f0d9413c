#!/bin/sh
# `new` writes a game that works, under any folder's name, and harms nothing.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# named FOLDER ID NAME
named() {
  run 0 new "$1"
  command=$(sed -n 's/^  cantrip test //p' out)
  eval "run 0 test $command"
  has out '^5 passed, 0 failed$'
  lacks err .
  run 0 rules "./$1" --json
  holds "it['id'] == '$2'" "it['name'] == '$3'"
}

named frost frost Frost
named 'deep/er/My "Big" {game}!/' my_big_game 'My Big game'
named "l'épée 剣" l_épée_剣 'L épée 剣'
named 7-wonders my_7_wonders '7 wonders'
named if my_if If
named '???' my_game 'My game'
named card card Card
named duel duel Duel
cmp frost/cards.rules "$root/examples/starter/cards.rules"

mkdir here
echo mine >here/README.md
(cd here && "$cantrip" new . >../out)
has here/game.rules '^pack here \{'
has here/README.md '^mine$'

echo '// mine' >frost/cards.rules
rm frost/game.rules
refused "already holds 'cards.rules', so nothing was written" new frost
has frost/cards.rules '^// mine$'
[ ! -e frost/game.rules ] || fail "a file was written beside another game"
refused 'a file is in the way' new here/README.md
refused 'empty' new ''
refused DIR new
