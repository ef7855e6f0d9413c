"""Starts servers on loopback, and talks to them. Every message is checked against the OpenRPC description."""
import asyncio
import contextlib
import http.client
import json
import logging
import os
import pathlib
import re
import signal
import sqlite3
import subprocess
import tempfile
import time
import unittest

import jsonschema
import websockets

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CANTRIP = os.environ["CANTRIP"]
DESCRIPTION = json.loads((ROOT / "doc/openrpc.json").read_text())
METHODS = {method["name"]: method for method in DESCRIPTION["methods"]}
ERRORS = {name: error["code"] for name, error in DESCRIPTION["components"]["errors"].items()}
ERRORS.update(parse=-32700, request=-32600, method=-32601, params=-32602)
KEY = "a key of sixteen or more"
KEYED = {**os.environ, "CANTRIP_HOST_KEY": KEY}
PATIENCE = int(os.environ.get("PATIENCE", "60"))

# Writing to a server that has been killed is expected.
logging.getLogger("asyncio").setLevel(logging.ERROR)


def inline(schema):
    """Follows the references, and closes each object, so that a key that is not described fails."""
    if isinstance(schema, list):
        return [inline(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        *_, section, name = schema["$ref"].split("/")
        return inline(DESCRIPTION["components"][section][name])
    closed = {"additionalProperties": False} if "properties" in schema and "openrpc" not in schema["required"] else {}
    return {**{key: inline(value) for key, value in schema.items()}, **closed}


SCHEMAS = {name: method["result"]["schema"] for name, method in METHODS.items()} | DESCRIPTION["x-notifications"]
VALIDATORS = {name: jsonschema.Draft7Validator(inline(schema)) for name, schema in SCHEMAS.items()}


class Refusal(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.code, self.message, self.data = error["code"], error["message"], error.get("data")


class Server:
    """A `cantrip serve` whose store is in the folder."""

    def __init__(self, folder, *flags, **options):
        self.folder, self.flags = folder, flags
        self.key = options.get("env", {}).get("CANTRIP_HOST_KEY")
        self.log_path = folder / "log"
        with open(self.log_path, "ab") as log:
            self.process = subprocess.Popen([CANTRIP, "serve", "--listen", "127.0.0.1:0", *map(str, flags)], cwd=folder,
                                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, **options)
        with self.process.stdout as output:
            line = output.readline().decode()
        assert line.startswith("listening on http://127.0.0.1:"), self.log()
        self.port = int(line.rsplit(":", 1)[1])
        self.url = f"ws://127.0.0.1:{self.port}/rpc"

    def log(self):
        return self.log_path.read_text()

    def kill(self):
        assert self.process.poll() is None, self.log()
        self.process.kill()
        self.process.wait()

    async def stop(self):
        """A status of 0 shows that the loop closed, and under a sanitizer that nothing leaked."""
        self.process.send_signal(signal.SIGTERM)
        status = await asyncio.to_thread(self.process.wait, PATIENCE)
        assert status == 0, f"status {status}\n{self.log()[-6000:]}"

    def http(self, method, path, body=None, headers={}):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers

    def metric(self, name):
        return float(re.search(rf"^cantrip_{name} (\S+)$", self.http("GET", "/metrics")[1], re.M)[1])

    def sql(self, statement, *arguments):
        with contextlib.closing(sqlite3.connect(self.folder / "cantrip.db", isolation_level=None)) as database:
            return database.execute(statement, arguments).fetchall()


class Client:
    """A WebSocket. `received` has the text of all that came on it."""

    def __init__(self, socket, checks):
        self.socket, self.checks = socket, checks
        self.count = 0
        self.waiting = {}
        self.received = []
        self.notices = asyncio.Queue()
        self.reader = asyncio.create_task(self.read())

    async def read(self):
        with contextlib.suppress(websockets.ConnectionClosed):
            async for text in self.socket:
                self.received.append(text)
                message = json.loads(text)
                if "method" in message:
                    self.notices.put_nowait(message)
                else:
                    self.waiting.pop(message["id"]).set_result(message)
        for future in self.waiting.values():
            future.set_result(None)

    async def call(self, method, **params):
        self.count += 1
        if self.reader.done():
            raise ConnectionError("closed")
        future = self.waiting[self.count] = asyncio.get_running_loop().create_future()
        with contextlib.suppress(websockets.ConnectionClosed):
            await self.socket.send(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}))
        message = await asyncio.wait_for(asyncio.shield(future), PATIENCE)
        if message is None:
            raise ConnectionError("closed")
        if "error" in message:
            assert message["error"]["code"] in ERRORS.values(), message
            raise Refusal(message["error"])
        if self.checks:
            VALIDATORS[method].validate(message["result"])
        return message["result"]

    async def notice(self, method="match.update"):
        message = await asyncio.wait_for(self.notices.get(), PATIENCE)
        assert message["method"] == method, message
        if self.checks:
            VALIDATORS[method].validate(message["params"])
        return message["params"]

    async def quiet(self):
        """The notifications that have come, once a round trip has shown that no more are on their way."""
        await self.call("pack.list")
        return [self.notices.get_nowait()["params"] for _ in range(self.notices.qsize())]

    async def create(self, pack, **params):
        """Returns each seat's match and token, as parameters."""
        created = await self.call("match.create", pack=pack, **params)
        return [{"match": created["match"], "token": token} for token in created["tokens"]]

    async def play(self, seat, move):
        view = await self.call("match.view", **seat)
        return await self.call("match.act", **seat, command=view["command"], move=move)

    async def journal(self, seat):
        """The journal of the seat's match, as its host gets it."""
        return (await self.call("match.journal", match=seat["match"]))["journal"]

    async def step(self, seats, random):
        """Makes a random move for a seat that has one, and returns False if the match is over."""
        for seat in seats:
            view = await self.call("match.view", **seat)
            if view["legal"]:
                await self.call("match.act", **seat, command=view["command"], move=random.choice(view["legal"]))
                return True
        assert view["over"], view
        return False


class Host(Client):
    """A client that is a host as a lobby would be. It gives the server's key if there is one, and otherwise the keys of
    the matches that the test has created."""

    def __init__(self, socket, checks, key, match_keys):
        super().__init__(socket, checks)
        self.key, self.match_keys = key, match_keys

    async def call(self, method, **params):
        takes_key = method in METHODS and "contentDescriptors/host_key" in str(METHODS[method]["params"])
        key = self.key or self.match_keys.get(str(params.get("match")))
        result = await super().call(method, **{"host_key": key, **params} if takes_key and key else params)
        if method == "match.create":
            self.match_keys[result["match"]] = result.get("host_key")
        return result


class Case(unittest.IsolatedAsyncioTestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.servers, self.clients, self.match_keys = [], [], {}

    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)

    async def asyncTearDown(self):
        try:
            for server in self.servers:
                if server.process.returncode is None:
                    await server.stop()
        finally:
            for server in self.servers:
                server.process.kill()
        for client in self.clients:
            await client.reader

    def serve(self, *flags, **options):
        """Starts a server that also offers the packs in tests/server/packs."""
        packs = [word for path in sorted((HERE / "packs").iterdir()) for word in ("--pack", path)]
        self.servers.append(Server(self.folder, *packs, *flags, **options))
        return self.servers[-1]

    async def connect(self, server, checks=True, is_host=True):
        socket = await websockets.connect(server.url, max_size=None, compression=None)
        self.clients.append(Host(socket, checks, server.key, self.match_keys) if is_host else Client(socket, checks))
        return self.clients[-1]

    async def start(self, *flags, checks=True, **options):
        server = self.serve(*flags, **options)
        return server, await self.connect(server, checks)

    async def refused(self, kind, pattern, call):
        with self.assertRaises(Refusal) as caught:
            await call
        self.assertEqual(caught.exception.code, ERRORS[kind], caught.exception.message)
        self.assertRegex(caught.exception.message, pattern)
        return caught.exception

    async def until(self, test):
        """Waits for a function, or a coroutine function, to return something true."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            value = test()
            value = await value if asyncio.iscoroutine(value) else value
            if value:
                return value
            await asyncio.sleep(0.01)
        self.fail("it never happened")

    async def unless_stalled(self, seconds, attempt):
        """For a test that must keep up with a server's clock. A failure counts unless this process stood still for that
        long during the attempt, which is then made again."""
        async def beat(times):
            while True:
                await asyncio.sleep(0.05)
                times.append(time.monotonic())

        for tries_left in reversed(range(10)):
            times = [time.monotonic()]
            heart = asyncio.create_task(beat(times))
            try:
                return await attempt()
            except Exception:
                longest = max(later - earlier for earlier, later in zip(times, [*times[1:], time.monotonic()]))
                if longest < seconds or not tries_left:
                    raise
            finally:
                heart.cancel()

    def replay(self, journal):
        """Has the program verify a journal, and returns the lines of its commands."""
        (self.folder / "match.journal").write_text(journal)
        done = subprocess.run([CANTRIP, "replay", "match.journal"], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [line.split(" ; ")[0] for line in journal.splitlines() if line[0] != "|" and " ; " in line]
