"""A loaded pack, as its matches and views share it, and as it goes to another process."""

from __future__ import annotations

import collections
import functools
import json
import weakref
import zlib
from ctypes import c_char_p, c_int
from typing import Literal

from . import _library as library
from . import _native
from ._errors import Diagnostic, LoadError, MisuseError, Status, error_for
from ._memory import Memory

Engine = Literal["auto", "vm", "native"]

MOST_EXPRESSIONS = 256


def diagnostics_of(pack: Memory, sort: str) -> list[Diagnostic]:
    report = json.loads(library.from_text(library.pack_report(pack.pointer, library.JSON)))
    return [Diagnostic(*map(item.get, Diagnostic._fields)) for item in report[sort]]


def compile_pack(pack: Memory) -> None:
    status = library.pack_load(pack.pointer)
    if status == Status.INVALID:
        text = library.from_text(library.pack_report(pack.pointer, library.TEXT))
        raise LoadError(text.rstrip("\n"), diagnostics_of(pack, "errors"))
    if status:
        raise error_for(status)


class Rules:
    """Nothing here refers to a match or a `Pack`, so the memory goes as soon as the last of those does."""

    def __init__(self, memory: Memory, engine: Engine = "vm", warnings: list[Diagnostic] | None = None) -> None:
        self.memory = memory
        self.warnings = warnings or []
        self.numbers: dict[str, int] = {}  # Of the names that views have been asked for.
        self.expressions: dict[tuple[str, str | None], Memory] = {}
        self.engine = engine
        self.is_native = engine != "vm" and library.bundle_use_native(memory.pointer) == Status.OK
        if engine == "native" and not self.is_native:
            if status := library.pack_use_native(memory.pointer, _native.code_of(memory.pointer)):
                raise error_for(status, library.pack_report(memory.pointer, library.TEXT))
            self.is_native = True

    def compile(self, text: str, subject: str | None) -> Memory:
        expression = Memory(library.expression_new(self.memory.pointer), library.expression_free, self.memory)
        kind = None if subject is None else library.to_text(subject)
        if status := library.expression_compile(expression.pointer, library.to_text(text), kind):
            raise error_for(status, library.expression_message(expression.pointer))
        return expression

    def compile_once(self, text: str, subject: str | None) -> Memory:
        expression = self.expressions.get((text, subject))
        if expression is None:
            if len(self.expressions) >= MOST_EXPRESSIONS:
                self.expressions.clear()
            expression = self.expressions[text, subject] = self.compile(text, subject)
        return expression

    @functools.cached_property
    def packed(self) -> tuple[bytes, Engine]:
        """What a pickle holds: each file's name, text and sort, with NULs between them, and the engine."""
        parts: list[bytes] = []
        name, is_standard = c_char_p(), c_int()
        while (text := library.bundle_file(self.memory.pointer, len(parts) // 3, name, is_standard)) is not None:
            parts += name.value or b"", text, b"standard" if is_standard else b"file"
        packed = zlib.compress(b"\0".join(parts)), self.engine
        _known.setdefault(packed, self)
        return packed


_known: weakref.WeakValueDictionary[tuple[bytes, Engine], Rules] = weakref.WeakValueDictionary()

# A worker that is sent one match after another then compiles their rules only once.
_recent: collections.deque[Rules] = collections.deque(maxlen=4)


def unpack(packed: tuple[bytes, Engine]) -> Rules:
    rules = _known.get(packed)
    if rules is None:
        pack = Memory(library.pack_new(None, None), library.pack_free)
        parts = zlib.decompress(packed[0]).split(b"\0")
        for name, text, sort in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if status := library.bundle_add_copy(pack.pointer, name, text, sort == b"standard"):
                raise error_for(status)
        compile_pack(pack)
        warnings = diagnostics_of(pack, "warnings")
        try:
            rules = Rules(pack, packed[1], warnings)
        except MisuseError:  # There is no C compiler, and the VM plays the same.
            rules = Rules(pack, "vm", warnings)
        _known[packed] = rules
        rules.packed = packed
        _recent.append(rules)
    return rules
