#!/bin/sh
# Taking moves back in the terminal, and reading the journals that this leaves.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cp "$root/tests/unit/history/table.rules" .
echo 'game { active p1 }; p1 { hand [pebble, garnet, pebble]; deck [pebble * 2] }; p2 { hand [pebble * 3] }' >start
echo 'policy idle { prefer end_turn; prefer answer }' >>table.rules

# commands FILE: puts a journal's commands on one line of `out`.
commands() {
  sed -n '/^|/!s/ ; .*//p' "$1" | sed 's/ (needs[^)]*)//' | tr '\n' , >out
}

play 'undo;rest;rest;undo;trade;garnet;undo;garnet;back out;quit;' table.rules --position start --bots human,idle --save one
has out 'You cannot go back: there is nothing to take back\.'
has out '^(p1> )?Taken back\.$'
lacks out 'Against people'
commands one
has out '^start,p1 rest,p1 rest,undo 1 by p1,p1 trade,p1 answer garnet#1,undo 1 by p1,p1 answer garnet#1,undo 2 by p1,$'

# Against a bot, a draw and the bot's turn go back too, even in a game that has been resumed.
play 'dig;end turn;quit;' --resume one --bots human,idle
play 'undo;undo;quit;' --resume one --bots human,idle
has out 'Against people you could not'
commands one
has out ',p1 dig,p1 end_turn,p2 end_turn,undo 2,undo 1,$'
printf 'goto end\nprint [p1.mana, count(p1.hand), game.turn]\n' | "$cantrip" debug one >out
has out '\[6, ?3, ?1\]'

run 0 replay one
has out '^undo 2 by p1$'
has out 'taken-back agent=p1'
run 0 replay one --seat 2
has out '^undo$'
lacks out 'undo [0-9]'

awk -v tag=journal -f "$root/tests/docs/extract.awk" "$root/doc/undo.md" >manual.journal
run 0 replay manual.journal
has out 'field=score old=0 new=2'

# Among people the rules for a seat hold. A turn that has been ended can be taken back until the keyboard is passed.
play ';dig;undo;end turn;undo;march;end turn;;;quit;' table.rules --position start --bots human,human --save two
has out 'You cannot go back: something hidden or random'
has out 'p1 takes a move back'
commands two
has out '^start,p1 dig,p1 end_turn,undo 1 by p1,p1 march,p1 end_turn,$'

# A pack's own move keeps its name.
echo 'action undo(agent: player from game.active) seen by all { do agent.points = 0 }' >>table.rules
play 'march;undo;back out;quit;' table.rules --position start --bots human,idle --save three
commands three
has out '^start,p1 march,p1 undo,undo 1 by p1,$'
run 0 replay three
