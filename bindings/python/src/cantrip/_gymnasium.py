"""One seat of a pack as a Gymnasium environment, with bots in the other seats."""

from __future__ import annotations

import operator
import warnings
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy

from ._errors import InvalidError, MisuseError, RefusedError
from ._files import Source
from ._match import Match
from ._pack import Pack, load
from ._vector import Mask, Observation, Settings, VectorEnv

if TYPE_CHECKING:
    from typing_extensions import Unpack

MOST_REFUSALS = 1000


def observation_space_of(games: VectorEnv) -> gymnasium.spaces.Box:
    """Most features are near 0 to 1, but a pack sets no bound on its numbers."""
    bound = float(numpy.finfo(numpy.float32).max)
    return gymnasium.spaces.Box(-bound, bound, games.observations.shape[1:], numpy.float32)


class GymEnv(gymnasium.Env[Observation, int]):
    """The legal actions are in `info["action_mask"]`, and come from `action_masks()`.

    Gymnasium lets an agent take any action. One that the mask rules out changes nothing: the step warns, and gives the
    cause as `info["refused"]`. A thousand of those in a row truncate the game. With `strict` it raises `RefusedError`.
    """

    def __init__(
        self,
        pack: Pack | Source,
        seat: int = 1,
        opponent: str | None = None,
        *,
        strict: bool = False,
        render_mode: None = None,
        **settings: Unpack[Settings],
    ) -> None:
        if "bots" in settings or render_mode is not None:
            raise TypeError("a GymEnv draws nothing, and takes its bot as `opponent`")
        pack = pack if isinstance(pack, Pack) else load(pack)
        with pack.match(
            players=settings.get("players"), options=settings.get("options"), position=settings.get("position")
        ) as trial:
            seats = trial.seats
        if seat not in seats:
            raise InvalidError(f"there is no seat {seat} in a game of {len(seats)}")
        bots = {other: opponent for other in seats if other != seat}
        self.games = VectorEnv(pack, 1, bots=bots, restart=False, **settings)
        self.seat = seat
        self.strict = strict
        self.observation_space = observation_space_of(self.games)
        self.action_space = gymnasium.spaces.Discrete(self.games.masks.shape[1])
        self._refusals = 0
        self._is_playing = False

    @property
    def match(self) -> Match:
        """A clone of the match as it is now."""
        return self.games.match(0)

    def action_masks(self) -> Mask:
        return numpy.array(self.games.masks[0])

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        observation, mask = self.games.observe(0, self.seat)
        return observation, {"action_mask": mask.view(numpy.int8)}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.games.reset(int(self.np_random.integers(1 << 63)) if seed is None else seed)
        self._refusals = 0
        self._is_playing = True
        return self._observe()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise MisuseError("no game is being played; call reset()")
        try:
            self.games.step([operator.index(action)])
        except RefusedError as refusal:
            if self.strict:
                raise
            warnings.warn("an action that the mask rules out was ignored; see info['refused']", RuntimeWarning, 2)
            self._refusals += 1
            self._is_playing = self._refusals < MOST_REFUSALS
            observation, info = self._observe()
            return observation, 0.0, False, not self._is_playing, {**info, "refused": refusal.message}
        self._refusals = 0
        self._is_playing = bool(self.games.seats[0])
        observation, info = self._observe()
        reward = float(self.games.rewards[0, self.seat - 1])
        return observation, reward, bool(self.games.terminated[0]), bool(self.games.truncated[0]), info

    def close(self) -> None:
        self.games.close()
