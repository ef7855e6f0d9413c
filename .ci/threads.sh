# Runs the parts that use threads under ThreadSanitizer. Any report fails the stage.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

work=$PWD/build-ci/threads
flags=(-O1 -g1 -fsanitize=thread)
build build-ci/threads --disable-shared --with-postgresql CC=gcc CFLAGS="${flags[*]}"
gcc "${flags[@]}" -Wall -Wextra -Werror -pthread -Iinclude -o "$work/share-pack" .ci/share-pack.c \
  "$work/.libs/libcantrip.a"

# Reports go to files, since the tests kill some servers, and those have no exit status to show one by.
rm -rf "$work/run"
mkdir -p "$work/run/reports"
# libuv closes descriptors by a bare system call, so ThreadSanitizer takes their reuse on another thread for a race.
printf 'race:%s\n' cli_run_process run_compiler >"$work/run/suppressions"
export TSAN_OPTIONS="exitcode=97 log_path='$work/run/reports/report' suppressions='$work/run/suppressions'"

run_program() {
  for pack in duel innovation tower arena; do
    find "rules/$pack" -name '*.rules' ! -path '*/mods/*' -print0 | sort -z | xargs -0 "$work/share-pack"
    "$work/cantrip" simulate $pack --jobs 4 --games 8 --seed 1 --record "$work/run/$pack" >/dev/null
  done
  "$work/cantrip" simulate duel --jobs 4 --games 8 --seed 1 --bots mcts:4,random >/dev/null
  "$work/cantrip" explore duel --jobs 4 --games 200 --out "$work/run/findings" >/dev/null
  "$work/cantrip" explore tower --jobs 4 --games 8 --out "$work/run/findings" >/dev/null
  # With a fault to find, the threads also shrink a game. The explorer's status is then 1.
  cat >"$work/run/faulty.rules" <<'RULES'
pack faulty { players 2 }
extend player { field score: int seen by all }
action add(agent: player from players) { do { agent.score += 1 + 1 / (9 - agent.score) } }
RULES
  "$work/cantrip" explore "$work/run/faulty.rules" --jobs 4 --games 32 --out "$work/run/findings" >/dev/null ||
    (($? == 1))
  # The compiler has a thread of its own, and the others change over to its code.
  (cd "$work" && srcdir=../.. CC="gcc -fsanitize=thread" ../../tests/cli/native.sh >/dev/null)
}

# server_tests FILE WORD...: runs the file's tests that have one of the words in their names.
server_tests() (
  local words=("${@:2}")
  cd "$work"
  CI=true KILLS=2 ../../tests/server/run.sh "../../tests/server/$1" "${words[@]/#/-k}"
)

run_sqlite() {
  server_tests matches.py fill_seats survive_faults resume_at_once policy_plays
  server_tests durability.py long_match draining acknowledged
  server_tests page.py questions
  server_tests isolation.py older_view search_stops many_slow
  server_tests memory.py keeps_growing crowd
  server_tests attendance.py comes_and_goes
}

status=0
run_program &
program=$!
run_sqlite &
sqlite=$!
server_tests machines.py fill_seats resume_at_once taken_over killing_a_server || status=1
wait $program || status=1
wait $sqlite || status=1
! grep -rh '' "$work/run/reports" || fail "ThreadSanitizer made those reports"
exit $status
