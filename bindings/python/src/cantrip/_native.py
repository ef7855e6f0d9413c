"""Has the system's C compiler make native code of a pack, which stays loaded until the process ends."""

from __future__ import annotations

import ctypes
import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

from . import _library as library
from ._errors import MisuseError, NoMemoryError

FUNCTION = "cantrip_compiled_pack"
MOST_LOG_SHOWN = 2000

_compiled: dict[bytes, int] = {}


def _compile(text: bytes) -> int:
    compiler = os.environ.get("CC", "").split() or ["cc"]
    with tempfile.TemporaryDirectory(prefix="cantrip-build-") as folder:
        source, output = Path(folder, "pack.c"), Path(folder, "pack.so")
        source.write_bytes(text)
        try:
            command = [*compiler, "-O2", "-shared", "-fPIC", "-o", str(output), str(source)]
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
            function = ctypes.CDLL(str(output))[FUNCTION]
        except (OSError, subprocess.CalledProcessError) as error:
            log = getattr(error, "stderr", b"")[:MOST_LOG_SHOWN].decode(errors="replace")
            message = f"engine='native' needs a working C compiler, as cc or in $CC: {error}\n{log}"
            raise MisuseError(message.rstrip()) from None
    function.restype = ctypes.c_void_p
    return int(function())


def code_of(pack: int) -> int:
    """The pointer for cantrip_pack_use_native."""
    text = library.bundle_write_native(pack, FUNCTION.encode())
    if text is None:
        raise NoMemoryError("the pack is too large to write as C")
    key = hashlib.sha256(text).digest()
    if key not in _compiled:
        _compiled[key] = _compile(text)
    return _compiled[key]
