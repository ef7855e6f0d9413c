# Lints the Python package, builds its wheel, and tests that outside the checkout. Then installs it from a git URL.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh

root=$PWD
package=$root/bindings/python
tools=$root/build-ci/python-tools
needs=(python=3.11 pip setuptools wheel python-build pytest mypy=2 ruff=0.16 numpy gymnasium)

# Debian has neither Gymnasium nor Ruff.
if [[ $(cat "$tools/needs" 2>/dev/null) != "${needs[*]}" ]]; then
  command -v micromamba >/dev/null || fail "this stage gets its tools from conda-forge, and needs micromamba for that"
  rm -rf "$tools"
  env -u XDG_CACHE_HOME micromamba create -q -y -p "$tools" --override-channels -c conda-forge "${needs[@]}"
  echo "${needs[*]}" >"$tools/needs"
fi
python=$tools/bin/python
export PYTHONDONTWRITEBYTECODE=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# install FOLDER WHAT
install() {
  "$python" -m pip install -q --no-cache-dir --no-index --no-build-isolation --root-user-action=ignore --target "$@"
}

build_fast
cd "$package"
"$python" -m ruff check --no-cache .
"$python" -m ruff format --no-cache --check .
"$python" -m mypy --cache-dir "$root/build-ci/mypy"

cd "$scratch"
echo "-- the wheel"
CANTRIP_BUILD=$root/build "$python" -m build --no-isolation --outdir dist "$package" >build.log 2>&1 ||
  fail "$(tail -n 30 build.log)"
install from-wheel dist/*.whl
CANTRIP=$root/build/cantrip PYTHONPATH=$scratch/from-wheel "$python" -m pytest -q -rs -p no:cacheprovider "$package/tests"

# The other benchmarks run under a Python that has no numpy.
"$python" "$root/bench/run.py" "$root/build" --only learn-hearts --rounds 1 --seconds 0.05

# This is of the last commit. It is built from scratch, and without optimisation to save time.
echo "-- from a git URL"
CFLAGS=-O0 install from-git "git+file://$root@$(git -C "$root" rev-parse HEAD)#subdirectory=bindings/python"
PYTHONPATH=$scratch/from-git "$python" -S -c '
import cantrip
for name in cantrip.shipped():
    pack = cantrip.load(name)
    assert pack.engine == "native" and not pack.match().over, name
'
