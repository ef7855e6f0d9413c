#!/bin/sh
# Packs the extension. `make vscode` runs it. It works on a copy in ./vscode, since this folder is installed as it is.
# usage: build.sh VERSION
set -eu
source=$(dirname "$0")
mkdir -p vscode
cp -R "$source/." "$source/../../LICENSE" vscode
chmod -R u+w vscode
cd vscode

if ! cmp -s package-lock.json node_modules/.installed; then
  npm ci --ignore-scripts --no-audit --no-fund --omit optional --prefer-offline --loglevel error
  cp package-lock.json node_modules/.installed
fi
node_modules/.bin/vsce package "$1" --no-update-package-json --allow-missing-repository --out .. >package.log
