"""How long the language server takes after a keystroke, which it checks by its answers."""

from __future__ import annotations

import importlib.util
import shutil
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

from builds import Build
from loading import LARGE_PACK_CARDS, write_large_pack
from measure import Pace, Table, figure, is_present

SOURCE = Path(__file__).resolve().parents[2]


def load_editor() -> Any:
    """The tests' own small editor."""
    specification = importlib.util.spec_from_file_location("editor", SOURCE / "tests/lsp/editor.py")
    assert specification and specification.loader
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def measure(build: Build, pace: Pace, name: str, path: Path, before: str, typed: str) -> list[list[str]]:
    """Types a statement in a rule in the middle of the file, and takes it out again."""
    if not is_present(str(build.cantrip)):
        return []
    module = load_editor()
    editor = module.Editor(build.cantrip)
    text = path.read_text()
    start = module.position_of(text, text.index(before, len(text) // 2) + len(before))
    cursor = {**start, "character": start["character"] + len(typed)}
    times: list[list[tuple[float, float]]] = [[], [], []]

    def clocks() -> tuple[float, float]:
        statistics_file = Path(f"/proc/{editor.process.pid}/schedstat")
        return time.perf_counter(), int(statistics_file.read_text().split()[0]) / 1e9 if statistics_file.exists() else 0

    def timed(column: int, end: dict[str, int], new: str, is_right: Callable[[], bool]) -> None:
        began = clocks()
        editor.change(path, {"range": {"start": start, "end": end}, "text": new})
        if not is_right():
            sys.exit(f"the language server gave a wrong answer on {name}")
        times[column].append((clocks()[0] - began[0], clocks()[1] - began[1]))

    editor.put(path, text)
    editor.wait(path)
    for _ in range(pace.rounds):
        timed(0, start, typed, lambda: any(item["label"] == "hand"
                                           for item in editor.about("completion", path, position=cursor)["items"]))
        editor.wait(path)
        timed(1, cursor, typed, lambda: len(editor.wait(path)) == 1)
        timed(2, cursor, "", lambda: editor.wait(path) == [])
    editor.end()
    medians = [[figure(1000 * statistics.median(clock)) for clock in zip(*column)] for column in times]
    return [[name, *(f"{waited} ms ({worked} of CPU)" for waited, worked in medians)]]


def large_pack(build: Build) -> Path:
    folder = build.made.resolve() / "edited"
    folder.mkdir(parents=True, exist_ok=True)
    for file in build.files_of("rules/duel"):
        shutil.copyfile(file, folder / file.name)
    return write_large_pack(folder / "large.rules")


def tables(build: Build, pace: Pace) -> list[Table]:
    return [Table(["After a keystroke in", "Completion", "Diagnostics, half written", "Diagnostics, sound"], {
        "keystroke": lambda: measure(build, pace, "Innovation", SOURCE / "rules/innovation/age05.rules",
                                     "on demand {", " you."),
        "keystroke-large": lambda: measure(build, pace, f"{LARGE_PACK_CARDS:,} cards in one file", large_pack(build),
                                           "draw(owner, 1)", "; owner."),
    })]
