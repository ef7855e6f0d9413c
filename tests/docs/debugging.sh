#!/bin/sh
# Runs the commands of doc/debugging.md, which must print what the page shows.
set -eu

source=$(cd "${srcdir:-.}" && pwd)
PATH=$PWD:$PATH
work=$(mktemp -d)
trap 'cd / && rm -rf "$work"' EXIT
cd "$work"

extract() {
  awk -v tag="$1" -f "$source/tests/docs/extract.awk" "$source/doc/debugging.md"
}

# The lines of the shipped rules move with every edit to them.
without_lines() {
  sed -E 's#((duel|std)/[a-z]+\.rules):[0-9]+#\1#'
}

extract 'rules brace.rules' >brace.rules
extract 'position corner.position' >corner.position
extract 'text moves' >moves
extract console >page
sed -n 's/^(debug) //p' page >typed
sed -n 's/^\$ //p' page >commands
test "$(wc -l <commands)" -gt 5

while IFS= read -r command; do
  printf '$ %s\n' "$command"
  sh -c "$command" <typed 2>&1
done <commands >printed
without_lines <page >expected
without_lines <printed | diff expected -
