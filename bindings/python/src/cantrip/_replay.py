"""Reads a journal back into a match."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import NamedTuple

from . import _library as library
from ._errors import InvalidError, Status, error_for
from ._match import Match
from ._memory import Memory, Resource
from ._pack import Pack
from ._rules import Rules


class Replayed(NamedTuple):
    """A command that has come out as it was recorded. The first is "start"."""

    command: str
    outcome: Status


class Replay(Resource):
    """A journal, given as its text or as a `Path`. Iterating plays its commands, and verifies each one's checksum.

    A journal that names its files by hash needs `rules`, a pack that has them.
    """

    def __init__(self, journal: str | bytes | os.PathLike[str], rules: Pack | None = None, *, history: int = 0) -> None:
        name = os.fspath(journal) if isinstance(journal, os.PathLike) else "journal"
        text = Path(journal).read_bytes() if isinstance(journal, os.PathLike) else library.to_bytes(journal)
        if isinstance(journal, str) and "\n" not in journal:
            raise InvalidError("this is not a journal's text; give a file as a pathlib.Path")
        files = rules._open() if rules else None
        memory = Memory(library.replay_new(None, None), library.replay_free)
        library.replay_set_rules(memory.pointer, files and files.pointer)
        if status := library.replay_open(memory.pointer, library.to_text(name), text, len(text)):
            raise error_for(status, library.replay_message(memory.pointer))
        pack = Memory(library.replay_pack(memory.pointer), None, memory)
        match = Match(Rules(pack, "auto"), Memory(library.replay_match(memory.pointer), None, memory))
        match._with_history(history)._call(library.match_record)
        super().__init__(memory, match._lock)
        self._match: Match | None = match

    def close(self) -> None:
        """The match can still be played on."""
        self._match = None
        super().close()

    @property
    def match(self) -> Match:
        """The match so far. After the last command, play on it to resume the game; its journal goes on."""
        return self._match or self._refuse()

    def _check(self, status: int) -> None:
        """A journal that was cut off in mid-line, or a pause that could not be migrated, is no error."""
        message = library.replay_message(self._open().pointer)
        if status not in (Status.OK, Status.END):
            raise error_for(status, message)
        if message:
            warnings.warn(library.from_text(message), stacklevel=3)

    def __iter__(self) -> Replay:
        return self

    def __next__(self) -> Replayed:
        with self._lock:
            pointer = self._open().pointer
            self.match._move_on()
            status = library.replay_step(pointer)
            self._check(status)
            if status == Status.END:
                raise StopIteration
            return Replayed(library.from_text(library.replay_command(pointer)), Status(library.replay_outcome(pointer)))

    def run(self) -> Match:
        """Plays all the commands that are left, and returns the match."""
        for _ in self:
            pass
        return self.match

    def migrate(self, pack: Pack) -> Match:
        """In place of playing it, carries the journal's last position to other rules, and starts a match there."""
        match = pack.match(start=False)
        with self._lock:
            self.match._move_on()
            self._check(library.replay_migrate(self._open().pointer, match._open().pointer))
        match.start()
        return match
