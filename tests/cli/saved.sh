#!/bin/sh
# Rules, positions and journals as people save them: each gives the clean file's result, or a message with the cause.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cat >clean.rules <<'END'
use play, turns // Ünïcode: 注釈
extend player { field здоровье: int = 5 seen by all }
card épée {
  name "Épée"
  on played { owner.foe.здоровье -= 5 }
}
card 盾 {
  name "Щит"
  rule garde { trigger on_play_attempt in hand; if event.card == self; veto "« {self} » ne se joue pas." }
}
on changed(здоровье) { finish(players - event.entity) }
END
printf 'p1 {\n  hand [épée, 盾]\n}\n' >clean.position

# resave WAY FILE: prints the file as saved in that way.
resave() {
  python3 -c '
import re, sys
text = open(sys.argv[2], encoding="utf-8").read()
sys.stdout.buffer.write({
    "bom": text.encode("utf-8-sig"),
    "crlf": text.replace("\n", "\r\n").encode(),
    "cr": text.replace("\n", "\r").encode(),
    "tabs": re.sub("(?m)^(\\|?)  ", "\\1\t", text).replace(" ; ", "\t;\t").encode(),
    "unended": text[:-1].encode(),
    "trailing": (text.replace("\n", " \n") + "\n\n").encode(),
    "notepad": text[:-1].replace("\n", "\r\n").encode("utf-8-sig"),
    "utf16": text.encode("utf-16"),
    "utf16be": text.encode("utf-16-be"),
    "latin1": text.encode("latin-1", "replace"),
}[sys.argv[1]])' "$@"
}

# ---- The same result ----

run 0 simulate clean.rules --position clean.position --bots reckless --games 1 --trace --record games
has out 'changed entity=p2 field=здоровье old=5 new=0'
has out 'p1 won'
mv out played
mv games/*.journal clean.journal
run 0 replay clean.journal
has out 'p1 play épée#1'
mv out replayed

for way in bom crlf cr tabs unended trailing notepad; do
  folder="my $way jeu été"
  mkdir "$folder"
  for sort in rules position journal; do
    resave "$way" "clean.$sort" >"$folder/a b.$sort"
  done
  run 0 simulate "$folder" --position "$folder/a b.position" --bots reckless --games 1 --trace --record "$folder"
  cmp out played
  run 0 replay "$folder/a b.journal"
  cmp out replayed
  run 0 replay "$folder"/seed*.journal
  cmp out replayed
done

# A name is typed in any case, and is found in the pack's texts.
play 'ÉPÉE;' clean.rules --position clean.position
has out 'play Щит is blocked by Щит: « Щит » ne se joue pas\.'
has out 'p1 \(you\) won'

mkdir pack pack/.history pack/__MACOSX
cp clean.rules pack/x.rules
for junk in x.rules~ '#x.rules#' .x.rules.swp ._x.rules x.rules.bak x.rules.orig x.rules.tmp x.rules.~1~ ~x.rules \
  '.~lock.x.rules#' .history/x.rules __MACOSX/._x.rules .DS_Store Thumbs.db; do
  echo 'not rules' >"pack/$junk"
done
ln -s nobody@nowhere.1234 'pack/.#x.rules'
run 0 check pack
lacks err .

# ---- A message with the cause ----

for way in utf16 utf16be; do
  for sort in rules position journal; do
    resave "$way" "clean.$sort" >"wide.$sort"
  done
  run 1 check wide.rules
  has err 'UTF-16; save it as UTF-8'
  run 1 simulate clean.rules --position wide.position
  has err 'UTF-16; save it as UTF-8'
  refused 'UTF-16; save it as UTF-8' replay wide.journal
done
resave latin1 clean.rules >latin.rules
run 1 check latin.rules
has err 'latin.rules:1:.*not UTF-8; save the file as UTF-8'

# edited SORT EDIT PATTERN
edited() {
  sed "$2" "clean.$1" >"edited.$1"
  case $1 in
  rules) set -- "$3" check edited.rules ;;
  position) set -- "$3" simulate clean.rules --position edited.position ;;
  journal) set -- "$3" replay edited.journal ;;
  esac
  pattern=$1
  shift
  if "$cantrip" "$@" >out 2>err; then
    fail "cantrip $* should fail with: $pattern"
  fi
  has err "$pattern"
}

edited rules 's/"Épée"/“Épée”/' ':4:8: .*curly quote'
edited rules 's/"Épée"/"Épée”/' ':4:8: .*curly quote'
edited rules '6d' ":3:11: .*'\\{' is never closed"
edited rules 's/^use/Use/' ":1:1: .*'use'\\? Letter case matters"
edited rules 's/^extend/Extend/' ":2:1: .*'extend'\\? Letter case matters"
edited rules 's/seen by/Seen by/' ":2:.*'seen'\\? Letter case matters"
edited rules 's/on played/ON played/' ":5:3: .*'on'\\? Letter case matters"
edited rules 's/owner/Owner/' ":5:15: .*'owner'\\? Letter case matters"
edited rules 's/\.foe/.Foe/' ":5:21: .*'foe'\\? Letter case matters"
edited rules 's/use play/use Play/' ":1:5: .*Letter case matters"
edited position 's/épée/“épée”/' ':2:9: .*curly quote'
edited position '3d' ":1:4: .*'\\{' is never closed"
edited position 's/p1/P1/' "'p1'\\? Letter case matters"
edited position 's/hand/Hand/' "'hand'\\? Letter case matters"
edited position '3a\
game { active P2 }' "'P2'. Letter case matters"
for heading in 's/^cantrip journal/Cantrip Journal/' 's/^language/LANGUAGE/' 's/^file/File/' 's/^players/Players/' \
  's/^seed/Seed/' 's/^start/Start/' 's/; ok/; OK/'; do
  edited journal "$heading" 'in lower case$'
done
edited journal 's/^p1 play é/P1 play é/' 'Letter case matters'
edited journal 's/^p1 play é/p1 Play é/' 'Letter case matters'
edited journal 's/^\(p1 play ép\)ée/\1éE/' 'letter case matters'

echo 'not rules' >pack/more.rules.txt
run 0 check pack
has err "more.rules.txt' is not read"
cp clean.rules pack/LOUD.RULES
refused "LOUD.RULES' must end in '.rules' to be read. Letter case matters" check pack
refused "'check'\\? Letter case matters" Check pack
