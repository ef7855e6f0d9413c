#!/bin/sh
# The verb test.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

run 0 test toss.rules
has err 'toss.rules has no tests'
has out '^0 passed, 0 failed$'

cat >tests.rules <<'END'
test "heads wins" {
  p1 call heads
  expect game.over
}
test "tails leaves the game open" {
  p1 call tails
  expect not game.over
}
END
run 1 test toss.rules --with tests.rules
has out '^ok +heads wins$'
has out '^FAIL +tails leaves the game open$'
has out ' tests\.rules:7:'
lacks out on_call
[ "$(tail -n 1 out)" = '1 passed, 1 failed' ] || fail "the closing line is wrong"

run 1 test toss.rules --with tests.rules --trace
has out 'on_call agent=p1 card=tails#1'
lacks out 'on_call agent=p1 card=heads#1'

run 1 test toss.rules --with tests.rules --json --trace
holds 'len(lines) == 1' '(it["passed"], it["failed"]) == (1, 1)' \
  'it["failures"][0]["name"] == "tails leaves the game open"'

run 0 test toss.rules --with tests.rules --only 'ds win'
has out '^1 passed, 0 failed$'
refused "no test of toss.rules has 'edge' in its name" test toss.rules --with tests.rules --only edge
