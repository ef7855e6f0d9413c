"""The library's statuses, and the exception for each."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import ClassVar, NamedTuple


class Status(enum.IntEnum):
    OK = 0
    CANCELLED = 1
    FAULT = 2
    REFUSED = 3
    INVALID = 4
    FAILED = 5
    END = 6
    MISUSE = 7
    NO_MEMORY = 8


class Diagnostic(NamedTuple):
    """An error or a warning about a place in the rules."""

    file: str | None
    line: int | None
    column: int | None
    message: str


class Error(Exception):
    """What the library has refused or failed to do, and why."""

    status: ClassVar[Status]

    @property
    def message(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return self.message


class FaultError(Error):
    """The rules went wrong. The command has been undone."""

    status = Status.FAULT


class RefusedError(Error):
    """That is not on offer. Nothing has changed."""

    status = Status.REFUSED


class InvalidError(Error, ValueError):
    """Rules, a position, a journal, a snapshot or a setting has an error."""

    status = Status.INVALID


class LoadError(InvalidError):
    """The rules have errors. `file`, `line` and `column` are those of the first."""

    def __init__(self, message: str, errors: Sequence[Diagnostic]) -> None:
        super().__init__(message, errors)
        self.errors = list(errors)
        self.file, self.line, self.column, _ = errors[0]


class FailedError(Error):
    """A test, an invariant or a journal's checksum does not hold."""

    status = Status.FAILED


class MisuseError(Error):
    """The call is not allowed now, or an argument is out of range."""

    status = Status.MISUSE


class ClosedError(MisuseError):
    """The object has been closed."""


class StaleError(MisuseError):
    """A list of moves, or a value of a view, has been used after its match or view has moved on."""


class NoMemoryError(Error, MemoryError):
    """Memory ran out. A match is as it was before the call."""

    status = Status.NO_MEMORY


_CLASSES: dict[int, type[Error]] = {kind.status: kind for kind in Error.__subclasses__()}


def error_for(status: int, message: bytes | None = None) -> Error:
    text = (message or b"").decode(errors="replace").rstrip("\n")
    return _CLASSES[status](text or Status(status).name.lower().replace("_", " "))
