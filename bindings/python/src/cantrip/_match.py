"""Matches: their moves, their commands, and their copies."""

from __future__ import annotations

import ctypes
import json
import operator
from collections.abc import Callable, Mapping, Sequence
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from . import _library as library
from ._errors import Error, MisuseError, RefusedError, StaleError, Status, error_for
from ._memory import Memory, Resource
from ._rules import Engine, Rules, unpack
from ._values import Word
from ._view import View

if TYPE_CHECKING:
    from ._pack import Pack

HOST = 0
SPECTATOR = -1

Option = str | int | bool | Sequence["Option"]


class Phase(Word):
    NEW = 0
    PLAYING = 1
    ASKING = 2
    OVER = 3
    HALTED = 4


class Ending(Word):
    RULES = 1
    RESIGNATION = 2
    TIME_LIMIT = 3
    HALT = 4


class Result(NamedTuple):
    """How a command came out. It is false if a rule cancelled the move, and the message then has the reason."""

    applied: bool
    message: str = ""

    def __bool__(self) -> bool:
        return self.applied


_APPLIED = Result(True)
_PHASES = tuple(Phase)
_OVER = int(Phase.OVER)


def _write_option(value: Option) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Sequence):
        return f"[{', '.join(map(_write_option, value))}]"
    return str(operator.index(value))


class Move:
    """A seat's move, as the viewer spells it. It can be kept, and be applied to a copy of its match too."""

    __slots__ = ("_index", "_listing", "seat", "text", "viewer")

    def __init__(self, text: str, seat: int, viewer: int) -> None:
        self.text = text
        self.seat = seat
        self.viewer = viewer
        self._listing: object = self.__class__  # While this is its match's listing, the index stands for the text.
        self._index = -1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and (self.text, self.viewer) == (other.text, other.viewer)

    def __hash__(self) -> int:
        return hash((self.text, self.viewer))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Move({self.text!r}, seat={self.seat}, viewer={self.viewer})"

    def __reduce__(self) -> tuple[object, ...]:
        return Move, (self.text, self.seat, self.viewer)


class Moves(Sequence[Move]):
    """The legal moves until the match's next command. Each is spelt out only when it is asked for."""

    __slots__ = ("_commands", "_count", "_listing", "_match", "_viewer")

    def __init__(self, match: Match, viewer: int, count: int) -> None:
        self._match = match
        self._viewer = viewer
        self._count = count
        self._commands = match._commands
        self._listing = match._listing = object()

    def __len__(self) -> int:
        return self._count

    def _find(self, index: int) -> int:
        """Has the library hold this list again, if it has made another since."""
        match = self._match
        if match._listing is not self._listing:
            match._open()
            if match._commands != self._commands:
                raise StaleError("the match has moved on since these moves were listed; list(moves) keeps them")
            match.moves(self._viewer)
            match._listing = self._listing
        index = operator.index(index)
        if not -self._count <= index < self._count:
            raise IndexError(f"there is no move {index} among {self._count}")
        return index % self._count

    @overload
    def __getitem__(self, index: int) -> Move: ...

    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...

    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return [self[each] for each in range(self._count)[index]]
        with self._match._lock:
            return self._match._listed_move(self._find(index), self._viewer)

    def choose(self, index: int) -> Result:
        """Applies a move without spelling it out. This is the fast way to play."""
        match = self._match
        with match._lock:
            is_ready = match._listing is self._listing and type(index) is int and 0 <= index < self._count
            return match._choose(index if is_ready else self._find(index))

    def __repr__(self) -> str:
        is_current = self._match._commands == self._commands and not self._match.closed
        return f"<Moves {[move.text for move in self] if is_current else 'that are out of date'}>"


