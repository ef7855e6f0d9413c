#!/bin/sh
# Lints the package, its tools and its tests, and checks their layout. With --write it lays them out instead.
# It needs 'npm ci' to have been run in this folder, as `make javascript` does.
set -eu
cd "$(dirname "$0")"
PATH=$PWD/node_modules/.bin:$PATH

prettier --print-width 120 --log-level warn "${1:---check}" '**/*.{js,ts}'
eslint .
