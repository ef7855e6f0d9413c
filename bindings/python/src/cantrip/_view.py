"""Views: what one viewer sees, the steps that keep it up to date, tooltips and expressions."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from ctypes import c_void_p
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _library as library
from ._errors import MisuseError, Status
from ._memory import Memory, Resource
from ._rules import Rules
from ._values import Entity, Face, Record, Word, copy_members, copy_value, read_value

if TYPE_CHECKING:
    from ._match import Match

ROOT, GAME = -1, -2


class StepSort(Word):
    EVENT = 1
    ADDED = 2
    REMOVED = 3
    MOVED = 4
    RENAMED = 5
    TURNED = 6
    CHANGED = 7
    UNDONE = 8
    RESET = 9


@dataclasses.dataclass(frozen=True)
class Step:
    """One change to a view, or an event that its viewer hears. doc/views.md lists the members of each sort."""

    sort: StepSort
    members: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.members[name]


class Modifier(NamedTuple):
    """A line of a tooltip."""

    rule: str
    source: Face
    mechanic: str | None
    operation: str
    known: bool
    amount: Any
    value: Any


class Tooltip(NamedTuple):
    """Why a field has its value, as far as the viewer can tell."""

    base: Any
    modifiers: list[Modifier]
    value: Any
    complete: bool


class Expression(Resource):
    """A pure expression of the rule language, from `Pack.expression`."""

    def __init__(self, rules: Rules, text: str, subject: str | None) -> None:
        super().__init__(rules.compile(text, subject))
        self.text = text
        self.subject = subject

    def _compiled_for(self, rules: Rules) -> Memory:
        """A replay and the explorer each have a pack of their own."""
        memory = self._open()
        return memory if memory.parent is rules.memory else rules.compile_once(self.text, self.subject)


def _handle_of(thing: Entity | Face | int) -> int:
    return library.to_int(thing.handle if isinstance(thing, Entity | Face) else thing)


class View(Resource):
    """What one viewer sees, from `Match.view`. It stays as it is until it is updated, or takes a step."""

    def __init__(self, match: Match, viewer: int, follow: bool) -> None:
        made = c_void_p()
        with match._lock:
            if status := library.view_new(match._open().pointer, library.to_int(viewer), made):
                raise match._error(status)
            super().__init__(Memory(made.value, library.view_free, match._rules.memory), match._lock)
            self.match = match
            self.viewer = viewer
            self._numbers = match._rules.numbers
            self._follows = follow
            self._moment = 0  # Values are good only at the moment at which they were read.
            if follow and (status := library.view_follow(made, None, None)):
                self.close()
                raise match._error(status)

    def close(self) -> None:
        with self._lock:
            self._moment += 1
            super().close()

    def _number_of(self, name: str) -> int:
        pack = self._open().parent
        assert pack
        number: int = library.pack_name(pack.pointer, library.to_text(name))
        if number:
            self._numbers[name] = number
        return number

    def _call(self, function: Callable[..., int], *arguments: object) -> bool:
        """Returns False at the end of the steps. The caller holds the lock."""
        self.match._open()
        status = function(self._open().pointer, *arguments)
        if status and status != Status.END:
            raise self.match._error(status)
        return not status

    def get(self, handle: int) -> Any:
        """The `Entity` with the handle, or None."""
        with self._lock:
            return read_value(self, library.view_get(self._open().pointer, library.to_int(handle)))

    def _entity(self, handle: int, name: str) -> Entity:
        with self._lock:
            pointer = library.view_get(self._open().pointer, handle)
            if not pointer:
                raise LookupError(f"the view has no {name}")
            return Entity(self, pointer)

    @property
    def root(self) -> Record:
        """The phase, the choices, the legal and blocked moves and so on, as doc/views.md lists them."""
        with self._lock:
            return Record(self, library.view_get(self._open().pointer, ROOT))

    @property
    def game(self) -> Entity:
        return self._entity(GAME, "game yet")

    def player(self, seat: int) -> Entity:
        is_seat = 0 < library.to_int(seat) < 100 + GAME  # The handles from -100 down are the view's own.
        return self._entity(GAME - seat if is_seat else 0, "such seat")

    def update(self) -> None:
        """Brings the view up to date at once, and drops any steps that are waiting."""
        with self._lock:
            self._moment += 1
            self._call(library.view_update)

    def steps(self) -> Iterator[Step]:
        """Takes the steps of a view that follows its match, one by one. The view shows each as it is given."""
        if not self._follows:
            raise MisuseError("the view has no steps; make it with follow=True")
        return iter(self._next_step, None)

    def _next_step(self) -> Step | None:
        step = c_void_p()
        with self._lock:
            self._moment += 1
            if not self._call(library.view_next, step):
                return None
            return Step(StepSort(library.value_integer(step)), copy_members(step.value or 0))

    def _ask(self, function: Callable[..., int], *arguments: object) -> Any:
        answer = c_void_p()
        with self._lock:
            self._call(function, *arguments, answer)
            return copy_value(answer.value or 0)

    def explain(self, thing: Entity | Face | int, field: str) -> Tooltip:
        """Accounts for a field of an entity or a mechanic, or of what has the handle, as the match is now."""
        with self._lock:
            tip = self._ask(library.view_explain, _handle_of(thing), self._number_of(field))
        lines = [Modifier(*map(line.get, Modifier._fields)) for line in tip["modifiers"]]
        return Tooltip(tip["base"], lines, tip["value"], tip["complete"])

    def evaluate(self, expression: Expression | str, subject: Entity | Face | int = 0) -> Any:
        """Works out an expression as the match is now. It is refused if it needs what the viewer cannot see."""
        rules = self.match._rules
        if isinstance(expression, Expression):
            compiled = expression._compiled_for(rules)
        else:
            compiled = rules.compile_once(expression, None)
        return self._ask(library.view_evaluate, compiled.pointer, _handle_of(subject))
