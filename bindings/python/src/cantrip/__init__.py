"""Cantrip: an event-bus rules engine for card games. `cantrip.load("duel").match()` starts a game."""

import importlib
from typing import TYPE_CHECKING

from . import _library
from ._bots import Bot, Candidate, Search
from ._errors import (
    ClosedError,
    Diagnostic,
    Error,
    FailedError,
    FaultError,
    InvalidError,
    LoadError,
    MisuseError,
    NoMemoryError,
    RefusedError,
    StaleError,
    Status,
)
from ._explorer import Failure, PropertyError, Report, explore
from ._files import shipped
from ._match import HOST, SPECTATOR, Ending, Match, Move, Moves, Phase, Result
from ._pack import Pack, Scenario, load, scenarios
from ._replay import Replay, Replayed
from ._values import Entity, Face, Items, Message, Place, Record, Type
from ._view import Expression, Modifier, Step, StepSort, Tooltip, View

__version__: str = _library.version().decode()

__all__ = [
    "HOST",
    "SPECTATOR",
    "Bot",
    "Candidate",
    "ClosedError",
    "Diagnostic",
    "Ending",
    "Entity",
    "Error",
    "Expression",
    "Face",
    "FailedError",
    "Failure",
    "FaultError",
    "InvalidError",
    "Items",
    "LoadError",
    "Match",
    "Message",
    "MisuseError",
    "Modifier",
    "Move",
    "Moves",
    "NoMemoryError",
    "Pack",
    "Phase",
    "Place",
    "PropertyError",
    "Record",
    "RefusedError",
    "Replay",
    "Replayed",
    "Report",
    "Result",
    "Scenario",
    "Search",
    "StaleError",
    "Status",
    "Step",
    "StepSort",
    "Tooltip",
    "Type",
    "View",
    "explore",
    "load",
    "scenarios",
    "shipped",
]

# The names whose modules need other packages, and so are imported on first use.
_LAZY: dict[str, str] = {"GymEnv": "._gymnasium", "PettingZooEnv": "._pettingzoo", "VectorEnv": "._vector"}

if TYPE_CHECKING:
    from ._gymnasium import GymEnv
    from ._pettingzoo import PettingZooEnv
    from ._vector import VectorEnv

    __all__ += ["GymEnv", "PettingZooEnv", "VectorEnv"]
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'cantrip' has no attribute '{name}'")
        return getattr(importlib.import_module(_LAZY[name], __name__), name)


# Tracebacks and pickles then have the public names, which outlast any change to the modules.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
