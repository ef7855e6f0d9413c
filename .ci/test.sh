# Runs the README's two commands, as a user would.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

./quickstart test
./quickstart run
