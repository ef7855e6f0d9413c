#!/bin/sh
# Installs the package's tarball in a new folder outside the checkout, and runs the tests there.
# usage: run.sh TARBALL PROGRAM [TEST...]   PROGRAM is cantrip. CHROMIUM may name the browser.
set -eu
tarball=$(realpath "$1")
CANTRIP=$(realpath "$2")
TOP=$(realpath "$(dirname "$0")/../../..")
CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome)}
export CANTRIP CHROMIUM TOP XDG_CACHE_HOME=/dev/null
shift 2

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$TOP"/bindings/javascript/tests/* .
echo '{"private": true, "type": "module"}' >package.json
npm install --silent --prefer-offline --ignore-scripts --no-audit --no-fund "$tarball"
[ $# -gt 0 ] || set -- *.test.js
timeout 300 node --test "$@"
