#!/bin/sh
# The installed bash completion works at a real prompt.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

need bash
need python3
install_all
mkdir "$scratch/home"
HOME=$scratch/home PATH=$stage$bindir:$PATH \
  python3 -B "$here/completion.py" "$stage$datadir/bash-completion/completions/cantrip.bash"
