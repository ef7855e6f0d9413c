# Packs and lints the C# library, installs it in projects outside the checkout, and runs its tests and its example.
# shellcheck shell=bash source=.ci/common.sh
. .ci/common.sh
# shellcheck source=bindings/csharp/environment.sh
. bindings/csharp/environment.sh

root=$PWD
sdk=$root/build-ci/dotnet-10

# Debian has no .NET SDK.
if [[ ! -f $sdk/installed ]]; then
  command -v micromamba >/dev/null || fail "this stage needs micromamba, to get the .NET SDK from conda-forge"
  rm -rf "$sdk"
  env -u XDG_CACHE_HOME micromamba create -q -y -p "$sdk" --override-channels -c conda-forge dotnet-sdk=10
  touch "$sdk/installed"
fi
command -v mono >/dev/null || fail "mono is missing. The stage 'packages' installs it"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export DOTNET_ROOT=$sdk/lib/dotnet DOTNET_CLI_HOME=$scratch NUGET_PACKAGES=$scratch/installed
export PATH=$DOTNET_ROOT:$PATH

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  "$@" >"$scratch/log" 2>&1 || fail "$*"$'\n'"$(cat "$scratch/log")"
}

build_fast
echo "-- the package"
bindings/csharp/pack.sh "$scratch/feed" build

# Each build also runs the analysers and the rules of style, with warnings as errors.
echo "-- the linter"
ArtifactsPath=$scratch/lint dotnet format bindings/csharp/src --verify-no-changes
dotnet format whitespace bindings/csharp --folder --verify-no-changes

cd "$scratch"
cp -R "$root"/bindings/csharp/{tests,.editorconfig,nuget.config,*.props} .
echo "-- the tests, under .NET and then Mono"
quietly dotnet build tests -c Release --source "$scratch/feed"
dotnet tests/bin/Release/net10.0/Tests.dll "$root" "$root/build/cantrip"
mono tests/bin/Release/netstandard2.0/Tests.dll "$root" "$root/build/cantrip"

echo "-- the manual's example"
rm .editorconfig ./*.props
quietly dotnet new console --output game --no-restore --no-update-check
cd game
quietly dotnet nuget add source "$scratch/feed" --configfile ../nuget.config
quietly dotnet add package Cantrip
awk -v tag=csharp -v pad=1 -f "$root/tests/docs/extract.awk" "$root/doc/csharp.md" >Program.cs
quietly dotnet run --property:TreatWarningsAsErrors=true
grep -Eq '^The replay agrees: True$' "$scratch/log" || fail "the example printed: $(cat "$scratch/log")"

# The speeds are printed, not judged.
cd "$root"
python3 -B bench/run.py --rounds 1 --seconds 0.05 --only csharp-duel build
