"""A decision through the JavaScript package, against the same games through the C API on the VM."""

from __future__ import annotations

import functools
import statistics
import sys

from builds import Build
from measure import Pace, Side, Table, alternate, figure, is_present, run

NEEDS = ["node", "npm", "clang", "/usr/include/wasm32-wasi"]
PACKS = {"duel": "The duel", "innovation": "Innovation"}

# Each has its title, and the C program that plays the same games.
JOBS = {
    "choose": ("Count the moves and choose one", "random_play"),
    "journal": ("The same, with a journal in JavaScript alone", "random_play"),
    "moves": ("List the moves, with their texts in JavaScript alone", "random_play"),
    "view": ("The same, and read the mover's hand from its view", "python_views"),
}


@functools.cache
def make_package(build: Build) -> None:
    run("make", "-C", build.folder, "javascript")


def compare(build: Build, pace: Pace, name: str) -> list[list[str]]:
    if not all(map(is_present, NEEDS)):
        return []
    make_package(build)
    files = build.files_of(f"rules/{name}")
    lines = []
    for job, (title, program) in JOBS.items():
        command = ["node", build.sources / "bindings/javascript/tools/bench.js", job]
        ours = Side.of_program(lambda size, command=command: [*command, size, *files])
        theirs = build.program(program, "vm", files)
        ours.size = theirs.calibrate(pace.seconds)
        alternate([ours, theirs], pace)
        if len({(result.work, result.figures[0]) for result in ours.results + theirs.results}) != 1:
            sys.exit(f"JavaScript and C played different games of {name}")
        lines.append([PACKS[name], title, figure(1e6 / statistics.median(ours.rates)), theirs.speed_over(ours)])
    return lines


def tables(build: Build, pace: Pace) -> list[Table]:
    rows = {f"javascript-{name}": functools.partial(compare, build, pace, name) for name in PACKS}
    return [Table(["From JavaScript", "A decision", "Microseconds", "Time over C's"], rows)]
