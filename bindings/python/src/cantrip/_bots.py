"""The built-in bots, the pack's policies, and the tree search."""

from __future__ import annotations

from ctypes import c_int, c_uint64, c_void_p
from typing import NamedTuple

from . import _library as library
from ._errors import Status, error_for
from ._match import Match, Move
from ._memory import Memory, Resource

# About a millisecond, so that Ctrl-C is soon heard.
WORK_OF_A_SLICE = 1000


class Bot:
    """A policy of the pack, "random", "eager", or for a turn-based pack "mcts" or "mcts:PLAYOUTS"."""

    def __init__(self, name: str = "random", seed: int | None = None) -> None:
        self.name = name
        self._random = library.to_seed(seed)

    def pick(self, match: Match, seat: int) -> Move | None:
        """The move that it would make, from what the seat sees. None if the seat has no move, or the bot waits."""
        random, index = c_uint64(self._random), c_int()
        with match._lock:
            match._call(library.match_suggest, library.to_int(seat), library.to_text(self.name), random, index)
            self._random = random.value
            match._listing = object()
            return match._listed_move(index.value, seat) if index.value >= 0 else None

    def __repr__(self) -> str:
        return f"Bot({self.name!r})"


class Candidate(NamedTuple):
    """A move, its playouts, and their mean value: from 0 for a loss to 1 for a win, or None before the first."""

    move: Move
    visits: int
    value: float | None


class Search(Resource):
    """The search of the bot "mcts" among a seat's moves. It can be read at any time, and leaves the match alone."""

    def __init__(self, match: Match, seat: int, playouts: int = 1000, seed: int | None = None) -> None:
        made = c_void_p()
        with match._lock:
            match._call(library.search_new, library.to_int(seat), library.to_int(playouts), library.to_seed(seed), made)
            super().__init__(Memory(made.value, library.search_free, match._rules.memory))
        self.seat = seat

    def step(self, work: int = WORK_OF_A_SLICE) -> bool:
        """Does so much work, where a unit is about one simple move. Returns whether there is more to do."""
        with self._lock:
            memory = self._open()
            status: int = library.search_run(memory.pointer, library.to_int(work))
        if status not in (Status.OK, Status.END):
            raise error_for(status, b"the least work is 1" if work < 1 else None)
        return status == Status.OK

    def run(self) -> Move | None:
        """Runs to the end, and returns the best move. Other threads run meanwhile."""
        while self.step():
            pass
        return self.best

    def _move(self, index: int) -> Move:
        return Move(library.from_text(library.search_move_text(self._open().pointer, index)), self.seat, self.seat)

    @property
    def playouts(self) -> int:
        """How many have ended."""
        with self._lock:
            return int(library.search_playouts(self._open().pointer))

    @property
    def best(self) -> Move | None:
        """The best move so far. None only if the seat has no move."""
        with self._lock:
            index = library.search_best(self._open().pointer)
            return self._move(index) if index >= 0 else None

    @property
    def candidates(self) -> list[Candidate]:
        """In the order of the seat's moves."""
        with self._lock:
            pointer = self._open().pointer
            values = [library.search_value(pointer, index) for index in range(library.search_move_count(pointer))]
            return [
                Candidate(self._move(index), library.search_visits(pointer, index), value if value >= 0 else None)
                for index, value in enumerate(values)
            ]
