"""Packs: loading one, starting its matches, and running its scenario tests."""

from __future__ import annotations

import dataclasses
import json
import typing
from collections.abc import Iterable, Mapping
from typing import Any

from . import _files
from . import _library as library
from ._errors import Diagnostic, Status
from ._files import Source
from ._match import Match, Option
from ._memory import Memory, Resource
from ._rules import Engine, Rules, compile_pack, diagnostics_of, unpack
from ._view import Expression


class Pack(Resource):
    """Compiled rules, from `load`. They never change, so matches and threads can share them."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules.memory)
        self._kept: Rules | None = rules

    @property
    def _rules(self) -> Rules:
        return self._kept or self._refuse()

    def close(self) -> None:
        """The pack's matches play on, and its memory goes with the last of them."""
        self._kept = None
        super().close()

    @property
    def warnings(self) -> list[Diagnostic]:
        return list(self._rules.warnings)

    @property
    def engine(self) -> str:
        """What its matches run on: "vm" or "native"."""
        return "native" if self._rules.is_native else "vm"

    def describe(self) -> dict[str, Any]:
        """Its id, players, options, cards, kinds, actions, policies and so on, as doc/api.md lists them."""
        with self._lock:
            description: dict[str, Any] = json.loads(library.from_text(library.pack_describe(self._open().pointer)))
        return description

    def match(
        self,
        *,
        players: int | None = None,
        seed: int | None = None,
        options: Mapping[str, Option] | None = None,
        position: str | None = None,
        journal: bool = True,
        history: int = 0,
        start: bool = True,
    ) -> Match:
        """Starts a match, with a seed from the system unless one is given. It can undo `history` commands."""
        match = Match._new(self._rules)._with_history(history)
        match._set_up(players, seed, options, position)
        if journal:
            match._call(library.match_record)
        if start:
            match.start()
        return match

    def restore(self, snapshot: bytes, *, trusted: bool = False, history: int = 0) -> Match:
        """The match that `Match.save` saved. `trusted` is quicker, but forged bytes can then crash the process."""
        return Match._restore(self._rules, library.to_bytes(snapshot), trusted, history)

    def expression(self, text: str, subject: str | None = None) -> Expression:
        """Compiles a pure expression for `View.evaluate`. `subject` names the kind of its subject, if it has one."""
        return Expression(self._rules, text, subject)

    def __copy__(self) -> Pack:
        return Pack(self._rules)

    def __deepcopy__(self, memo: object) -> Pack:
        return Pack(self._rules)

    def __reduce__(self) -> tuple[object, ...]:
        return Pack._unpickle, (self._rules.packed,)

    @classmethod
    def _unpickle(cls, packed: tuple[bytes, Engine]) -> Pack:
        return cls(unpack(packed))


def load(source: Source, mods: Iterable[Source] = (), *, engine: Engine = "auto") -> Pack:
    """Loads a shipped pack by its name, a folder, a file, or a mapping from files' names to their text.

    A mod is one of those too, or a name in the pack's mods/. The engine "auto" is native code for a shipped pack
    without mods, and the VM for any other. "native" runs the system's C compiler if need be.
    """
    if engine not in typing.get_args(Engine):
        raise ValueError(f"the engine is 'auto', 'vm' or 'native', not {engine!r}")
    whole, shipped_name = _files.read(source, mods)
    pointer = library.bundle_for_play(whole.pointer, shipped_name and shipped_name.encode())
    pack = reported = Memory(pointer, library.pack_free) if pointer else whole
    if pack is whole or library.pack_load(pack.pointer) != Status.OK:
        compile_pack(whole)
        pack = reported = whole
    elif diagnostics_of(pack, "warnings") and library.pack_load(whole.pointer) == Status.OK:
        reported = whole  # What only a test uses is no cause for a warning.
    return Pack(Rules(pack, engine, diagnostics_of(reported, "warnings")))


@dataclasses.dataclass(frozen=True)
class Scenario:
    """One of a pack's scenario tests."""

    name: str
    _rules: Rules = dataclasses.field(repr=False)
    _index: int = dataclasses.field(repr=False)

    def run(self) -> None:
        """Raises an `Error` that says where, if the test does not pass."""
        __tracebackhide__ = True
        with Match._new(self._rules) as match:
            match._call(library.match_test, self._index)

    def __str__(self) -> str:
        return self.name


def scenarios(source: Source, mods: Iterable[Source] = ()) -> list[Scenario]:
    """Loads a pack as `load` does, but with the files that hold only tests, and gives its tests."""
    pack, _ = _files.read(source, mods)
    compile_pack(pack)
    rules = Rules(pack)
    indices = range(library.pack_test_count(pack.pointer))
    return [Scenario(library.from_text(library.pack_test_name(pack.pointer, index)), rules, index) for index in indices]
