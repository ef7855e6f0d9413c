# Runs one round of the benchmarks, each of which checks its own counts. The speeds are printed, not judged.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
# Every program and command is run. The rows that are left out would spend a minute on compiling more packs' C.
rows=hearts-playouts,duel-simulate,duel-api,tower,arena,w,duel-explore,duel-mcts,unmatched,auras
rows+=,duel-by-hand,w-peers,clone,threads,load,large-packs,step-back,client,keystroke
rows+=,python-duel,server-commands,server-memory,server-threads,server-traffic,server-offenders
make_in build bench BENCH_FLAGS="--rounds 1 --seconds 0.05 --only $rows"
make_in build bench-limits
