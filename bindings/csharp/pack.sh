#!/bin/sh
# Builds the NuGet package, with the native library for this machine and any others that are in OUTPUT/runtimes.
# usage: pack.sh OUTPUT [BUILD]
#
# BUILD is a folder that configure has set up. Without it the native library is compiled from scratch.
set -eu

fail() {
  echo "pack.sh: $*" >&2
  exit 2
}

[ $# -eq 1 ] || [ $# -eq 2 ] || fail "usage: pack.sh OUTPUT [BUILD]"
command -v dotnet >/dev/null || fail "the .NET SDK is needed, and dotnet is not on the PATH"
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
# shellcheck source=environment.sh
. "$here/environment.sh"

case $(uname -m) in
  x86_64) processor=x64 ;;
  aarch64 | arm64) processor=arm64 ;;
  *) fail "this script knows no runtime identifier for the processor $(uname -m)" ;;
esac
case $(uname -s) in
  Linux) library=linux-$processor/native/libcantrip-bundle.so ;;
  Darwin) library=osx-$processor/native/libcantrip-bundle.dylib ;;
  MINGW*) library=win-$processor/native/cantrip-bundle.dll ;;
  *) fail "this script knows no runtime identifier for the system $(uname -s)" ;;
esac

mkdir -p -- "$1"
output=$(CDPATH='' cd -- "$1" && pwd -P)
shift
sh "$here/../library/build.sh" "$output/runtimes/$library" "$@"
dotnet pack "$here/src" --verbosity quiet --output "$output" --artifacts-path "$output/work" \
  -p:Runtimes="$output/runtimes"
