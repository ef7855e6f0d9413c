#!/bin/sh
# Runs the quickstart script on a pretend machine, whose tools only note how they were called.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

tree="$scratch/a tree"
tools=$scratch/tools
export MACHINE="$scratch/machine"

# mock NAME SCRIPT
mock() {
  # shellcheck disable=SC2016 # The mock expands these.
  printf '#!/bin/sh\necho "%s $*" >>"$MACHINE/calls"\n%s\n' "$1" "$2" >"$tools/$1"
  chmod +x "$tools/$1"
}

# new_machine USER_ID: has apt-get and sudo, and lacks nothing but libuv.
# shellcheck disable=SC2016 # The mocks expand these.
new_machine() {
  rm -rf "$tree" "$tools" "$MACHINE"
  mkdir -p "$tree/build" "$tools" "$MACHINE"
  cp "$srcdir/quickstart" "$tree"
  touch "$tree/configure" "$tree/Makefile.in" "$tree/build/Makefile" "$MACHINE/calls"
  ln -s "$PWD/cantrip" "$tree/build/cantrip"
  mkdir "$tree/rules"
  ln -s "$(cd "$srcdir" && pwd)/rules/duel" "$tree/rules/duel"
  for tool in awk cat dirname env find grep mkdir rm tail; do
    ln -s "$(command -v $tool)" "$tools"
  done
  for tool in cc c++ make autoreconf automake libtoolize mandoc python3; do
    mock $tool ''
  done
  mock id "echo $1"
  mock pkg-config '[ "$2" != libuv ] || [ -f "$MACHINE/libuv" ]'
  mock apt-get 'echo chatter; case $* in *install*libuv1-dev*) : >"$MACHINE/libuv" ;; esac'
  mock sudo '[ "$1" != -n ] || shift; exec "$@"'
}

# quickstart STATUS ARGUMENT...
quickstart() {
  expected=$1
  shift
  status=0
  env -u CC -u CXX -u CI -u MAKE PATH="$tools" "$tree/quickstart" "$@" >"$scratch/out" 2>"$scratch/err" </dev/null || status=$?
  [ $status = "$expected" ] || fail "quickstart $* gave status $status: $(cat "$scratch/err")"
}

# answer TEXT: runs quickstart on a terminal at which the text has been typed.
answer() {
  python3 -c '
import os, subprocess, sys
keyboard, terminal = os.openpty()
os.write(keyboard, sys.argv[1].encode() + b"\n")
sys.exit(subprocess.call(sys.argv[2:], stdin=terminal))
' "$1" env -u CC -u CXX -u CI -u MAKE PATH="$tools" "$tree/quickstart" run check duel >"$scratch/out" 2>"$scratch/err"
}

never_called() {
  if grep -E "^($1) " "$MACHINE/calls"; then
    fail "that should not have been called"
  fi
}

echo "With nobody to ask, it names the packages and installs nothing."
new_machine 1000
quickstart 1 run check duel
expect "$scratch/err" 'will be installed: libuv1-dev$'
expect "$scratch/err" 'Pass --yes'
never_called 'sudo|apt-get'

echo "With --yes it uses sudo, and standard output is the program's alone."
quickstart 0 --yes run check duel --json
expect "$MACHINE/calls" '^sudo -n .*apt-get .*install .* libuv1-dev$'
./cantrip check duel --json | cmp - "$scratch/out"

echo "With everything in place, it says nothing."
quickstart 0 run check duel --json
[ ! -s "$scratch/err" ] || fail "it said: $(cat "$scratch/err")"

if command -v python3 >/dev/null; then
  echo "At a terminal it asks before it uses sudo, and the default is no."
  new_machine 1000
  if answer ''; then
    fail "it went on without its packages"
  fi
  expect "$scratch/err" 'with sudo apt-get\? \[y/N\]'
  never_called 'sudo|apt-get'
  answer y
  expect "$MACHINE/calls" '^sudo .*apt-get .*install .* libuv1-dev$'
fi

echo "Root needs no sudo."
new_machine 0
quickstart 0 run check duel
expect "$MACHINE/calls" '^apt-get .*install .* libuv1-dev$'
never_called sudo

echo "Without apt-get, it names what is missing."
new_machine 0
rm "$tools/apt-get" "$tools/automake"
quickstart 1 run
expect "$scratch/err" 'install these packages.*: automake libuv1-dev$'

echo "A relative path is read from the caller's folder, and the program's status comes through."
new_machine 0
mkdir -p "$scratch/elsewhere/game"
cp "$here/take_away.rules" "$scratch/elsewhere/game"
(cd "$scratch/elsewhere" && quickstart 0 run check game)
echo 'nonsense' >"$scratch/elsewhere/game/broken.rules"
(cd "$scratch/elsewhere" && quickstart 1 run check game)

echo "With no verb, it traces a condition, its dud, a cancelled play and the dud's end, each with its rule."
(cd "$scratch/elsewhere" && quickstart 0 run)
expect "$scratch/out" ' condition_gained agent=p2 condition=trembling +\[player\.gain_trembling\]'
expect "$scratch/out" ' moved entity=tremor#[0-9]+ .*to=p2\.hand +\[tremor\.inject\]'
expect "$scratch/out" ' on_play_cancelled agent=p2 card=thrust#1 +\[tremor\.block: Your hands shake too much\.\]'
expect "$scratch/out" ' moved entity=tremor#[0-9]+ .*to=p2\.exhausted +\[[a-z]+\.spend\]'
expect "$scratch/out" '^p2 won'
[ "$(wc -l <"$scratch/out")" -le 80 ] || fail "the trace is longer than two screens"

echo "A new library has it configure again. It builds everything again for libedit, but not for Check."
for library in check libedit; do
  new_machine 0
  mock config.status ''
  mv "$tools/config.status" "$tree/build"
  printf '%s\n' "$(cd "$tree" && pwd -P)" libedit check | grep -vx $library >"$tree/build/quickstart.stamp"
  quickstart 0 run check duel
  expect "$MACHINE/calls" '^config.status --recheck$'
  [ $library = libedit ] || ! grep -x 'make clean' "$MACHINE/calls" || fail "it built everything again"
done
expect "$MACHINE/calls" '^make clean$'

echo "A wrong call gets the usage."
quickstart 2 frobnicate
expect "$scratch/err" '^usage: '

echo "Failed tests are counted, and fail the run."
# shellcheck disable=SC2016 # The mock expands these.
mock make 'case $* in *check)
  mkdir -p tests
  echo "50%: Checks: 2, Failures: 1, Errors: 0" >tests/unit.log
  printf "# %s\n" "TOTAL: 7" "PASS:  3" "SKIP:  1" "XFAIL: 0" "FAIL:  2" "XPASS: 0" "ERROR: 1" >test-suite.log
  exit 2
esac'
quickstart 1 test
printf '%s\n' '50%: Checks: 2, Failures: 1, Errors: 0' '3 passed, 3 failed, 1 skipped' | diff - "$scratch/out"

echo "Tests that cannot be built do not pass on an old log."
# shellcheck disable=SC2016 # The mock expands this.
mock make 'case $* in *check) exit 2 ;; esac'
quickstart 1 test
expect "$scratch/err" 'could not be built'
