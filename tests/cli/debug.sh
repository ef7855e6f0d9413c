#!/bin/sh
# The verb debug, from scripts and on a terminal.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

run 0 simulate duel --position "$root/rules/duel/opening.position" --bots reckless --seed 1 --games 1 --record games
mv games/* duel.journal
cp duel.journal untouched

# session STATUS [--json] REQUEST...
session() {
  wanted=$1
  flag=--
  shift
  if [ "$1" = --json ]; then
    flag=$1
    shift
  fi
  status=0
  printf '%s\n' "$@" | "$cantrip" debug duel.journal "$flag" >out 2>err || status=$?
  [ "$status" -eq "$wanted" ] || fail "the exit status is $status, not $wanted: $(cat err)"
}

session 0 --json 'break on moved(tremor) if event.to is hand' c 'p p2.hand' b 'p p2.hand' '# a comment' '' queue \
  'break tremor.block' 'watch p2.time' n c c r r r
holds 'len(lines) == 14' \
  '(lines[1]["breakpoint"], lines[1]["event"]["rule"]) == (1, "tremor.inject")' \
  '(lines[2]["value"], lines[4]["value"]) == (["thrust#1", "tremor#3"], ["thrust#1"])' \
  '[frame.get("rule", frame.get("action")) for frame in lines[5]["running"]] == ["tremor.inject", "hit", "pommel.played"]' \
  '(lines[8]["command"], lines[8]["event"]) == (1, None)' \
  '[line["breakpoint"] for line in lines[9:]] == [2, 3, 2, 1, None]' \
  'lines[9]["event"]["type"] == "on_play_cancelled" and lines[13]["command"] == 0'

# Each seat sees only its own hand, even in the middle of a command.
session 0 'break tremor.inject' continue 'step 2' 'table p1'
lacks out 'Tremor|Thrust'
session 0 'break tremor.inject' continue 'step 2' 'table p2'
has out Tremor
has out Thrust

session 0 'goto command 2' moves 'play p2 end_turn' 'save journal branch' 'save position "just here"' original 'goto end'
has out '^  p2 play tremor#3$'
lacks err .
has out '^This is the end of the journal, and p2 won\.$'
cmp duel.journal untouched
run 0 replay branch
has out '^Verified the start and 3 commands\. The match is not over\.$'
run 0 simulate duel --position 'just here' --games 1

session 0 'play p1 end_turn' 'save journal whole'
lacks err .
session 0 'play p1 end_turn' 'back command' 'save journal part'
has err '^The branch was not saved\.$'

session 0 'goto command 3' back 'save test stopped.rules p2.stamina == 120'
has stopped.rules '^  cancelled p2 play thrust#1 by tremor\.block$'
run 0 test duel --with stopped.rules --only 'command 3'
has out '^1 passed, 0 failed$'

# A script goes on past a mistake, and owns up to it at the end.
session 2 stpe 'save journal duel.journal' 'save it' 'print 6 * 7'
has err "did you mean 'step'"
has err "'duel.journal' exists already"
has out '^42$'
cmp duel.journal untouched
session 2 --json 'print p1.luck' "$(printf 'x\377\033')" 'table p1' quit where
holds '["error" in line for line in lines] == [True, True, False]' 'lines[2]["view"]["viewer"] == 1' \
  '"luck" in lines[0]["error"]["message"]'
session 0 help
has out '^  b  back '

# Running to the end of this journal under the watch would take many minutes.
cat >slow.rules <<'RULES'
pack slow { players 1; ticks 10 }
query toil() = all a in 1..2000: all b in 1..2000: a + b > 0
RULES
run 0 simulate slow.rules --games 1 --max-ticks 20000 --record slow.games
mv slow.games/* slow.journal

# History, completion and the repeating of a move need libedit.
if grep -q 'HAVE_LIBEDIT' "$(dirname "$cantrip")/Makefile"; then
  TERM=xterm python3 -c '
import os, pty, re, select, signal, subprocess, sys, time
ours, theirs = pty.openpty()
def start(journal):
    return subprocess.Popen([sys.argv[1], "debug", journal], stdin=theirs, stdout=theirs, stderr=theirs,
                            start_new_session=True)
def interrupt():
    time.sleep(0.5)
    program.send_signal(signal.SIGINT)
def exchange(keys, wanted, prompt=".*\\(debug\\) "):
    os.write(ours, keys.encode())
    seen = ""
    while not re.search(wanted + prompt, seen, re.S):
        if not select.select([ours], [], [], 60)[0]:
            program.kill()
            sys.exit("FAILED: no %r in %r" % (wanted, seen))
        seen += os.read(ours, 4096).decode()
program = start("slow.journal")
exchange("", "after the start")
exchange("watch toil()\n", "breakpoint 1")
exchange("continue\n", "continue\\s", "")
interrupt()
exchange("", r"Interrupted\.\s+after ")
os.write(ours, b"quit\n")
assert program.wait() == 0
program = start("duel.journal")
exchange("", "after the start")
exchange("nonsense", "nonsense", "")
interrupt()
exchange("", "")
exchange("ste\tcom\t\n", "after command 1")
exchange("\n", "after command 2")
exchange("\x1b[A\n", "after command 3")
exchange("why n\t tremor.\t", "tremor.block +tremor.inject")
exchange("b\t\n", "did fire")
exchange("print p2.tra\t\n", "75")
exchange("play p2 end_turn\n", "end of the branch")
exchange("quit\n", "not saved")
exchange("where\n", "end of the branch")
exchange("quit\n", "not saved")
os.write(ours, b"quit\n")
sys.exit(program.wait())
' "$cantrip"
fi
