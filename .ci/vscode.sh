# Packs the extension for VS Code, lints it, and tests what is in the package against the real lexer and server.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

build_fast
make_in build vscode tests/vscode/tokens

PATH=$PWD/tests/web/node_modules/.bin:$PATH
prettier --print-width 120 --log-level warn --check editors/vscode/*.js tests/vscode/*.js
eslint --config tests/web/eslint.config.js editors/vscode/*.js tests/vscode/*.js
! grep '"resolved"' editors/vscode/package-lock.json || fail "the lock file names a registry"

# It is unpacked away from the checkout, so that it finds no module but its own.
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
python3 -m zipfile -e "build/cantrip-rules-$(build/cantrip --version | cut -d ' ' -f 2).vsix" "$unpacked"
export CANTRIP=$PWD/build/cantrip TOKENS=$PWD/build/tests/vscode/tokens EXTENSION=$unpacked/extension
node tests/vscode/extension.test.js
NODE_PATH=$PWD/build/vscode/node_modules node tests/vscode/grammar.test.js
