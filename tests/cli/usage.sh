#!/bin/sh
# The help, and what a wrong call is told.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

run 0 --version
has out '^cantrip [0-9]+\.[0-9]+\.[0-9]+$'
run 0 --help
mv out help
has help 'shipped pack: .*duel'
for verb in check rules test play simulate replay; do
  has help "^  $verb "
  run 0 "$verb" --help
  has out "^Usage: cantrip $verb "
done
run 0 help simulate
has out '^  --games N '

refused '^Usage: cantrip '
refused "no verb 'simulat'; did you mean 'simulate'" simulat duel
refused "no flag '--game'; did you mean '--games'" simulate duel --game 1
refused "no flag '-games'; did you mean '--games'" simulate duel -games 1
refused "'dule'; did you mean 'duel'" check dule
refused 'the shipped packs: .*duel' check something_else
refused "'forcd'; did you mean 'forced'" check duel --with forcd
refused "no bot 'eagre'; did you mean 'eager'" simulate duel --bots eagre
refused "no option 'fairr'; did you mean 'fair'" simulate toss.rules --option fairr=true
refused 'check needs a PACK' check
refused "both 'duel' and 'forced'" check duel forced
refused '--json takes no value' check duel --json=yes
refused '--with needs a value' check duel --with
refused '--seed needs a value' simulate duel --seed --json
refused 'NAME=VALUE' simulate toss.rules --option fair
refused 'more bots than the 2 seats' simulate duel --bots random,random,random
refused 'player' simulate duel --players 3
refused 'not both' rules duel --json --dot
refused '--json does not go with --trace' simulate duel --json --trace
for number in 0 -1 1.5 ten 99999999999999999999; do
  refused "--games takes a whole number from 1 .*, not '$number'" simulate duel --games "$number"
done

# What the user typed comes back as text, never as a command to the terminal.
escape=$(printf '\033')
refused "'\?\[31m'" check "${escape}[31m"

unset NO_COLOR
run 0 test duel
lacks out "$escape"
on_terminal test duel
has out "$escape"
export NO_COLOR=1
on_terminal test duel
has out ' passed, 0 failed'
lacks out "$escape"

if [ -w /dev/full ]; then
  "$cantrip" rules duel >/dev/full 2>err && fail "a full disk went unnoticed"
  has err 'cannot write to standard output'
fi
