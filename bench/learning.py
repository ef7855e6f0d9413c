"""A step of a learning environment from Python, with its observation and its mask, on one core.

As a program, it is the Python side: learning.py FOLDER_OF_THE_PACKAGE PACK ENGINE GAMES
"""

from __future__ import annotations

import functools
import importlib.util
import subprocess
import sys
import time

from builds import Build
from measure import Pace, Result, Side, Table, alternate, is_present
from peers import unit_of_time
from python_binding import install

GAMES = 128
PACKS = {"hearts": ("Hearts", "examples/tricks"), "innovation": ("Innovation", "innovation")}


def serve(folder: str, source: str, engine: str, games: str) -> None:
    """For each line with a number of steps, prints their CPU seconds. So the pack is compiled only once."""
    sys.path.insert(0, folder)
    import cantrip
    import numpy

    env = cantrip.VectorEnv(cantrip.load(source, engine=engine), int(games), seed=1)
    print(len(env.action_names), len(env.feature_names), flush=True)
    random = numpy.random.default_rng(1)
    actions = []
    for line in sys.stdin:
        calls = int(line) // env.games
        # The actions are chosen in a first run, which is not timed.
        if len(actions) < calls:
            actions.clear()
            env.reset(1)
            for _ in range(calls):
                actions.append((env.masks * (1 + random.random(env.masks.shape, numpy.float32))).argmax(1))
                env.step(actions[-1])
        env.reset(1)
        start = time.process_time()
        for row in actions[:calls]:
            env.step(row)
        print(time.process_time() - start, flush=True)


def measure(build: Build, pace: Pace, name: str) -> list[list[str]]:
    if sys.version_info < (3, 10) or not importlib.util.find_spec("numpy"):
        print("SKIPPED: environments need Python 3.10 and numpy, so their figures are left out", file=sys.stderr)
        return []
    if not is_present(str(build.folder / "native_writer")):
        return []
    title, source = PACKS[name]
    source = str(build.sources / source) if "/" in source else source
    lines = []
    for engine in build.engines:
        command = [sys.executable, "-B", __file__, str(install(build)), source, engine, str(GAMES)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            shapes = server.stdout.readline().split() or sys.exit(f"{' '.join(command)} failed")
            ours, unit = Side(functools.partial(ask, server), GAMES), unit_of_time(pace)
            alternate([ours, unit] if unit else [ours], pace)
        sizes = [f"{int(size):,}" for size in shapes]
        lines.append([title, engine, *sizes, ours.rate, unit.speed_over(ours) if unit else ""])
    return lines


def ask(server: subprocess.Popen[str], steps: int) -> Result:
    print(steps, file=server.stdin, flush=True)
    return Result(float(server.stdout.readline()), steps, [])


def tables(build: Build, pace: Pace) -> list[Table]:
    rows = {f"learn-{name}": functools.partial(measure, build, pace, name) for name in PACKS}
    heading = [f"A `VectorEnv` of {GAMES} games", "Back end", "Actions", "Features", "Steps a second", "In units"]
    return [Table(heading, rows)]


if __name__ == "__main__":
    serve(*sys.argv[1:])