class Match(Resource):
    """One game under a pack, from `Pack.match`. A viewer is a seat counted from 1, `HOST` or `SPECTATOR`."""

    def __init__(self, rules: Rules, memory: Memory) -> None:
        super().__init__(memory)
        self._kept: Rules | None = rules
        self._commands = 0
        self._listing: object = None  # Stands for the list of moves that the library holds.
        self._pointer: int | None = memory.pointer  # Once closed it is NULL, which the library refuses.
        self._count = c_int()
        self._count_pointer = ctypes.byref(self._count)
        self._history = 0

    @property
    def _rules(self) -> Rules:
        return self._kept or self._refuse()

    def close(self) -> None:
        with self._lock:
            self._kept = self._listing = self._pointer = None
            super().close()

    def _error(self, status: int) -> Error:
        return error_for(status, library.match_message(self._open().pointer))

    def _call(self, function: Callable[..., int], *arguments: object) -> None:
        """For any function that returns a status, and may list moves."""
        __tracebackhide__ = True
        with self._lock:
            self._listing = None
            if status := function(self._open().pointer, *arguments):
                raise self._error(status)

    def _read(self, function: Callable[..., Any], *arguments: object) -> Any:
        with self._lock:
            return function(self._open().pointer, *arguments)

    def _read_text(self, function: Callable[..., int], *arguments: object) -> str:
        text = c_char_p()
        with self._lock:
            self._call(function, *arguments, text)
            return library.from_text(text.value)

    def _move_on(self) -> None:
        self._commands += 1
        self._listing = None

    def _command(self, function: Callable[..., int], *arguments: object) -> Result:
        """The caller holds the lock."""
        self._move_on()
        status = function(self._pointer, *arguments)
        return self._result(status) if status else _APPLIED

    def _choose(self, index: int) -> Result:
        """As `_command`, with as few calls as can be."""
        self._commands += 1
        self._listing = None
        status = library.match_choose(self._pointer, index)
        return self._result(status) if status else _APPLIED

    def _result(self, status: int) -> Result:
        if status == Status.CANCELLED:
            return Result(False, library.from_text(library.match_message(self._pointer)))
        if status in (Status.REFUSED, Status.MISUSE):
            self._commands -= 1
        raise self._error(status)

    # Starting

    @classmethod
    def _new(cls, rules: Rules) -> Match:
        return cls._own(rules, library.match_new(rules.memory.pointer))

    @staticmethod
    def _own(rules: Rules, pointer: int | None) -> Match:
        return Match(rules, Memory(pointer, library.match_free, rules.memory))

    def _set_up(
        self, players: int | None, seed: int | None, options: Mapping[str, Option] | None, position: str | None
    ) -> None:
        self._call(library.match_set_seed, library.to_seed(seed))
        if players is not None:
            self._call(library.match_set_players, library.to_int(players))
        for name, value in (options or {}).items():
            self._call(library.match_set_option, library.to_text(name), library.to_text(_write_option(value)))
        if position is not None:
            text = library.to_bytes(position)
            self._call(library.match_set_position, text, len(text))

    def start(self) -> None:
        """Runs the set-up of a match that was made with `start=False`."""
        with self._lock:
            self._command(library.match_start)

    # Playing

    def moves(self, viewer: int = HOST) -> Moves:
        """A seat's legal moves, or for the host those of all seats."""
        viewer = library.to_int(viewer)
        with self._lock:
            self._listing = None
            if status := library.match_list_moves(self._pointer, viewer, self._count_pointer):
                raise self._error(status)
            return Moves(self, viewer, self._count.value)

    def _listed_move(self, index: int, viewer: int) -> Move:
        pointer = self._pointer
        text = library.match_move_text(pointer, index)
        if text is None:
            raise self._error(Status.FAULT)
        move = Move(text.decode(), viewer or library.match_move_seat(pointer, index), viewer)
        move._listing = self._listing
        move._index = index
        return move

    def apply(self, move: Move | str, viewer: int | None = None) -> Result:
        """Applies a move, or a command such as "p1 play thrust#2". A seat leaves out its name: "play thrust@4".

        Text is the host's unless a viewer is given.
        """
        if isinstance(viewer, (str, Move)):
            raise TypeError('the move comes first, as in apply("end_turn", 1)')
        with self._lock:
            if isinstance(move, Move):
                if viewer is not None and viewer != move.viewer:
                    raise MisuseError(f"the move was listed for viewer {move.viewer}, not for viewer {viewer}")
                if move._listing is self._listing:
                    return self._choose(move._index)
                viewer, move = move.viewer, move.text
            return self._command(library.match_apply, library.to_int(viewer or HOST), library.to_text(move))

    def aim(self, move: Move, x: int, y: int) -> Move:
        """For a move that takes a point, the same move at the point of its grid that is nearest to this one."""
        with self._lock:
            index = move._index
            if move._listing is not self._listing:
                moves = list(self.moves(move.viewer))
                if move not in moves:
                    raise RefusedError(f"'{move}' is not among the listed moves")
                index = moves.index(move)
            self._call(library.match_aim, index, library.to_int(x, 64), library.to_int(y, 64))
            self._listing = object()
            return self._listed_move(index, move.viewer)

    def advance(self, ticks: int = 1) -> None:
        """Applies ticks. It stops early at a choice or the end, and `clock` tells how far it got."""
        with self._lock:
            self._command(library.match_advance, library.to_int(ticks))

    # Undo

    def keep_history(self, commands: int) -> None:
        """From now on, keeps so many of the latest commands for `undo` and `back_out`."""
        with self._lock:
            self._call(library.match_keep_history, library.to_int(commands))
            self._history = commands

    def undo(self, viewer: int = HOST) -> None:
        """Takes back the last command. A seat is refused if something hidden or random has come out since."""
        with self._lock:
            self._command(library.match_undo, library.to_int(viewer))

    def back_out(self, viewer: int = HOST) -> None:
        """Takes back the last move with all its answers."""
        with self._lock:
            self._command(library.match_back_out, library.to_int(viewer))

    def _can(self, function: Callable[..., int], viewer: int) -> bool:
        with self._lock:
            self._listing = None
            return bool(self._read(function, library.to_int(viewer)))

    def can_undo(self, viewer: int = HOST) -> bool:
        return self._can(library.match_can_undo, viewer)

    def can_back_out(self, viewer: int = HOST) -> bool:
        return self._can(library.match_can_back_out, viewer)

    # Reading

    @property
    def pack(self) -> Pack:
        from ._pack import Pack

        return Pack(self._rules)

    @property
    def phase(self) -> Phase:
        phase: int = self._read(library.match_phase)
        return _PHASES[phase]

    @property
    def over(self) -> bool:
        """Whether it has ended or halted."""
        with self._lock:
            phase: int = library.match_phase(self._open().pointer)
        return phase >= _OVER

    @property
    def players(self) -> int:
        return int(self._read(library.match_players))

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def clock(self) -> int:
        """The number of ticks so far."""
        return int(self._read(library.match_clock))

    @property
    def winners(self) -> list[int]:
        """A match that is over with no winner is a draw."""
        return [seat for seat in self.seats if self._read(library.match_won, seat)]

    @property
    def resigned(self) -> list[int]:
        return [seat for seat in self.seats if self._read(library.match_resigned, seat)]

    @property
    def ending(self) -> Ending | None:
        ending = self._read(library.match_ending)
        return Ending(ending) if ending else None

    @property
    def checksum(self) -> int:
        """A digest of the state. Keep it from the seats, who could test guesses against it."""
        return int(self._read(library.match_checksum))

    def view(self, viewer: int, *, follow: bool = False) -> View:
        """What the viewer sees now. A view that follows the match can then take `steps` to keep up with it."""
        return View(self, viewer, follow)

    def evaluate(self, expression: str) -> Any:
        """Works out a pure expression, such as "count(p1.hand)", as the host. Entities are given by their names."""
        return json.loads(self._read_text(library.match_evaluate, library.to_text(expression)))

    def check(self) -> None:
        """Raises `FailedError` if one of the pack's invariants does not hold."""
        self._call(library.match_check)

    def position(self) -> str:
        """The whole state, as text that a match can start from. It is refused in mid-choice."""
        return self._read_text(library.match_position)

    @property
    def _has_journal(self) -> bool:
        return bool(self._read(library.bundle_has_journal))

    def _need_journal(self) -> None:
        if not self._has_journal:
            raise MisuseError("the match keeps no journal: it is a clone, or was made with journal=False")

    def journal(self) -> str:
        """The rules and every command so far, which `Replay` and the cantrip program read."""
        with self._lock:
            self._need_journal()
            return library.from_text(self._read(library.match_journal))

    def __repr__(self) -> str:
        return f"<Match, {'closed' if self.closed else self.phase.name.lower()}>"

    # Copies

    def clone(self) -> Match:
        """A quick copy, for looking ahead. Unlike that from `copy.copy`, it keeps no journal."""
        with self._lock:
            clone = library.match_clone(self._open().pointer)
            if not clone and self.phase == Phase.NEW:
                raise MisuseError("the match has not started")
            return self._own(self._rules, clone)

    def imagine(self, viewer: int, seed: int | None = None) -> Match:
        """A clone in which all that the viewer cannot know is dealt afresh."""
        copy = c_void_p()
        with self._lock:
            self._call(library.match_imagine, library.to_int(viewer), library.to_seed(seed), copy)
            return self._own(self._rules, copy.value)

    def _save(self, function: Callable[..., int]) -> bytes:
        start, size = c_void_p(), c_size_t()
        with self._lock:
            self._call(function, start, size)
            return ctypes.string_at(start, size.value)

    def save(self) -> bytes:
        """A snapshot with the journal, which `Pack.restore` reads in any later release. It holds every secret."""
        self._need_journal()
        return self._save(library.match_save)

    @classmethod
    def _restore(cls, rules: Rules, snapshot: bytes, trusted: bool, history: int) -> Match:
        match = cls._new(rules)._with_history(history)
        match._call(library.match_restore_trusted if trusted else library.match_restore, snapshot, len(snapshot))
        return match

    def _with_history(self, commands: int) -> Match:
        if commands:
            self.keep_history(commands)
        return self

    def __copy__(self) -> Match:
        if self._has_journal:
            return self._restore(self._rules, self.save(), True, self._history)
        return self.clone()._with_history(self._history)

    def __deepcopy__(self, memo: object) -> Match:
        return self.__copy__()

    def __reduce__(self) -> tuple[object, ...]:
        snapshot = self._save(library.match_save if self._has_journal else library.match_save_image)
        return Match._unpickle, (self._rules.packed, snapshot, self._history)

    @classmethod
    def _unpickle(cls, packed: tuple[bytes, Engine], snapshot: bytes, history: int) -> Match:
        """A pickle can run any code, so its snapshot may as well be trusted."""
        return cls._restore(unpack(packed), snapshot, True, history)
