# Checks the layout of the C, lints the shell scripts and the Python, and checks the page.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

status=0
sources '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror || status=1
sources '*.sh' '*.bash' quickstart .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR || status=1
sources '*.py' | xargs -0 pyflakes3 || status=1
sources '*.py' | xargs -0 pycodestyle --max-line-length=120 || status=1
tests/web/lint.sh || status=1
exit $status
