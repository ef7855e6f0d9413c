#!/bin/sh
# The manual has every verb, flag and shipped pack that the program's help lists.
set -eu

doc=${srcdir:-.}/doc
status=0

# Takes some pages, and a word that one of them must have as code.
mentions() {
  for page in $1; do
    grep -Eq -e "\`([^\`]*[[ ])?$2([^a-z-][^\`]*)?\`" "$doc/$page.md" && return
  done
  echo "doc/$1.md does not have $2"
  status=1
}

page_of() {
  case $1 in
    fmt) echo formatting ;;
    play) echo playing ;;
    why | debug | impact) echo debugging ;;
    balance) echo balance ;;
    explore) echo explore ;;
    mutate) echo mutate ;;
    import) echo 'import sheets' ;;
    compile) echo native ;;
    serve | backup) echo server ;;
    lsp) echo editors ;;
    *) echo cli ;;
  esac
}

verbs=$(./cantrip --help | awk '/^  [a-z]/ { print $1 }')
packs=$(./cantrip --help | sed -n 's/.*a shipped pack: //p' | tr -d ,.)
test -n "$verbs"
test -n "$packs"

for word in $verbs $packs; do
  mentions cli "$word"
done
for verb in $verbs; do
  for flag in $(./cantrip "$verb" --help | awk '/^  --/ { print $1 }'); do
    mentions "$(page_of "$verb")" "$flag"
  done
done
exit $status
