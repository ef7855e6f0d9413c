#!/bin/sh
# The installed program runs every pack, starts a game and serves, from an empty folder. Uninstalling leaves no file.
# shellcheck source=tests/install/common.sh
. "${srcdir:?}/tests/install/common.sh"

need python3
install_all
cantrip=$stage$bindir/cantrip
packs=$(cd "$srcdir/rules" && printf '%s\n' */ | tr -d / | grep -vx std)
mkdir "$scratch/empty"
(
  cd "$scratch/empty"
  for pack in $packs; do
    "$cantrip" simulate "$pack" --games 1 --record "$pack"
    "$cantrip" replay "$pack"/*.journal --type ended >../events
    expect ../events ended
  done
  "$cantrip" test duel --with forced

  "$cantrip" new 'my game'
  "$cantrip" test 'my game'

  # Listening loads a plug-in of libwebsockets, which standard input does not need.
  # shellcheck disable=SC2086 # One word for each pack.
  python3 -c '
import json, re, subprocess, sys, urllib.request
command = [sys.argv[1], "serve", "--listen", "127.0.0.1:0", "--pack", "mine=my game"]
with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
    try:
        address = next(found for line in server.stdout if (found := re.search(r"127\.0\.0\.1:\d+", line)))[0]
        for pack in sys.argv[2:]:
            call = {"jsonrpc": "2.0", "id": 1, "method": "match.create", "params": {"pack": pack}}
            request = urllib.request.Request(f"http://{address}/rpc", json.dumps(call).encode(),
                                             {"Content-Type": "application/json"})
            reply = json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60))
            assert reply.get("result", {}).get("tokens"), reply
    finally:
        server.terminate()
sys.exit(server.returncode)
' "$cantrip" $packs mine
)

if [ -n "$stage" ]; then
  MAKEFLAGS='' "$MAKE" -s uninstall DESTDIR="$stage"
  if find "$stage" ! -type d -print -o -name cantrip -print | grep .; then
    fail "make uninstall left those"
  fi
fi
