#!/bin/sh
# The verb mutate, on packs whose survivors are known from how their tests were written.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cat "$root/tests/cli/mutate/gaps.rules" >gaps.rules
cat "$root/tests/cli/mutate/swarm.rules" >swarm.rules

# lists KEY EDIT...: that list of the report has just these edits, each written as LINE:OLD>NEW.
lists() {
  python3 -c '
import json, sys
found = sorted("%d:%s>%s" % (it["line"], it["old"], it["new"]) for it in json.load(open("out"))[sys.argv[1]])
assert found == sorted(sys.argv[2:]), found
' "$@"
}

# Makes each survivor's edit, and runs its test with and without that.
check_written_tests() {
  python3 -c '
import json, subprocess, sys
for it in json.load(open("out"))["survivors"]:
    lines = open(it["file"]).read().splitlines(True)
    before = "".join(lines[:it["line"] - 1]) + lines[it["line"] - 1][:it["column"] - 1]
    rest = "".join(lines)[len(before):]
    assert rest.startswith(it["old"]), it
    open("mutant.rules", "w").write(before + it["new"] + rest[len(it["old"]):])
    for words, failed in ([it["file"], "--with", it["test"]], 0), (["mutant.rules"], 0), (["mutant.rules", "--with", it["test"]], 1):
        result = subprocess.run([sys.argv[1], "test", "--json", *words], capture_output=True)
        assert json.loads(result.stdout)["failed"] == failed, (it, words, result)
' "$cantrip"
}

run 0 mutate gaps.rules --games 64 --jobs 1 --json
lists survivors \
  '15:create(penny, agent.purse)>' '15:agent>agent.foe' '15:purse>bank' \
  '30:3>2' '30:3>4' \
  '41:>>>=' '41:2>1' '41:2>3' \
  '52:agent>agent.foe' '52:purse>bank' '53:move(coin, agent.bank)>{}' '53:bank>purse' \
  '61:until turn_ended>' \
  '77:agent>agent.foe' '77:min>max' '77:agent>agent.foe' \
  '85:emit rang(2)>{}' '85:2>1' '85:2>3' \
  '112:agent>agent.foe' '112:pass_turn()>'
lists unshown '77:agent.spent = min(agent.spent, 1000000)>' '77:1000000>1000001' '77:1000000>999999' '91:0>1' '92:1>2'
holds 'it["mutants"] == it["killed"] + 21 + 5' 'it["score"] == it["killed"] * 1000 // (it["killed"] + 21) / 10' \
  '{one["tests_run"] for one in it["survivors"] if one["line"] == 30} == {1}' \
  '{one["tests_run"] for one in it["survivors"] if one["line"] == 85} == {0}' \
  'it["killed_by_explorer"] == 1'
check_written_tests
cmp gaps.rules "$root/tests/cli/mutate/gaps.rules"

# The smallest games, and what tells each apart.
cat survivors/gaps-53-* >written
has written '^  given \{ p[12] \{ purse \[penny\] \} \}$'
has written '^  expect p[12]\.bank == \[penny\]$'
cat survivors/gaps-61-* survivors/gaps-85-* >written
has written '^  expect not p[12] has blessed$'
has written '^  emitted 1 rang if event\.times == 2$'

cat survivors/gaps-112-* >written
has written '^  legal p1 answer (yes|no)$'
lacks written 'given \{( |$)'

# Threads change nothing. The same files are written again, and one that has been edited is left alone.
mv out expected
run 0 mutate gaps.rules --games 64 --jobs 3 --json
cmp out expected
cat survivors/*.test >kept.rules
edited=$(echo survivors/gaps-61-*)
echo '// Mine.' >>"$edited"
run 0 mutate gaps.rules --games 64 --rule blessed
has "$edited" Mine
has out '^  gaps\.rules:61:3: drop .until turn_ended.$'
has out '^    test: survivors/gaps-61-[0-9a-f]{6}-2\.test$'
has out '^2 mutants: 1 killed by tests, 0 by the explorer, 1 survived, and 0 showed in no game\.$'
has out '^Score: 50\.0% '
run 1 mutate gaps.rules --games 64 --rule blessed --require 51
has err 'below the 51%'

# With those tests nothing survives, and nothing is written.
run 0 mutate gaps.rules --with kept.rules --games 64 --require 100 --out none --json
lists survivors
[ -z "$(ls none)" ]

# A test that was kept and then weakened has taken the name, so the new one gets another.
grep -v expect "$edited" | sed 's/^}/  playable }/' >weak.rules
run 0 mutate gaps.rules --with weak.rules --games 64 --rule blessed --out again
run 0 test gaps.rules --with weak.rules --with again/gaps-61-*

# Code that nothing runs is told from mistakes that make no difference, and earns no score.
cat >unrun.rules <<'END'
query unrun(agent: player) = agent.spent + 7
action wait(agent: player from game.active) { do if game.turn < 0 { agent.life = agent.unrun } }
END
run 1 mutate gaps.rules --with unrun.rules --games 16 --rule unrun --require 1 --json
has err 'there is no score'
holds 'it["score"] is None'
lists unshown
lists unreached '1:agent>agent.foe' '1:+>-' '1:7>6' '1:7>8'
run 0 mutate gaps.rules --with unrun.rules --games 16 --rule unrun --rule heal
has out '^No test or game ran the code'
has out '^Score: 100\.0% '
has out '^That leaves out 4 mutants '

# A mod is mutated too, and what it replaces is not.
cat >mod.rules <<'END'
const sting = 4
replace mechanic blessed on player seen by all { stacks refresh }
replace action jab(agent: player from game.active) { do agent.foe.life -= sting }
END
run 0 mutate gaps.rules --with mod.rules --games 64 --file mod.rules --json
lists survivors '1:4>3' '1:4>5'
refused 'matches nothing' mutate gaps.rules --with mod.rules --file gaps --rule jab
refused 'matches nothing' mutate gaps.rules --with mod.rules --file gaps --rule blessed
refused 'matches nothing' mutate gaps.rules --rule is_hale
cp unrun.rules tests.rules
refused 'matches nothing' mutate gaps.rules --with tests.rules --rule wait
refused 'games' mutate gaps.rules --games 0

# A swarm that grows on every tick is cut short, and counts as noticed.
run 0 mutate swarm.rules --games 4 --json
holds '[one["old"] for one in it["survivors"] if one["line"] in (13, 16)] == ["lasts span"]'
check_written_tests

# Here the shrinker cannot always show the difference again, and so has no message of a failure to go by.
run 0 mutate "$root/examples/tricks" --rule give --games 8 --out tricks
has out '^Score: '

# Rules that already fail prove nothing.
echo 'test "wrong" { expect false }' >wrong.rules
run 1 mutate gaps.rules --with wrong.rules
has err '"wrong" fails'
lacks out .
echo 'invariant never_rich { all p in players: count(p.bank) == 0 }' >poor.rules
run 0 mutate gaps.rules --with poor.rules --games 64 --rule jab --json
has err 'the explorer finds a failure'
lists survivors '30:3>2' '30:3>4'
