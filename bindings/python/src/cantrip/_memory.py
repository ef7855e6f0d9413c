"""Frees each of the library's objects once nothing needs it, whatever the order in which Python collects them."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from ._errors import ClosedError, NoMemoryError

_Self = TypeVar("_Self", bound="Resource")


def _free(free: Callable[[int], None], pointer: int, parent: Memory | None) -> None:
    free(pointer)


class Memory:
    """One object of the library's. It keeps its parent, which is freed after it. Without `free`, the parent owns it."""

    __slots__ = ("__weakref__", "parent", "pointer")

    def __init__(self, pointer: int | None, free: Callable[[int], None] | None, parent: Memory | None = None) -> None:
        if not pointer:
            raise NoMemoryError("out of memory")
        self.pointer = pointer
        self.parent = parent
        if free:
            # The finalizer holds the parent from outside any cycle that this object may be collected with.
            finalizer: Any = weakref.finalize(self, _free, free, pointer, parent)
            finalizer.atexit = False


class Resource:
    """Something that can be closed. Its methods hold the lock for as long as they use its memory."""

    def __init__(self, memory: Memory, lock: threading.RLock | None = None) -> None:
        self._memory: Memory | None = memory
        self._lock = lock or threading.RLock()

    def _open(self) -> Memory:
        memory = self._memory
        if memory is None:
            self._refuse()
        return memory

    def _refuse(self) -> NoReturn:
        raise ClosedError(f"the {type(self).__name__.lower()} has been closed")

    @property
    def closed(self) -> bool:
        return self._memory is None

    def close(self) -> None:
        """Frees the memory now, or else as soon as nothing that was made from this needs it."""
        with self._lock:
            self._memory = None

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")
