"""Many games of one pack, stepped together by numbered actions, with their observations in numpy arrays."""

from __future__ import annotations

import concurrent.futures
import functools
import itertools
import os
import re
import warnings
from collections.abc import Callable, Mapping
from ctypes import POINTER, c_char_p, c_int, c_int64, c_uint64, c_void_p
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _library as library
from ._errors import Error, InvalidError, MisuseError, RefusedError, Status, error_for
from ._files import Source
from ._match import Match, Option
from ._memory import Memory, Resource
from ._pack import Pack, load

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _declare(name: str, result: Any, *parameters: Any, releases_gil: bool = False) -> Any:
    return library.declare("environment_" + name, result, c_void_p, *parameters, releases_gil=releases_gil)


_new = _declare("new", c_void_p)
_free = _declare("free", None)
_set = _declare("set", c_int, c_char_p, c_int64)
_set_bot = _declare("set_bot", c_int, c_int, c_char_p)
_open = _declare("open", c_int, c_int)
_message = _declare("message", c_char_p, c_int)
_players = _declare("players", c_int)
_action_count = _declare("action_count", c_int)
_feature_count = _declare("feature_count", c_int)
_action_name = _declare("action_name", c_char_p, c_int)
_feature_name = _declare("feature_name", c_char_p, c_int)
_reset = _declare("reset", c_int, c_int, c_int, c_uint64, *[c_void_p] * 3, releases_gil=True)
_check = _declare("check", c_int, c_int, c_int, c_void_p)
_step = _declare("step", c_int, c_int, c_int, *[c_void_p] * 6, releases_gil=True)
_observe = _declare("observe", c_int, c_int, c_int, c_void_p, c_void_p)
_seed = _declare("seed", c_uint64, c_int)
_clone_match = _declare("clone_match", c_void_p, c_int)
_pose = _declare("pose", c_int, c_int, c_void_p, c_int)
_translate = _declare("translate", c_int, c_int, c_int, POINTER(c_char_p))

_FINISHED = 1
_BETWEEN_FAULTS = re.compile(r"\n(?=game \d+, with the seed \d+: )")

Observation = NDArray[numpy.float32]
Mask = NDArray[numpy.bool_]


class Settings(TypedDict, total=False):
    """What every environment takes by keyword. doc/learning.md describes them."""

    players: int
    options: Mapping[str, Option]
    position: str
    reward: Literal["result", "score"]
    ticks: int
    steps: int
    rows: int
    twins: int
    numbers: int
    product: int
    merge: bool


def _load_fastest(source: Source) -> Pack:
    try:
        return load(source, engine="native")
    except MisuseError:  # There is no C compiler.
        return load(source)


