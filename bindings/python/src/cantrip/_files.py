"""Finds the files of a pack and its mods, in the order and under the names that the cantrip program gives them."""

from __future__ import annotations

import errno
import functools
import itertools
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping

from . import _library as library
from ._errors import InvalidError, Status, error_for
from ._memory import Memory

Source = str | os.PathLike[str] | Mapping[str, str | bytes]

SUFFIX = ".rules"

# The library refuses a pack of this size, so no more of a file need be read.
TOO_MANY_BYTES = (64 << 20) + 1


@functools.cache
def _shipped_paths() -> list[str]:
    return [path.decode() for path in itertools.takewhile(bool, map(library.bundle_path, itertools.count()))]


def _list_shipped(folder: str) -> list[str]:
    rests = (path.removeprefix(folder) for path in _shipped_paths() if path.startswith(folder))
    return sorted({rest.split("/")[0].removesuffix(SUFFIX) for rest in rests})


def shipped() -> list[str]:
    """The names of the packs that come with Cantrip."""
    return _list_shipped("")


def _list_folder(folder: str) -> list[str]:
    return [name for name in os.listdir(folder) if name[0] not in ".#~" and not name.endswith("~")]


def _find_rules(folder: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    real = os.path.realpath(folder)
    for name in [] if real in above else _list_folder(folder):
        path = os.path.join(folder, name)
        if os.path.isdir(path):
            if above or name != "mods":
                yield from _find_rules(path, (*above, real))
        elif name.endswith(SUFFIX):
            yield path
        elif name.lower().endswith(SUFFIX):
            raise InvalidError(f"'{path}' must end in '{SUFFIX}' to be read. Letter case matters.")
        elif name.endswith(SUFFIX + ".txt"):
            warnings.warn(f"'{path}' is not read; if it should be, take '.txt' off its name", stacklevel=1)


def _name_of_folder(folder: str) -> str:
    return os.path.basename(os.path.realpath(folder))


def _check_added(status: int) -> None:
    """A file that the pack will not take is reported with the load's other errors."""
    if status not in (Status.OK, Status.INVALID):
        raise error_for(status)


def _add_text(pack: Memory, path: str, name: str, text: bytes, is_mod: bool) -> None:
    names = library.to_text(path), library.to_text(name)
    _check_added(library.bundle_add_file(pack.pointer, *names, text, len(text), is_mod))


def _add_file(pack: Memory, path: str, name: str, is_mod: bool) -> None:
    with open(path, "rb") as file:
        _add_text(pack, path, name, file.read(TOO_MANY_BYTES), is_mod)


def _add(pack: Memory, source: Source, is_mod: bool, prefix: str = "") -> None:
    if isinstance(source, Mapping):
        if not source:
            raise InvalidError("no files of rules were given")
        for name, text in source.items():
            _add_text(pack, name, name, library.to_bytes(text), is_mod)
    elif os.path.isdir(os.fspath(source)):
        folder = os.path.join(source, "")
        stem = prefix + _name_of_folder(folder)
        paths = sorted(_find_rules(folder), key=os.fsencode)
        if not paths:
            raise InvalidError(f"the folder '{os.fspath(source)}' holds no {SUFFIX} files")
        for path in paths:
            _add_file(pack, path, f"{stem}/{path.removeprefix(folder).replace(os.sep, '/')}", is_mod)
    else:
        _add_file(pack, os.fspath(source), prefix + os.path.basename(source), is_mod)


def _add_shipped(pack: Memory, path: str) -> bool:
    status = library.bundle_add(pack.pointer, library.to_text(path))
    if status != Status.END:
        _check_added(status)
    return bool(status != Status.END)


def _add_named_mod(pack: Memory, source: Source, shipped_name: str | None, mod: str) -> None:
    names = []
    if shipped_name:
        folder = f"{shipped_name}/mods/"
        if _add_shipped(pack, folder + mod) or _add_shipped(pack, folder + mod + SUFFIX):
            return
        names = _list_shipped(folder)
    elif not isinstance(source, Mapping) and os.path.isdir(folder := os.path.join(source, "mods")):
        for path in os.path.join(folder, mod), os.path.join(folder, mod + SUFFIX):
            if os.path.exists(path):
                _add(pack, path, True, f"{_name_of_folder(os.fspath(source))}/mods/")
                return
        names = sorted(name.removesuffix(SUFFIX) for name in _list_folder(folder))
    if not os.path.exists(mod):
        raise FileNotFoundError(
            errno.ENOENT, f"No such mod or file (the pack's mods: {', '.join(names) or 'none'})", mod
        )
    _add(pack, mod, True)


def _is_name(text: str) -> bool:
    return text[:1] not in ("", ".") and "/" not in text


def read(source: Source, mods: Iterable[Source]) -> tuple[Memory, str | None]:
    """A pack that has all its files and has not loaded, and its name if it is a shipped one."""
    if isinstance(mods, str | os.PathLike | Mapping):
        raise TypeError("the mods must be given in a list")
    pack = Memory(library.pack_new(None, None), library.pack_free)
    shipped_name = None
    if isinstance(source, str) and _is_name(source):
        shipped_name = source if _add_shipped(pack, source) else None
        if not shipped_name and not os.path.exists(source):
            message = f"No such pack, folder or file (the shipped packs: {', '.join(shipped())})"
            raise FileNotFoundError(errno.ENOENT, message, source)
    if not shipped_name:
        _add(pack, source, False)
    for mod in mods:
        if isinstance(mod, str) and _is_name(mod):
            _add_named_mod(pack, source, shipped_name, mod)
        else:
            _add(pack, mod, True)
    return pack, shipped_name
