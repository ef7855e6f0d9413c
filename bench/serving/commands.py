"""Durable commands a second under load, against boardgame.io, and the memory that live matches take."""

from __future__ import annotations

import contextlib
import functools
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from builds import Build
from measure import HERE, Pace, Table, figure, is_present, ratios, spread
from serving.process import Server, serving, serving_cantrip

TABLES = 1000
LIVE_DUELS = 10_000


class Round(NamedTuple):
    rate: float
    median: float
    tail: float
    commands: float
    cpu_seconds: float


def put_under_load(build: Build, game: str, server: Server, seconds: float) -> Round:
    command = [str(build.folder / "bench/server_load"), game, str(server.port), str(TABLES), str(round(seconds * 1000))]
    before = server.cpu_seconds()
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        sys.exit(f"the load of {game} failed")
    rate, median, tail, commands = map(float, result.stdout.split())
    return Round(rate, median, tail, commands, server.cpu_seconds() - before)


def check_store(server: Server, acknowledged: float) -> None:
    """It kills the server first."""
    server.process.kill()
    server.process.wait()
    with contextlib.closing(sqlite3.connect(server.folder / "cantrip.db")) as store:
        stored, = store.execute("SELECT count(*) FROM entries WHERE seat > 0").fetchone()
    if stored != acknowledged:
        sys.exit(f"{acknowledged:.0f} commands were acknowledged, and the store has {stored}")


def measure_cantrip(build: Build, seconds: float) -> Round:
    with serving_cantrip(build) as server:
        measured = put_under_load(build, "duel", server, seconds)
        check_store(server, measured.commands)
    return measured


def measure_peer(build: Build, seconds: float) -> Round:
    with serving(["node", "w.js"], build.folder / "bench/peer") as server:
        return put_under_load(build, "w", server, seconds)


def install_peer(folder: Path) -> bool:
    if not (is_present("node") and is_present("npm")):
        return False
    shutil.copytree(HERE / "boardgame", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    lock, installed = (folder / "package-lock.json").read_text(), folder / "installed"
    if not installed.exists() or installed.read_text() != lock:
        print("Installing boardgame.io", file=sys.stderr)
        command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0", "--loglevel=error"]
        if subprocess.run(command, cwd=folder, stdout=sys.stderr, check=False).returncode:
            print("SKIPPED: npm could not install boardgame.io, so the comparison is left out", file=sys.stderr)
            return False
        installed.write_text(lock)
    return True


def can_load(build: Build) -> bool:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 4 * TABLES), most_files))
    return is_present("/proc/self/stat") and is_present(str(build.folder / "bench/server_load"))


def compare(build: Build, pace: Pace) -> list[list[str]]:
    if not can_load(build):
        return []
    measures = {"Cantrip": measure_cantrip}
    if install_peer(build.folder / "bench/peer"):
        measures["boardgame.io"] = measure_peer
    sides: dict[str, list[Round]] = {name: [] for name in measures}
    for number in range(pace.rounds):
        for name in reversed(measures) if number % 2 else measures:
            sides[name].append(measures[name](build, max(1.0, pace.seconds * 7.5)))
    lines = []
    for name, rounds in sides.items():
        rates = [each.rate for each in rounds]
        figures = zip(*((each.median, each.tail, 1e6 * each.cpu_seconds / each.commands) for each in rounds))
        ratio = ratios([each.rate for each in sides["Cantrip"]], rates) if name != "Cantrip" else ""
        lines.append([name, spread(rates), *(figure(statistics.median(each)) for each in figures), ratio])
    return lines


def measure_memory(build: Build) -> list[list[str]]:
    if not can_load(build):
        return []
    with serving_cantrip(build) as server:
        command = [build.folder / "bench/server_load", "fill", server.port, TABLES, LIVE_DUELS // TABLES]
        with subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
            commands = client.stdout.readline() if client.stdout else b""
            if not commands or server.metric("matches") < LIVE_DUELS:
                sys.exit("the duels are not all in memory")
            megabytes = [figure(size / 1e6) for size in (server.most_bytes(), server.metric("memory_bytes"))]
        check_store(server, int(commands))
    return [[f"{LIVE_DUELS:,} live duels", *megabytes]]


def tables(build: Build, pace: Pace) -> list[Table]:
    heading = ["Server", "Commands/s", "Median delay, ms", "99th percentile, ms", "CPU µs a command", "Cantrip over it"]
    return [Table(heading, {"server-commands": functools.partial(compare, build, pace)}),
            Table(["A server with", "MB resident, at most", "MB towards its budget"],
                  {"server-memory": functools.partial(measure_memory, build)})]
