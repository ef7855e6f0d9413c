"""What a client of the arena is sent in each second of play, as whole views and as changes."""

from __future__ import annotations

import functools
import json
import random
import subprocess
from typing import Any, NamedTuple

from builds import Build
from measure import Pace, Table, figure, is_present

TICKS_A_SECOND = 20

CLIENTS: dict[str, tuple[str, dict[str, bool]]] = {
    "Views": ("match.subscribe", {"events": False}),
    "Views and events": ("match.subscribe", {}),
    "The page": ("page.subscribe", {}),
}


class Traffic(NamedTuple):
    seconds: list[int]  # The bytes that came in each second of play.
    last_view: object  # Which shows that both sides played the same match.

    @property
    def rate(self) -> float:
        return sum(self.seconds) / len(self.seconds)


class Session:
    """Talks to a server over its standard input, and counts its updates as a WebSocket would carry them."""

    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies = server.stdin, server.stdout
        self.received = 0

    def call(self, method: str, times: int = 1, **params: object) -> Any:
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        self.requests.write(f"{request}\n".encode() * times)
        self.requests.flush()
        for _ in range(times):
            while b'"method":"match.update"' in (line := self.replies.readline())[:50]:
                length = len(line) - 1
                self.received += length + (2 if length < 126 else 4 if length < 1 << 16 else 10)
        return json.loads(line).get("result")


def aimed(move: dict[str, Any], dice: random.Random) -> str:
    area = move["area"]
    tiles = [(x, y) for y, row in enumerate(area["rows"]) for x, flag in enumerate(row) if flag == "1"]
    x, y = (first + count * area["step"] for first, count in zip(area["first"], dice.choice(tiles)))
    return f"deploy {move['arguments'][0]} ({x},{y})"


def play(session: Session, method: str, asked: dict[str, bool], most_seconds: int) -> Traffic:
    """Each second, each seat plays a random card that it can afford, on a random tile."""
    dice = random.Random(1)
    created = session.call("match.create", pack="arena", clock="host", seed=1)
    match, tokens = created["match"], created["tokens"]
    if session.call(method, match=match, token=tokens[0], **asked) is None:
        raise SystemExit(f"the server refused {method}")
    seconds: list[int] = []
    while True:
        session.call("match.send", TICKS_A_SECOND, match=match, event="tick")
        for token in tokens:
            view = session.call("match.view", match=match, token=token)
            if view["legal"]:
                move = aimed(dice.choice(view["legal"]), dice)
                if not session.call("match.act", match=match, token=token, command=view["command"], move=move):
                    raise SystemExit(f"the server refused {move}")
        seconds.append(session.received - sum(seconds))
        if view["over"] or len(seconds) == most_seconds:
            return Traffic(seconds, view)


def measure(build: Build, method: str, asked: dict[str, bool], most_seconds: int) -> Traffic:
    with subprocess.Popen([build.cantrip, "serve", "--stdio", "--store", ":memory:"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        result = play(Session(server), method, asked, most_seconds)
        server.communicate()
    return result


def traffic(build: Build, pace: Pace) -> list[list[str]]:
    if not is_present(str(build.cantrip)):
        return []
    # The usual pace plays the whole match. The bytes are the same in every run, so there is only one round.
    most_seconds = max(1, round(pace.seconds * 750))
    lines = []
    for title, (method, asked) in CLIENTS.items():
        whole, changed = (measure(build, method, {**asked, "changes": flag}, most_seconds) for flag in (False, True))
        if whole.last_view != changed.last_view:
            raise SystemExit("the two sides did not play the same match")
        kilobytes = [figure(size / 1000) for size in (whole.rate, changed.rate, max(changed.seconds[1:], default=0))]
        lines.append([title, *kilobytes])
    return lines


def tables(build: Build, pace: Pace) -> list[Table]:
    heading = ["A seat in the arena gets", "KB a second, whole", "As changes", "In the busiest second"]
    return [Table(heading, {"server-traffic": functools.partial(traffic, build, pace)})]
