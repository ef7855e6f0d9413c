# Makes the npm package, which checks its types; lints it; and tests its tarball in Node.js and in Chromium.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
make_in build amalgamation

# The stage client makes the same module with the same commands, which takes half a minute.
module=build-ci/client/cantrip.wasm
if [[ $module -nt doc/client.md ]] && cmp -s {build-ci/client,build/amalgamation}/cantrip.c; then
  cp $module build/amalgamation
fi
make_in build javascript

bindings/javascript/lint.sh &
linting=$!
bindings/javascript/tests/run.sh build/cantrip-*.tgz build/cantrip
wait $linting
python3 -B bench/run.py --rounds 1 --seconds 0.05 --only javascript-duel build
