#!/bin/sh
# Has headless Neovim use the language server, set up by the very lines that the manual gives.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
if ! nvim --clean --headless -i NONE -c 'if has("nvim-0.11") | quit | else | cquit | endif' 2>/dev/null; then
  echo "This test needs Neovim 0.11 or later, as 'nvim'." >&2
  [ -n "${CI:-}" ] || exit 77
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH=$PWD:$PATH
export HOME="$scratch" XDG_CACHE_HOME="$scratch/cache" XDG_STATE_HOME="$scratch/state" XDG_DATA_HOME="$scratch/data"
awk -v tag=lua -f "$here/../docs/extract.awk" "$here/../../doc/editors.md" >"$scratch/init.lua"
cd "$scratch"
mkdir "my game"
cp "$here"/../../examples/starter/*.rules "my game"
chmod u+w "my game"/*
nvim --clean --headless -i NONE -n -u init.lua -l "$here/neovim.lua"
cantrip test "my game"