class VectorEnv(Resource):
    """So many games of a pack, which start again as they end. `bots` gives some seats to bots, as in {2: "eager"}.

    Each array has a row for each game, and each step overwrites it. In game `i` the seat `seats[i]` is to act: it sees
    `observations[i]`, and may take the actions that are true in `masks[i]`. `rewards[i, seat - 1]` is what a seat got.
    """

    def __init__(
        self,
        pack: Pack | Source,
        games: int,
        seed: int | None = None,
        *,
        bots: Mapping[int, str | None] | None = None,
        threads: int = 1,
        restart: bool = True,
        **settings: Unpack[Settings],
    ) -> None:
        self.pack = pack if isinstance(pack, Pack) else _load_fastest(pack)
        self.games = library.to_int(games)
        if library.to_int(threads) < 1:
            raise InvalidError(f"there must be at least one thread, not {threads}")
        if bots is not None and not isinstance(bots, Mapping):
            raise TypeError('bots maps seats to their bots, as in {2: "eager"}')
        self._settings = settings
        self._restarts = restart
        self._rules = self.pack._rules
        super().__init__(self._make(self.games, bots or {}, restart))
        pointer = self._open().pointer
        self.players: int = _players(pointer)
        self._actions = numpy.zeros(self.games, numpy.int32)
        self._observations = numpy.zeros((self.games, _feature_count(pointer)), numpy.float32)
        self._masks = numpy.zeros((self.games, _action_count(pointer)), numpy.bool_)
        self._rewards = numpy.zeros((self.games, self.players), numpy.float32)
        self._seats = numpy.zeros(self.games, numpy.int32)
        self._outcomes = numpy.zeros(self.games, numpy.uint8)
        arrays = self._actions, self._observations, self._masks, self._rewards, self._seats, self._outcomes
        self._addresses = [array.ctypes.data for array in arrays]
        threads = min(threads, self.games)
        ends = [self.games * thread // threads for thread in range(threads + 1)]
        self._ranges = [(first, end - first) for first, end in itertools.pairwise(ends)]
        self._start_pool()
        self._adviser: Memory | None = None
        self.reset(seed)

    def _make(self, games: int, bots: Mapping[int, str | None], restart: bool) -> Memory:
        numbers: dict[str, Any] = dict(self._settings)
        if unknown := numbers.keys() - Settings.__annotations__.keys():
            raise TypeError(f"there is no setting '{min(unknown)}'; they are {', '.join(Settings.__annotations__)}")
        reward = numbers.pop("reward", "result")
        if reward not in ("result", "score"):
            raise InvalidError(f"the reward is 'result' or 'score', not {reward!r}")
        with Match._new(self._rules) as match:
            match._set_up(numbers.pop("players", None), 0, numbers.pop("options", None), numbers.pop("position", None))
            memory = Memory(_new(match._open().pointer), _free, self._rules.memory)
        for name, value in {**numbers, "score": reward == "score", "restart": restart}.items():
            _call(_set, memory, -1, name.encode(), library.to_int(value, 64))
        for seat, bot in bots.items():
            _call(_set_bot, memory, -1, library.to_int(seat), None if bot is None else library.to_text(bot))
        _call(_open, memory, -1, games)
        return memory

    def _start_pool(self) -> None:
        helpers = len(self._ranges) - 1
        self._pool = concurrent.futures.ThreadPoolExecutor(helpers, "cantrip") if helpers else None
        self._process = os.getpid()

    def close(self) -> None:
        """Frees the games and ends the threads. The arrays keep their last values."""
        with self._lock:
            if self._pool:
                self._pool.shutdown()
            self._adviser = None
            super().close()

    # The arrays are given as views, which cannot be resized under the library.

    @property
    def observations(self) -> Observation:
        return self._observations[:]

    @property
    def masks(self) -> Mask:
        return self._masks[:]

    @property
    def rewards(self) -> NDArray[numpy.float32]:
        return self._rewards[:]

    @property
    def seats(self) -> NDArray[numpy.int32]:
        """Counted from 1. Without `restart`, a game that has ended has 0, and ignores its action."""
        return self._seats[:]

    @property
    def terminated(self) -> Mask:
        """Whether the last step ended the game by its rules."""
        return numpy.equal(self._outcomes, _FINISHED)

    @property
    def truncated(self) -> Mask:
        """Whether the last step ended it otherwise: at the limit of steps, with no move for anyone, or in a fault."""
        return numpy.greater(self._outcomes, _FINISHED)

    # Names

    def _names(self, function: Callable[[int, int], bytes], count: int) -> tuple[str, ...]:
        memory = self._open()
        return tuple(library.from_text(function(memory.pointer, index)) for index in range(count))

    @functools.cached_property
    def action_names(self) -> tuple[str, ...]:
        return self._names(_action_name, self._masks.shape[1])

    @functools.cached_property
    def feature_names(self) -> tuple[str, ...]:
        return self._names(_feature_name, self._observations.shape[1])

    @functools.cached_property
    def parts(self) -> Mapping[str, slice]:
        """Where each part of an observation lies, by a name such as "me.hand"."""
        parts: dict[str, slice] = {}
        for index, name in enumerate(self.feature_names):
            part = name.partition(":")[0]
            parts[part] = slice(parts[part].start if part in parts else index, index + 1)
        return parts

    # Playing

    def _run(self, function: Callable[..., int], *arguments: int) -> list[Error]:
        """Calls it for each range of games, and gives what went wrong. The caller holds the lock."""
        memory = self._open()

        def run_range(first: int, count: int) -> Error | None:
            status = function(memory.pointer, first, count, *arguments)
            return error_for(status, _message(memory.pointer, first)) if status else None

        if self._pool and self._process != os.getpid():  # A fork has none of its parent's threads.
            self._start_pool()
        if not self._pool:
            error = run_range(0, self.games)
            return [error] if error else []
        try:
            others = [self._pool.submit(run_range, *each) for each in self._ranges[1:]]
            errors = [run_range(*self._ranges[0]), *(other.result() for other in others)]
        except BaseException:
            self.close()  # Some games may still be in use, or have been stepped without the rest.
            raise
        return [error for error in errors if error]

    def _report(self, errors: list[Error], has_started_games: bool) -> None:
        """Warns of each fault that the games have got past, and raises anything else."""
        for error in errors:
            if error.status != Status.FAULT:
                raise error
        faults = [fault for error in errors for fault in _BETWEEN_FAULTS.split(error.message)]
        if faults and has_started_games and not self._seats.all():
            start = f"game {self._seats.argmin()},"
            raise error_for(Status.FAULT, [fault for fault in faults if fault.startswith(start)][-1].encode())
        for fault in faults:
            warnings.warn(fault, RuntimeWarning, stacklevel=3)

    def reset(self, seed: int | None = None) -> None:
        """Starts every game afresh, with a seed from the system unless one is given."""
        _, observations, masks, _, seats, _ = self._addresses
        with self._lock:
            self.seed = library.to_seed(seed)
            self._rewards.fill(0)
            self._outcomes.fill(0)
            self._report(self._run(_reset, self.seed, observations, masks, seats), True)

    def step(self, actions: ArrayLike) -> None:
        """Takes one action in each game. If a mask rules one out, it raises `RefusedError` and changes nothing.

        A game in which the rules fault is truncated, with a warning that has its seed and the cause.
        """
        given = numpy.asarray(actions)
        if given.dtype.kind not in "iu" or given.shape != self._actions.shape:
            raise InvalidError(f"expected {self.games} integers as actions, not {given.dtype} of shape {given.shape}")
        with self._lock:
            self._actions[:] = given
            if given.dtype != numpy.int32 and (wrapped := given != self._actions).any():
                raise RefusedError(f"game {wrapped.argmax()}: there is no action {given[wrapped][0]}")
            if self._pool:
                _call(_check, self._open(), 0, 0, self.games, self._addresses[0])
            if errors := self._run(_step, *self._addresses):
                self._report(errors, self._restarts)

    # One game

    def _game(self, game: int) -> int:
        if not 0 <= library.to_int(game) < self.games:
            raise IndexError(f"there is no game {game} among {self.games}")
        return int(game)

    def _observe(self, memory: Memory, game: int, seat: int) -> tuple[Observation, Mask]:
        observation, mask = numpy.empty_like(self._observations[0]), numpy.empty_like(self._masks[0])
        _call(_observe, memory, game, game, library.to_int(seat), observation.ctypes.data, mask.ctypes.data)
        return observation, mask

    def observe(self, game: int, seat: int) -> tuple[Observation, Mask]:
        """A new observation and mask for any seat. The mask is all false unless that seat is to act."""
        with self._lock:
            return self._observe(self._open(), self._game(game), seat)

    def match(self, game: int) -> Match:
        """A clone of a game's match as it is now."""
        with self._lock:
            return Match._own(self._rules, _clone_match(self._open().pointer, self._game(game)))

    def seed_of(self, game: int) -> int:
        """The seed of a game's match."""
        with self._lock:
            return int(_seed(self._open().pointer, self._game(game)))

    def suggest(self, match: Match, seat: int, policy: Callable[[Observation, Mask], int]) -> str | None:
        """The move that a policy makes in any match of this pack, for `match.apply(move, seat)`.

        It is None if the seat has no move, or waits. The policy is called for each action that the move takes.
        """
        move = c_char_p()
        with self._lock:
            self._open()
            adviser = self._adviser = self._adviser or self._make(1, {}, False)
            with match._lock:
                status = _pose(adviser.pointer, 0, match._open().pointer, library.to_int(seat))
            if status == Status.END:
                return None
            if status:
                raise error_for(status, _message(adviser.pointer, 0))
            while move.value is None:
                _call(_translate, adviser, 0, 0, library.to_int(policy(*self._observe(adviser, 0, seat))), move)
            return library.from_text(move.value) or None


def _call(function: Callable[..., int], memory: Memory, game: int, *arguments: object) -> None:
    """The game is the one that has the message."""
    if status := function(memory.pointer, *arguments):
        raise error_for(status, _message(memory.pointer, game))
