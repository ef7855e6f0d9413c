#!/bin/sh
# Names that differ only in Unicode form.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

composed=$(printf 'caf\303\251')
decomposed=$(printf 'cafe\314\201')
form='but differs in Unicode form: it has'

# pack LINE...: writes a mod for toss.rules.
pack() {
  printf '%s\n' "$@" >a.rules
}

# A use, after the declaration or before it, has one error and no warning.
pack "card $composed {}" "query pick(): definition of card = $decomposed"
for verb in check test simulate; do
  run 1 "$verb" toss.rules --with a.rules
  has err "^a.rules:2:36: error: .* looks the same as the name at a.rules:1:6, $form U.0065 U.0301 where that has U.00E9\$"
  lacks err warning:
done
pack "query pick(): definition of card = $composed" "card $decomposed {}"
run 1 check toss.rules --with a.rules --json
holds 'len(it["errors"]) == 1' 'it["warnings"] == []' \
  'it["errors"][0]["message"].endswith("U+00E9 where that has U+0065 U+0301")'

# Two declarations still load, as two cards.
pack "card $composed {}" "card $decomposed {}"
for verb in check test; do
  run 0 "$verb" toss.rules --with a.rules
  has err "^a.rules:2:6: warning: '$decomposed' looks the same as the name at a.rules:1:6, $form"
done

# A test's command is read only when the test is checked or run.
pack "card $composed {}" 'test "t" {' "  p1 call $decomposed#1" '}'
run 1 check toss.rules --with a.rules
has err "^a.rules:3:11: error: .*$form"
run 1 test toss.rules --with a.rules
has out "^ +'$decomposed' looks the same as the name at a.rules:1:6, $form"

# A Hangul syllable and its letters; two accents in either order; and two Greek letters that are the same.
pack "$(printf 'card \355\225\234 {}\ncard \341\204\222\341\205\241\341\206\253 {}')" \
  "$(printf 'card q\314\207\314\243 {}\ncard q\314\243\314\207 {}')" \
  "$(printf 'card \316\254x {}\ncard \341\275\261x {}')"
run 0 check toss.rules --with a.rules
has err ':2:6: warning: .* U.1112 U.1161 U.11AB where that has U.D55C$'
has err ':4:6: warning: .* U.0323 U.0307 where that has U.0307 U.0323$'
has err ':6:6: warning: .* U.1F71 where that has U.03AC$'

# One form throughout is fine, whatever comments and texts have. So is a name that really differs.
pack "card $decomposed { name \"$composed\" } // $composed" "card cafe {}" "$(printf 'card caf\303\250 {}')"
run 0 check toss.rules --with a.rules
has out '0 errors, 0 warnings'
