"""Ticks of the arena among bots, as fast as a server can play them, by its number of threads."""

from __future__ import annotations

import contextlib
import functools
import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from builds import Build
from measure import Pace, Table, figure, is_present, ratios
from serving.process import Caller, Server, serving_cantrip

CALLERS = 4
MATCHES_EACH = 100
TICKS_AT_ONCE = 20, 100


def play(server: Server, first_seed: int, ticks: int, step: int) -> None:
    """The requests are notifications, so that a match which has ended is passed over."""
    with contextlib.closing(Caller(server)) as caller:
        bot = caller.call("pack.describe", pack="arena")["description"]["policies"][0]
        matches = [caller.call("match.create", pack="arena", bots=[bot, bot], clock="host", seed=first_seed + number)
                   for number in range(MATCHES_EACH)]
        events = [{"match": each["match"], "host_key": each["host_key"], "event": f"tick {step}"} for each in matches]
        batch = json.dumps([{"jsonrpc": "2.0", "method": "match.send", "params": event} for event in events])
        for _ in range(0, ticks, step):
            caller.request("POST", "/rpc", batch)
            caller.getresponse().read()


def ticks_a_second(build: Build, threads: int, ticks: int, step: int) -> float:
    with serving_cantrip(build, "--threads", threads, "--limit", "rate=1000000") as server:
        started = time.monotonic()
        with ThreadPoolExecutor(CALLERS) as callers:
            list(callers.map(lambda number: play(server, number * MATCHES_EACH, ticks, step), range(CALLERS)))
        return server.metric("ticks_total") / (time.monotonic() - started)


def compare(build: Build, pace: Pace) -> list[list[str]]:
    if not is_present(str(build.cantrip)):
        return []
    lines = []
    for step in TICKS_AT_ONCE:
        rates: dict[int, list[float]] = {1: [], 2: []}
        for number in range(pace.rounds):
            for threads in reversed(rates) if number % 2 else rates:
                rates[threads].append(ticks_a_second(build, threads, max(1, round(pace.seconds * 9000)), step))
        medians = [figure(statistics.median(each)) for each in rates.values()]
        lines.append([f"{step} ticks to a request", *medians, ratios(rates[2], rates[1])])
    return lines


def tables(build: Build, pace: Pace) -> list[Table]:
    heading = [f"{CALLERS * MATCHES_EACH} arenas among bots", "Ticks/s, one thread", "Two threads", "Two over one"]
    return [Table(heading, {"server-threads": functools.partial(compare, build, pace)})]
