"""Starts a server on loopback for a benchmark, and calls it over HTTP."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

from builds import Build


class Server(NamedTuple):
    process: subprocess.Popen[str]
    port: int
    folder: Path

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def most_bytes(self) -> int:
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0])

    def metric(self, name: str) -> int:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", "/metrics")
            return int(re.findall(rf"^cantrip_{name} (\d+)", connection.getresponse().read().decode(), re.M)[0])


class Caller(http.client.HTTPConnection):
    def __init__(self, server: Server) -> None:
        super().__init__("127.0.0.1", server.port, timeout=60)

    def call(self, method: str, times: int = 1, **params: object) -> Any:
        """Makes the request so many times in one batch, and returns the first result."""
        batch = [{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}] * times
        self.request("POST", "/rpc", json.dumps(batch))
        replies = json.load(self.getresponse())
        for reply in replies:
            if "error" in reply:
                sys.exit(f"{method}: {reply['error']['message']}")
        return replies[0]["result"]


@contextlib.contextmanager
def serving(command: Sequence[object], folder: Path) -> Iterator[Server]:
    """Ends with SIGKILL, which gives the server no chance to write what it should have written already."""
    log = folder / "server.log"
    environment = {**os.environ, "NODE_ENV": "production"}
    with log.open("w") as errors, subprocess.Popen([str(word) for word in command], cwd=folder, env=environment,
                                                   stdout=subprocess.PIPE, stderr=errors, text=True) as process:
        try:
            line = process.stdout.readline() if process.stdout else ""
            if not line.startswith("listening on"):
                sys.exit(f"{command[0]} did not start:\n{line}{log.read_text()}")
            yield Server(process, int(line.rsplit(":", 1)[1]), folder)
            if process.returncode is None and process.poll() is not None:
                sys.exit(f"{command[0]} has ended:\n{log.read_text()[-2000:]}")
        finally:
            process.kill()


@contextlib.contextmanager
def serving_cantrip(build: Build, *flags: object) -> Iterator[Server]:
    # The system's temporary folder may be in memory, where a commit would cost nothing.
    with tempfile.TemporaryDirectory(dir=build.made) as folder:
        with serving([build.cantrip, "serve", "--listen", "127.0.0.1:0", *flags], Path(folder)) as server:
            yield server
