"""What a game client asks of a match: reading the table, tooltips, expressions, previews, undo and snapshots."""

from __future__ import annotations

import functools

from builds import Build
from measure import Pace, Result, Side, Table, alternate, is_present, run
from peers import unit_of_time

FIGURE = "castles"
EXPRESSION = "count(viewer.hand where it.age <= viewer.points) + viewer.shows(crown)"

JOBS = {
    "json": "A view as JSON, parsed by jansson",
    "typed": "A typed view, updated and read whole",
    "steps": "A command, with its steps for one seat",
    "tooltip": "A tooltip",
    "expression": "A prepared expression",
    "preview": "A copy for a preview",
    "restore": "A snapshot, saved and restored",
    "trusted": "The same, restored as trusted",
}
UNDO = ["An undo", "A seat's command, with a history and a journal"]


def client(build: Build, pace: Pace) -> list[list[str]]:
    files = build.files_of("rules/innovation")
    program = build.folder / "bench/client"

    def job(name: str) -> Side:
        return Side.of_program(lambda size: [program, name, size, FIGURE, EXPRESSION, *files])

    def undo(part: int) -> Side:
        def work(size: int) -> Result:
            return Result(float(run(build.folder / "bench/undo", size, *files)[0].split()[part]), size, [])

        return Side(work, step=20)

    unit = unit_of_time(pace)
    if not unit or not is_present(str(program)):
        return []
    sides = {title: job(name) for name, title in JOBS.items()}
    sides.update({title: undo(part) for part, title in enumerate(UNDO)})
    sides[UNDO[0]].size = sides[UNDO[1]].calibrate(pace.seconds)
    alternate([unit, *sides.values()], pace)
    gain = sides[JOBS["typed"]].speed_over(sides[JOBS["json"]])
    return [[title, side.rate, unit.speed_over(side), gain if title == JOBS["typed"] else ""]
            for title, side in sides.items()]


def tables(build: Build, pace: Pace) -> list[Table]:
    return [Table(["Innovation in mid-game, on the VM", "A second", "In units", "Speed over JSON"],
                  {"client": functools.partial(client, build, pace)})]
