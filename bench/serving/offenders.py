"""How long the requests of one duel take, beside each sort of match or client that could hurt it."""

from __future__ import annotations

import contextlib
import functools
import json
import random
import signal
import socket
import statistics
import time
from typing import Callable, Iterator

from builds import Build
from loading import write_large_pack
from measure import Pace, Table, figure, is_present
from serving.process import Caller, Server, serving_cantrip

PACKS = {
    "mire": """use turns
pack mire { players 2 }
extend game { field depth: int = 4000 }
action pick(agent: player from game.active, way: int from 1..60) { do finish(agent) }
rule sink {
  trigger on_pick_attempt
  if any a in 1..game.depth: any b in 1..game.depth: a + b + event.way == 0
  veto "Sunk."
}
on setup { start_turn(players[0]) }
""",
    "swarm": """pack swarm { players 1; ticks 20 }
entity gnat { field wings[1..100]: int }
extend game { zone cloud: gnat }
on tick { repeat 3000 { create(gnat, game.cloud) } }
""",
    "endless": "use turns\npack endless { players 2 }\non setup { start_turn(players[0]) }\n",
}

# An offender does a little more harm each time that it is resumed, without waiting for the server.
Offender = Callable[[Server, Caller, contextlib.ExitStack], Iterator[None]]


def send_and_never_read(server: Server, sockets: contextlib.ExitStack, calls: list[tuple[str, object]]) -> None:
    """The mask of the WebSocket's frame is zero, so the text goes as it is."""
    deaf = sockets.enter_context(socket.create_connection(("127.0.0.1", server.port)))
    deaf.sendall(b"GET /rpc HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                 b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n")
    deaf.recv(4096)
    text = json.dumps([{"jsonrpc": "2.0", "id": 1, "method": name, "params": given} for name, given in calls]).encode()
    deaf.sendall(b"\x81\xfe" + len(text).to_bytes(2, "big") + bytes(4) + text)


def nobody(server: Server, caller: Caller, sockets: contextlib.ExitStack) -> Iterator[None]:
    yield


def slow_views(server: Server, caller: Caller, sockets: contextlib.ExitStack) -> Iterator[None]:
    for _ in range(4):
        created = caller.call("match.create", pack="mire")
        seat = {"match": created["match"], "token": created["tokens"][0]}
        send_and_never_read(server, sockets, [("match.view", seat), ("match.act", {**seat, "command": 1, "move": "?"})])
        yield


def large_pack(server: Server, caller: Caller, sockets: contextlib.ExitStack) -> Iterator[None]:
    write_large_pack(server.folder.parent / "offenders/mod.rules")
    server.process.send_signal(signal.SIGHUP)
    yield


def deaf_sockets(server: Server, caller: Caller, sockets: contextlib.ExitStack) -> Iterator[None]:
    for _ in range(39):
        send_and_never_read(server, sockets, [("pack.describe", {"pack": "innovation"})] * 256)
        yield


def growing_matches(server: Server, caller: Caller, sockets: contextlib.ExitStack) -> Iterator[None]:
    caller.call("match.create", 3, pack="swarm")
    yield


def searches(server: Server, caller: Caller, sockets: contextlib.ExitStack) -> Iterator[None]:
    caller.call("match.create", 4, pack="innovation", bots=["mcts:2000", "mcts:2000"])
    yield


def abandoned_matches(server: Server, caller: Caller, sockets: contextlib.ExitStack) -> Iterator[None]:
    for _ in range(8):
        caller.call("match.create", 250, pack="endless", time_limit=100)
        yield


OFFENDERS: dict[str, Offender] = {
    "Nobody": nobody,
    "Four matches whose views take seconds": slow_views,
    "A large pack, read again at SIGHUP": large_pack,
    "39 sockets that ask and never read": deaf_sockets,
    "Three matches that keep growing": growing_matches,
    "Four matches between `mcts:2000` bots": searches,
    "2,000 abandoned matches": abandoned_matches,
}


def play_duels(caller: Caller) -> Iterator[float]:
    """Plays against a quick bot. Yields the seconds from each move until the seat may move again."""
    generator = random.Random(1)
    while True:
        created = caller.call("match.create", pack="duel", bots=[None, "eager"], seed=generator.getrandbits(32))
        seat = {"match": created["match"], "token": created["tokens"][0]}
        view = caller.call("match.view", **seat)
        while not view["over"]:
            started = time.monotonic()
            if view["legal"]:
                move = generator.choice(view["legal"])
                view = caller.call("match.act", **seat, command=view["command"], move=move)["view"]
            while not (view["legal"] or view["over"]):
                view = caller.call("match.view", **seat)
            yield time.monotonic() - started


def measure_delays(build: Build, offender: Offender, seconds: float) -> list[float]:
    """The duel moves every 10 ms. A move that could not be sent on time counts its wait too."""
    folder = build.made / "offenders"
    folder.mkdir(exist_ok=True)
    flags = ["--limit", f"memory={256 << 20 if offender is not large_pack else 4 << 30}"]
    for name, text in {**PACKS, "mod": ""}.items():
        (folder / f"{name}.rules").write_text(text)
        flags += ["--pack", f"modded=duel+{folder}/mod.rules" if name == "mod" else f"{folder}/{name}.rules"]
    delays: list[float] = []
    with serving_cantrip(build, *flags) as server, contextlib.ExitStack() as sockets:
        moves = play_duels(sockets.enter_context(contextlib.closing(Caller(server))))
        harm = offender(server, sockets.enter_context(contextlib.closing(Caller(server))), sockets)
        next(harm)
        ends = time.monotonic() + seconds
        while time.monotonic() < ends:
            delay = next(moves)
            delays += [delay - missed / 100 for missed in range(int(delay * 100) + 1)]
            next(harm, None)
            time.sleep(max(0.0, 0.01 - delay))
    return delays


def compare(build: Build, pace: Pace) -> list[list[str]]:
    if not is_present(str(build.cantrip)):
        return []
    lines = []
    for title, offender in OFFENDERS.items():
        delays = sorted(measure_delays(build, offender, pace.seconds * 12))
        figures = statistics.median(delays), delays[len(delays) * 99 // 100], delays[-1]
        lines.append([title, *(figure(1000 * each) for each in figures)])
    return lines


def tables(build: Build, pace: Pace) -> list[Table]:
    heading = ["A duel's move, beside", "Median, ms", "99th percentile", "Longest"]
    return [Table(heading, {"server-offenders": functools.partial(compare, build, pace)})]
