#!/bin/sh
# Runs one of the page's scripts, from the build folder, if Chromium and the Node.js packages are there.
# usage: run.sh FILE [ARGUMENT...]   CHROMIUM may name the browser, and NODE_PATH another place for the packages.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
CANTRIP=$PWD/cantrip
NODE_PATH=$here/node_modules${NODE_PATH:+:$NODE_PATH}
CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
export CANTRIP CHROMIUM NODE_PATH
if [ -n "$CHROMIUM" ] && node -e 'require("playwright-core"); require.resolve("axe-core")' 2>/dev/null; then
  exec node "$@"
fi
echo "The page's tests need Chromium, Node.js 18 or later, and 'npm ci' run in $here." >&2
[ -n "${CI:-}" ] || exit 77
exit 1
