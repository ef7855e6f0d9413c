#!/bin/sh
# Makes the package's tarball. `make javascript` runs it.
# usage: build.sh WASM FOLDER   WASM is the library's module, and FOLDER is where the tarball goes.
set -eu
wasm=$(realpath "$1")
folder=$(realpath "$2")
cd "$(dirname "$0")"

[ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] ||
  npm ci --ignore-scripts --no-audit --no-fund
rm -rf dist
node tools/generate.js
node_modules/.bin/tsc
cp "$wasm" ../../LICENSE dist
npm pack --silent --pack-destination "$folder"
