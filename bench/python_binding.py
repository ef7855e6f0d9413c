"""A decision through the Python package, against the same games through the C API. Both run on native code.

As a program, it is the Python side: python_binding.py FOLDER_OF_THE_PACKAGE PACK JOB GAMES
"""

from __future__ import annotations

import functools
import shutil
import sys
import time
from pathlib import Path

from builds import Build
from measure import Pace, Side, Table, alternate, figure, is_present, run

MOST_DECISIONS = 5000
PACKS = {"duel": "The duel", "innovation": "Innovation"}

# Each has its title, and the C program that plays the same games.
JOBS = {
    "choose": ("List the moves and choose one", "random_play"),
    "journal": ("The same, with a journal in Python alone", "random_play"),
    "view": ("List, read the mover's hand from its view, and apply", "python_views"),
}


def play(folder: str, name: str, job: str, games: str) -> None:
    sys.path.insert(0, folder)
    import cantrip

    pack = cantrip.load(name)
    random = decisions = figure_to_check = 0
    start = time.process_time()
    for game in range(int(games)):
        match = pack.match(seed=game, journal=job == "journal")
        views = {seat: match.view(seat) for seat in match.seats} if job == "view" else None
        for _ in range(MOST_DECISIONS):
            moves = match.moves()
            if not (count := len(moves)):
                break
            random = (random * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
            index = (random >> 32) * count >> 32
            decisions += 1
            if views:
                move = moves[index]
                view = views[move.seat]
                view.update()
                for card in view.player(move.seat)["hand"]:
                    figure_to_check += len(card.definition)
                match.apply(move)
            else:
                moves.choose(index)
        figure_to_check += not views and 1 in match.winners
    print(time.process_time() - start, decisions, figure_to_check)


@functools.cache
def install(build: Build) -> Path:
    folder = build.made / "python"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(build.sources / "bindings/python/src", folder)
    run("sh", build.sources / "bindings/library/build.sh", folder / "cantrip/libcantrip.so", build.folder)
    return folder


def compare(build: Build, pace: Pace, name: str) -> list[list[str]]:
    if sys.version_info < (3, 10):
        print("SKIPPED: the Python package needs Python 3.10, so its figures are left out", file=sys.stderr)
        return []
    if not is_present(str(build.folder / "native_writer")):
        return []
    lines = []
    for job, (title, program) in JOBS.items():
        command = [sys.executable, "-B", __file__, install(build), name, job]
        ours = Side.of_program(lambda size, command=command: [*command, size])
        theirs = build.program(program, "native", build.files_of(f"rules/{name}"))
        theirs.size = ours.calibrate(pace.seconds)
        alternate([ours, theirs], pace)
        if len({(result.work, result.figures[0]) for result in ours.results + theirs.results}) != 1:
            sys.exit(f"Python and C played different games of {name}")
        rate = sorted(ours.rates)[len(ours.rates) // 2]
        lines.append([PACKS[name], title, figure(1e6 / rate), theirs.speed_over(ours)])
    return lines


def tables(build: Build, pace: Pace) -> list[Table]:
    rows = {f"python-{name}": functools.partial(compare, build, pace, name) for name in PACKS}
    return [Table(["From Python", "A decision", "Microseconds", "Time over C's"], rows)]


if __name__ == "__main__":
    play(*sys.argv[1:])
