"""A pack as a PettingZoo environment, in which the agents take turns."""

from __future__ import annotations

import operator
import random
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy
from pettingzoo import AECEnv  # type: ignore[import-not-found, import-untyped, unused-ignore]

from ._files import Source
from ._gymnasium import observation_space_of
from ._match import Match
from ._pack import Pack, load
from ._vector import Settings, VectorEnv

if TYPE_CHECKING:
    from typing_extensions import Unpack


class PettingZooEnv(AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """Each seat that has no bot is an agent, from "player_1" on. An observation has `observation` and `action_mask`.

    An action that the mask rules out raises `RefusedError`, and changes nothing.
    """

    def __init__(
        self, pack: Pack | Source, *, bots: Mapping[int, str | None] | None = None, **settings: Unpack[Settings]
    ) -> None:
        super().__init__()
        pack = pack if isinstance(pack, Pack) else load(pack)
        self.games = VectorEnv(pack, 1, bots=bots, restart=False, **settings)
        self.metadata = {"name": "cantrip_v0", "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        seats = range(1, self.games.players + 1)
        self._seats = {f"player_{seat}": seat for seat in seats if seat not in (bots or {})}
        self._seeds = random.Random()
        self.possible_agents = list(self._seats)
        actions = self.games.masks.shape[1]
        self.action_spaces: dict[str, gymnasium.Space[Any]] = {}
        self.observation_spaces: dict[str, gymnasium.Space[Any]] = {}
        for agent in self._seats:
            mask = gymnasium.spaces.Box(0, 1, (actions,), numpy.int8)
            self.action_spaces[agent] = gymnasium.spaces.Discrete(actions)
            self.observation_spaces[agent] = gymnasium.spaces.Dict(
                {"observation": observation_space_of(self.games), "action_mask": mask}
            )

    @property
    def match(self) -> Match:
        """A clone of the match as it is now."""
        return self.games.match(0)

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def observe(self, agent: str) -> dict[str, Any]:
        observation, mask = self.games.observe(0, self._seats[agent])
        return {"observation": observation, "action_mask": mask.view(numpy.int8)}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        self.games.reset(self._seeds.getrandbits(64) if seed is None else seed)
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = f"player_{self.games.seats[0]}"

    def step(self, action: int) -> None:
        if not self.games.seats[0]:
            self._was_dead_step(action)
            return
        self.games.step([operator.index(action)])
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = {agent: float(self.games.rewards[0, seat - 1]) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, bool(self.games.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(self.games.truncated[0]))
        self._accumulate_rewards()
        self.agent_selection = f"player_{self.games.seats[0]}" if self.games.seats[0] else self.agents[0]

    def close(self) -> None:
        self.games.close()
