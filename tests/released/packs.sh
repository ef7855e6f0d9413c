#!/bin/sh
# Each release's packs and mods pass their tests, and its journals replay. A newer journal is refused, and left alone.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

for pack in "$root"/tests/released/*/packs/*; do
  run 0 test "$pack"
  for mod in "$pack"/mods/*.rules; do
    [ ! -f "$mod" ] || run 0 test "$pack" --with "$mod"
  done
done

for journal in "$root"/tests/released/*/journals/*.journal; do
  run 0 replay "$journal" --type ended
  has out "^Verified the start and $(($(grep -c '^[^|].* ; ' "$journal") - 1)) commands?\\."
done

for heading in 'cantrip journal' language; do
  sed "s/^$heading 1\$/$heading 1000/" "$root/tests/released/0.1.0/journals/stack.journal" >newer.journal
  cp newer.journal untouched
  for verb in replay debug 'play --resume'; do
    # shellcheck disable=SC2086 # One verb has a flag.
    run 1 $verb newer.journal
    has err 'newer.journal:[12]: this needs version 1000 of the .*upgrade it'
  done
  cmp newer.journal untouched
done
