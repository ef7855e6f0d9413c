"""The values of a view. Numbers and text become Python's own; records, entities and lists are read on demand."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from ._errors import StaleError
from ._library import value_at, value_base, value_count, value_integer, value_key, value_member, value_text, value_type

if TYPE_CHECKING:
    from ._view import View


class Word(enum.IntEnum):
    """An enum of the library's. A member prints as its name in lower case, and equals that word too."""

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __eq__(self, other: object) -> bool:
        return str(self) == other if isinstance(other, str) else int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return int(self)


class Type(Word):
    NONE = 0
    INTEGER = 1
    BOOLEAN = 2
    NAME = 3
    STRING = 4
    LIST = 5
    RECORD = 6
    ENTITY = 7
    BACK = 8
    MECHANIC = 9
    ZONE = 10
    HANDLE = 11
    PLACE = 12


class Message(str):
    """Text that has been filled in, with what is needed to translate it."""

    id: str
    arguments: dict[str, Any]


class Place(NamedTuple):
    """A zone, by its holder's handle and its name."""

    holder: int
    name: str


@dataclasses.dataclass(frozen=True)
class Face:
    """A reference to an entity, or a copy of one. A hidden entity has no definition, and only what is on its back."""

    type: Type
    handle: int
    definition: str | None
    members: dict[str, Any] = dataclasses.field(hash=False)

    def __getitem__(self, name: str) -> Any:
        return self.members[name]


def _text(pointer: int) -> str:
    text: bytes = value_text(pointer)
    return text.decode(errors="replace")


def _children(pointer: int) -> list[int]:
    return [value_at(pointer, index) for index in range(value_count(pointer))]


def copy_members(pointer: int) -> dict[str, Any]:
    return {value_key(member).decode(): copy_value(member) for member in _children(pointer)}


def _copy_string(pointer: int) -> str:
    if not value_count(pointer):
        return _text(pointer)
    message = Message(_text(pointer))
    vars(message).update(copy_members(pointer))
    return message


def _copy_items(pointer: int) -> list[Any]:
    return [copy_value(item) for item in _children(pointer)]


def _copy_face(pointer: int) -> Face:
    return Face(Type(value_type(pointer)), value_integer(pointer), _text(pointer) or None, copy_members(pointer))


_COPIERS: dict[int, Any] = {
    Type.NONE: lambda pointer: None,
    Type.INTEGER: value_integer,
    Type.BOOLEAN: lambda pointer: bool(value_integer(pointer)),
    Type.NAME: _text,
    Type.STRING: _copy_string,
    Type.LIST: _copy_items,
    Type.RECORD: copy_members,
    Type.ENTITY: _copy_face,
    Type.BACK: _copy_face,
    Type.MECHANIC: _copy_face,
    Type.ZONE: _copy_items,
    Type.HANDLE: _copy_face,
    Type.PLACE: lambda pointer: Place(value_integer(pointer), _text(pointer)),
}


def copy_value(pointer: int) -> Any:
    return _COPIERS[value_type(pointer)](pointer)


def read_value(view: View, pointer: int) -> Any:
    kind = value_type(pointer)
    reader = _READERS.get(kind)
    return reader(view, pointer) if reader else _COPIERS[kind](pointer)


class _Part:
    """A part of a view, which can be read until the view is next updated or stepped."""

    __slots__ = ("_moment", "_pointer", "_view")

    def __init__(self, view: View, pointer: int) -> None:
        self._view = view
        self._moment = view._moment
        self._pointer = pointer

    def _current(self) -> int:
        """The caller holds the view's lock."""
        if self._moment != self._view._moment:
            self._view._open()
            raise StaleError("the view has moved on since this value was read; keep its handle, or a copy()")
        return self._pointer

    def __len__(self) -> int:
        with self._view._lock:
            count: int = value_count(self._current())
        return count

    def copy(self) -> Any:
        """All of it as lists, dicts and `Face`s, which outlast the view."""
        with self._view._lock:
            return copy_value(self._current())

    def __eq__(self, other: object) -> bool:
        return bool(self.copy() == (other.copy() if isinstance(other, _Part) else other))

    def __repr__(self) -> str:
        return repr(self.copy()) if self._moment == self._view._moment else "<stale value>"

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a value of a view cannot be copied or pickled; call its copy()")


class Items(_Part, Sequence[Any]):
    """A list, a set, or what a zone holds from the top down."""

    __slots__ = ()

    @overload
    def __getitem__(self, index: int) -> Any: ...

    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...

    def __getitem__(self, index: int | slice) -> Any:
        with self._view._lock:
            found = range(value_count(self._current()))[index]
            if isinstance(found, range):
                return [read_value(self._view, value_at(self._pointer, each)) for each in found]
            return read_value(self._view, value_at(self._pointer, found))

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:])


class _Zone(Items):
    """It holds nothing but entities, so their types need not be asked."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Entity]:
        view = self._view
        with view._lock:
            return iter([Entity(view, item) for item in _children(self._current())])

    def __repr__(self) -> str:
        return repr(list(self)) if self._moment == self._view._moment else "<stale zone>"


class Record(_Part, Mapping[str, Any]):
    """Members by their names. One that the viewer cannot see is absent."""

    __slots__ = ()

    def _member(self, name: str) -> int:
        pointer = self._current()
        member: int | None = value_member(pointer, self._view._numbers.get(name) or self._view._number_of(name))
        if not member:
            raise KeyError(name)
        return member

    def __getitem__(self, name: str) -> Any:
        with self._view._lock:
            return read_value(self._view, self._member(name))

    def __iter__(self) -> Iterator[str]:
        with self._view._lock:
            return iter([value_key(member).decode() for member in _children(self._current())])

    def base(self, name: str) -> Any:
        """A field without its modifiers."""
        with self._view._lock:
            return read_value(self._view, value_base(self._member(name)))

    def ordinal(self, name: str) -> int:
        """For a field that holds a member of an enum, that member's place in the enum."""
        with self._view._lock:
            return int(value_integer(self._member(name)))


class Entity(Record):
    """A card, a player, the game, a mechanic, or the back of a hidden card. Its members are its fields and zones."""

    __slots__ = ()

    @property
    def type(self) -> Type:
        with self._view._lock:
            return Type(value_type(self._current()))

    @property
    def hidden(self) -> bool:
        return self.type == Type.BACK

    @property
    def handle(self) -> int:
        with self._view._lock:
            return int(value_integer(self._current()))

    @property
    def definition(self) -> str | None:
        """None for a back, unless the viewer knows the card."""
        with self._view._lock:
            text: bytes = value_text(self._current())
        return text.decode() or None

    def __eq__(self, other: object) -> bool:
        """It also equals a reference to it."""
        if isinstance(other, Face) and other.type == Type.HANDLE:
            return other.handle == self.handle
        return super().__eq__(other)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return (
            f"<{self.definition or 'back'} {self.handle}>" if self._moment == self._view._moment else "<stale Entity>"
        )


_READERS: dict[int, type[_Part]] = {
    Type.LIST: Items,
    Type.RECORD: Record,
    Type.ENTITY: Entity,
    Type.BACK: Entity,
    Type.MECHANIC: Entity,
    Type.ZONE: _Zone,
}
