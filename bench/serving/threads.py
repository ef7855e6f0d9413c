"""Ticks of the arena among bots, on a server that has more matches than it can keep up with, by its threads."""

from __future__ import annotations

import contextlib
import functools
import statistics
import time

from builds import Build
from measure import Pace, Table, figure, is_present, ratios
from serving.process import Caller, serving_cantrip

MATCHES = 6000
BATCH = 250


def ticks_a_second(build: Build, threads: int, seconds: float) -> float:
    with serving_cantrip(build, "--threads", threads, "--limit", "rate=1000000") as server:
        with contextlib.closing(Caller(server)) as caller:
            bot = caller.call("pack.describe", pack="arena")["description"]["policies"][0]
            for _ in range(MATCHES // BATCH):
                caller.call("match.create", BATCH, pack="arena", bots=[bot, bot])
        time.sleep(seconds / 2)
        before, started = server.metric("ticks_total"), time.monotonic()
        time.sleep(seconds)
        return (server.metric("ticks_total") - before) / (time.monotonic() - started)


def compare(build: Build, pace: Pace) -> list[list[str]]:
    if not is_present(str(build.cantrip)):
        return []
    rates: dict[int, list[float]] = {1: [], 2: []}
    for number in range(pace.rounds):
        for threads in reversed(rates) if number % 2 else rates:
            rates[threads].append(ticks_a_second(build, threads, pace.seconds * 10))
    return [[f"{MATCHES:,} arenas", *(figure(statistics.median(each)) for each in rates.values()),
             ratios(rates[2], rates[1])]]


def tables(build: Build, pace: Pace) -> list[Table]:
    heading = ["Bots on a server", "Ticks a second, one thread", "Two threads", "Two over one"]
    return [Table(heading, {"server-threads": functools.partial(compare, build, pace)})]
