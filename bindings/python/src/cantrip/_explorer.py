"""Runs the explorer with properties that are written in Python."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import FrameType
from typing import Any, NoReturn

from . import _library as library
from ._errors import ClosedError, FailedError, InvalidError, Status, error_for
from ._files import Source
from ._match import Match, Option
from ._memory import Memory
from ._pack import Pack, load
from ._replay import Replay
from ._rules import Rules
from ._view import View

Property = Callable[[Match], object]

# A signal or a failure ends the run between two calls of so many games, the size of the explorer's own rounds.
GAMES_A_CALL = 64


@dataclasses.dataclass(frozen=True)
class Failure:
    """The smallest game that shows a failure. `Replay` reads its journal."""

    property: str
    message: str
    position: str
    commands: list[str]
    test: str
    journal: str = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True)
class Report:
    """What the explorer found. `data` is the whole report, with the warnings and coverage, as in doc/explore.md."""

    seed: int
    games: int
    failures: list[Failure]
    text: str = dataclasses.field(repr=False)
    data: dict[str, Any] = dataclasses.field(repr=False)

    def __str__(self) -> str:
        return self.text


class PropertyError(FailedError, AssertionError):
    """The explorer has found a failure. The message shows the smallest game."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message, report)
        self.report = report


class _LentMatch(Match):
    """The explorer's own match, for the length of one call of a property."""

    def __init__(self, rules: Rules, pointer: int) -> None:
        super().__init__(rules, Memory(pointer, None, rules.memory))
        self._views: list[View] = []

    def view(self, viewer: int, *, follow: bool = False) -> View:
        with self._lock:
            self._views.append(super().view(viewer, follow=follow))
            return self._views[-1]

    def close(self) -> None:
        with self._lock:
            while self._views:
                self._views.pop().close()
            super().close()

    def _refuse(self) -> NoReturn:
        raise ClosedError("a property cannot keep its match; keep a clone()")


def _holds(test: Property, match: Match) -> bool:
    result = test(match)
    return result is None or bool(result)


class _Judge:
    """Calls the properties. No exception can pass through the library, so one that must end the run waits here."""

    def __init__(self, explorer: Memory, properties: list[Property]) -> None:
        self.explorer = explorer
        self.properties = properties
        self.rules: Rules | None = None
        self.interruption: BaseException | None = None
        self.is_in_property = False
        self.raised: dict[tuple[int, int], BaseException] = {}  # By the property's index and the state's checksum.

    def judge(self, index: int | None, pointer: int) -> bool:
        if self.interruption:
            return True
        self.rules = self.rules or Rules(Memory(library.bundle_pack_of(pointer), None, self.explorer))
        index = index or 0
        with _LentMatch(self.rules, pointer) as match:
            try:
                try:
                    self.is_in_property = True
                    return _holds(self.properties[index], match)
                finally:
                    self.is_in_property = False
            except (KeyboardInterrupt, SystemExit) as interruption:
                self.interruption = interruption
            except BaseException as error:  # That takes in pytest's own failures.
                self.raised[index, library.match_checksum(pointer)] = error
        return self.interruption is not None

    @contextlib.contextmanager
    def hearing_signals(self) -> Iterator[None]:
        """Python runs a handler as the next property is being called, where ctypes would drop what it raises."""

        def handle(number: int, frame: FrameType | None) -> None:
            try:
                handlers[number](number, frame)
            except BaseException as interruption:
                self.interruption = interruption
                if self.is_in_property:
                    raise

        numbers = signal.valid_signals() if threading.current_thread() is threading.main_thread() else ()
        handlers = {int(number): handler for number in numbers if callable(handler := signal.getsignal(number))}
        try:
            for number in handlers:
                signal.signal(number, handle)
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def _run(explorer: Memory, properties: dict[str, Property], games: int) -> dict[tuple[int, int], BaseException]:
    """Returns what the properties have raised."""
    judge = _Judge(explorer, list(properties.values()))
    callback = library.Property(judge.judge)
    for index, name in enumerate(properties):
        if status := library.explorer_add_property(explorer.pointer, library.to_text(name), callback, index):
            raise error_for(status, f"'{name}' is not a plain name, or is that of another property or event".encode())
    for left in range(games, 0, -GAMES_A_CALL):
        with judge.hearing_signals():
            status = library.explorer_run(explorer.pointer, min(left, GAMES_A_CALL))
        if judge.interruption:
            raise judge.interruption
        if status == Status.FAILED:
            break
        if status:
            raise error_for(status, library.explorer_report(explorer.pointer, library.TEXT))
    return judge.raised


def _read_report(explorer: Memory) -> Report:
    data = json.loads(library.from_text(library.explorer_report(explorer.pointer, library.JSON)))
    failures = []
    for index, found in enumerate(data["failures"]):
        parts = found | {"journal": library.from_text(library.explorer_journal(explorer.pointer, index) or b"")}
        failures.append(Failure(**{field.name: parts[field.name] for field in dataclasses.fields(Failure)}))
    text = library.from_text(library.explorer_report(explorer.pointer, library.TEXT))
    return Report(data["seed"], data["games"], failures, text, data)


def _name_properties(properties: Iterable[Property] | Mapping[str, Property]) -> dict[str, Property]:
    if isinstance(properties, Mapping):
        named = dict(properties)
    else:
        named = {}
        for number, test in enumerate(properties, 1):
            name = getattr(test, "__name__", "")
            named[name if name.isidentifier() and name not in named else f"property_{number}"] = test
    if not all(map(callable, named.values())):
        raise TypeError("a property must be a function of a match")
    return named


def explore(
    pack: Pack | Source,
    properties: Iterable[Property] | Mapping[str, Property] = (),
    *,
    games: int = 200,
    seed: int | None = None,
    players: int | None = None,
    options: Mapping[str, Option] | None = None,
    position: str | None = None,
    skip: Iterable[str] = (),
    check: bool = True,
) -> Report:
    """Plays games that try to break the built-in properties, the pack's invariants and these properties.

    A property is called with the match whenever no rule is paused. It fails by raising, or by returning something false
    other than None. With `check`, a failure raises `PropertyError`. Players and options vary unless they are given.
    """
    __tracebackhide__ = True
    named = _name_properties(properties)
    pack = pack if isinstance(pack, Pack) else load(pack)
    if library.to_int(games) < 1:
        raise ValueError(f"the explorer must play at least one game, not {games}")
    with pack.match(
        players=players, seed=seed, options=options, position=position, journal=False, start=False
    ) as match:
        explorer = Memory(library.explorer_new(match._open().pointer), library.explorer_free, match._rules.memory)
    for name in [skip] if isinstance(skip, str) else skip:
        if named.pop(name, None) is None and library.explorer_skip(explorer.pointer, library.to_text(name)):
            raise InvalidError(f"there is no property, invariant or event '{name}' to skip")
    raised = _run(explorer, named, games)
    report = _read_report(explorer)
    if not check or not report.failures:
        return report
    lines = [report.text.rstrip("\n"), ""]
    causes = []
    for failure in report.failures:
        if failure.property not in named:
            continue
        lines.append(f"The test above only plays that game. It cannot call {failure.property}, so keep this one.")
        if cause := raised.get((list(named).index(failure.property), Replay(failure.journal).run().checksum)):
            causes.append(cause)
            lines.append(f"{failure.property} raised {''.join(traceback.format_exception_only(cause)).rstrip()}")
    lines.append(f"To see this again, pass seed={report.seed}.")
    raise PropertyError("\n".join(lines), report) from (causes[0] if causes else None)
