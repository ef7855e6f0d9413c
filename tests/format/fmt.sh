#!/bin/sh
# The verb fmt.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

printf 'use cards\ncard a{cost 1}' >messy
printf 'use cards\ncard a { cost 1 }\n' >tidy

echo "== what is shipped or generated is formatted"
run 0 fmt --check "$root/rules" "$root/examples" "$root/src/import/overlay"
run 0 new fresh
run 0 import gamedata "$root/tests/cli/gamedata-sample.json" --out imported
mkdir sheet
awk -v tag=rules -v pad=0 -f "$root/tests/docs/extract.awk" "$root/doc/sheets.md" >sheet/game.rules
awk -v tag=csv -v pad=0 -f "$root/tests/docs/extract.awk" "$root/doc/sheets.md" >cards.csv
run 0 import sheet cards.csv --pack sheet --kind card --out sheet/cards.rules
run 0 simulate duel --games 1 --record games
printf 'goto command 9\nsave test found.rules\n' | "$cantrip" debug games/* >out
run 0 fmt --check fresh imported sheet/cards.rules found.rules

echo "== a folder, with its mods"
mkdir -p game/mods/hard game/.hidden
for file in a.rules mods/hard/b.rules .hidden/c.rules notes.txt; do cp messy "game/$file"; done
cp tidy game/tidy.rules
ln game/tidy.rules same
run 1 fmt --check game
printf 'game/a.rules:2: not formatted\ngame/mods/hard/b.rules:2: not formatted\n' | cmp - out
cmp messy game/a.rules
run 0 fmt game/
printf 'Formatted game/a.rules\nFormatted game/mods/hard/b.rules\n' | cmp - out
cmp tidy game/a.rules
cmp tidy game/mods/hard/b.rules
cmp messy game/.hidden/c.rules
cmp messy game/notes.txt
[ "$(find game/tidy.rules -links 2)" ] || fail "a formatted file was written again"
[ -z "$(find game -name '.cantrip*')" ] || fail "a draft was left behind"
run 0 fmt --check game
lacks out .

echo "== a syntax error stops only its own file"
printf 'card  a { cost = 1 }' | tee broken >broken.rules
cp messy next.rules
run 1 fmt broken.rules next.rules
has err "^broken.rules:1:16: error: write 'cost 3'"
cmp broken broken.rules
cmp tidy next.rules

echo "== modes and links"
for mode in 600 664 755; do
  cp messy "$mode.rules"
  chmod "$mode" "$mode.rules"
  ln -s "$mode.rules" "link$mode.rules"
  (umask 077 && run 0 fmt "link$mode.rules")
  cmp tidy "$mode.rules"
  [ -L "link$mode.rules" ] || fail "the link was replaced"
  [ "$(find "$mode.rules" -perm "$mode")" ] || fail "the mode $mode was lost"
done
cp messy locked.rules
chmod 444 locked.rules
if [ ! -w locked.rules ]; then
  refused 'permission denied' fmt locked.rules
  cmp messy locked.rules
fi

echo "== a write that fails loses nothing"
cp messy full.rules
message=$(ulimit -f 0 && "$cantrip" fmt full.rules 2>&1) && fail "it wrote past the limit"
[ "$message" = "cantrip: cannot write 'full.rules': file too large" ] || fail "it said: $message"
cmp messy full.rules

echo "== standard input"
"$cantrip" fmt - <messy | cmp - tidy
"$cantrip" fmt --check - <tidy >out
lacks out .
"$cantrip" fmt --check - <messy >out && fail "it passed a messy text"
has out '^<stdin>:2: not formatted$'
"$cantrip" fmt - <broken >out 2>err && fail "it passed a broken text"
lacks out .
has err '^<stdin>:1:16: error'
printf '\357\273\277use cards\r\n' >windows
printf '\357\273\277use\tcards \r\n\r\n' | "$cantrip" fmt - | cmp - windows

echo "== wrong calls"
mkdir empty
mkfifo pipe.rules
refused 'needs a PATH' fmt
refused "cannot read 'missing.rules': no such file" fmt missing.rules
refused 'holds no .rules files' fmt empty
refused 'not an ordinary file' fmt pipe.rules
refused "takes '-' by itself" fmt - tidy
