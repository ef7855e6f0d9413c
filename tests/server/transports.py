"""JSON-RPC itself over each transport, who may connect, and the limits."""
import asyncio
import contextlib
import decimal
import http.client
import json
import os
import socket
import subprocess
import unittest

import websockets

from support import CANTRIP, DESCRIPTION, ERRORS, PATIENCE, Case, inline

KEY = "a key of more than sixteen characters"
LIST = '{"jsonrpc": "2.0", "method": "pack.list", "id": 1}'

# The examples of the JSON-RPC 2.0 specification, with this server's methods in place of its sums. Each has the id and
# the error code of every reply.
EXAMPLES = [
    ('{"jsonrpc": "2.0", "method": "pack.describe", "params": {"pack": "duel"}, "id": 3}', (3, None)),
    ('{"jsonrpc": "2.0", "method": "pack.describe", "params": ["duel"], "id": 1}', (1, -32602)),
    ('{"jsonrpc": "2.0", "method": "pack.list", "params": [], "id": null}', (None, None)),
    ('{"jsonrpc": "2.0", "method": "update", "params": [1,2,3,4,5]}', None),
    ('{"jsonrpc": "2.0", "method": "foobar"}', None),
    ('{"jsonrpc": "2.0", "method": "foobar", "id": "1"}', ("1", -32601)),
    ('{"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]', (None, -32700)),
    ('{"jsonrpc": "2.0", "method": 1, "params": "bar"}', (None, -32600)),
    ('[{"jsonrpc": "2.0", "method": "sum", "params": [1,2,4], "id": "1"}, {"jsonrpc": "2.0", "method"]',
     (None, -32700)),
    ('[]', (None, -32600)),
    ('[1]', [(None, -32600)]),
    ('[1,2,3]', [(None, -32600)] * 3),
    ('[{"jsonrpc": "2.0", "method": "match.create", "params": {"pack": "duel"}, "id": "1"},'
     ' {"jsonrpc": "2.0", "method": "pack.list"}, {"jsonrpc": "2.0", "method": "pack.list", "id": "2"}, {"foo": "boo"},'
     ' {"jsonrpc": "2.0", "method": "foo.get", "params": {"name": "myself"}, "id": "5"}]',
     [("1", None), ("2", None), (None, -32600), ("5", -32601)]),
    ('[{"jsonrpc": "2.0", "method": "pack.list"}, {"jsonrpc": "2.0", "method": "notify_hello", "params": [7]}]', None),
    # What the examples leave out.
    ('{"jsonrpc": "1.0", "method": "pack.list", "id": 1.5}', (1.5, -32600)),
    ('{"jsonrpc": "2.0", "method": "pack.list", "id": {}}', (None, -32600)),
    ('{"jsonrpc": "2.0", "method": "pack.list", "id": 1, "id": 2}', (None, -32700)),
    ('\ufeff{"jsonrpc": "2.0", "method": "pack.list", "id": "é\\n"}', ("é\n", None)),
    ('{"jsonrpc": "2.0", "method": "%s", "id": 1}' % ("x" + "é" * 300), (1, -32601)),
    ('[' * 33 + ']' * 33, (None, -32006)),
]


def gist(reply):
    if isinstance(reply, list):
        return [gist(item) for item in reply]
    assert reply["jsonrpc"] == "2.0" and len(reply) == 3 and ("result" in reply) != ("error" in reply), reply
    return reply["id"], reply.get("error", {}).get("code")


def exchange(server, *pieces):
    """Sends bytes, and returns all that comes until the server closes."""
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as wire:
        for piece in pieces:
            wire.sendall(piece)
        return b"".join(iter(lambda: wire.recv(65536), b"")).decode()


def post(body, *headers):
    lines = ["POST /rpc HTTP/1.1", "Host: localhost", f"Content-Length: {len(body)}", *headers, "", body]
    return "\r\n".join(lines).encode()


class Specification(Case):
    def stdio(self, text, *flags):
        done = subprocess.run([CANTRIP, "serve", "--stdio", *flags], cwd=self.folder, input=text.encode(),
                              capture_output=True, timeout=PATIENCE, env={**os.environ, "CANTRIP_HOST_KEY": KEY})
        self.assertEqual(done.returncode, 0, done.stderr)
        return [gist(json.loads(line)) for line in done.stdout.splitlines()]

    async def test_standard_input(self):
        self.assertEqual(self.stdio("\r\n\n".join(text for text, _ in EXAMPLES)),
                         [reply for _, reply in EXAMPLES if reply])
        self.assertEqual(self.stdio(" " * 400 + LIST + "\n" + LIST, "--limit", "message=300"),
                         [(None, -32006), (1, None)])

    async def test_websocket_and_http(self):
        server = self.serve()
        async with websockets.connect(server.url) as wire:
            for text, reply in EXAMPLES:
                await wire.send([text[:9], text[9:]])
                if reply:
                    self.assertEqual(gist(json.loads(await wire.recv())), reply, text)
                status, body, _ = server.http("POST", "/rpc", text.encode())
                self.assertEqual((status, body and gist(json.loads(body))), (200, reply) if reply else (204, ""), text)
            await wire.send(b'"\xff')
            self.assertEqual(gist(json.loads(await wire.recv())), (None, -32700))

    async def test_the_description_has_each_methods_parameters(self):
        _, client = await self.start()
        self.assertEqual(await client.call("rpc.discover"), DESCRIPTION)
        samples = {"string": "x", "integer": 10, "boolean": True, "array": [], "object": {}}
        for method in DESCRIPTION["methods"]:
            parameters = inline(method["params"])
            kinds = {each["name"]: each["schema"].get("type", "string") for each in parameters}
            full = {name: samples[kind if isinstance(kind, str) else kind[0]] for name, kind in kinds.items()}
            await self.refused("params", "no parameter 'zzz'", client.call(method["name"], zzz=1, **full))
            for each in parameters:
                name = each["name"]
                await self.refused("params", f"'{name}' must be", client.call(method["name"], **{**full, name: 0.5}))
                rest = {key: value for key, value in full.items() if key != name}
                outcome, = await asyncio.gather(client.call(method["name"], **rest), return_exceptions=True)
                self.assertEqual("is missing" in getattr(outcome, "message", ""), each.get("required", False), name)


class Numbers(Case):
    """JSON Schema calls any number without a fraction an integer, and Godot writes 1 as 1.0."""

    def ask(self, server, method, params, id="1"):
        text = f'{{"jsonrpc": "2.0", "method": "{method}", "params": {{{params}}}, "id": {id}}}'
        return json.loads(server.http("POST", "/rpc", text)[1], parse_float=lambda digits: ["real", digits])

    async def test_a_number_is_whole_only_if_it_is_exactly_so(self):
        server = self.serve()
        whole = "1.0 -0.0 0e-999 1e2 1E+2 100e-2 12.50e1 0.001e3 10.00000000000000000000 9007199254740991.0".split()
        broken = "1.5 1e-1 110e-2 12.55e1 1e-999 1.00000000000000000001 4503599627370497.5 0.99999999999999999".split()
        large = "9007199254740992.0 9007199254740993.0 1e19 1e300".split()
        for number in whole + broken + large:
            reply = self.ask(server, "match.create", f'"key": "\\"2.5{number}", "pack": "duel", "seed": {number}')
            if number in whole:
                settings, = server.sql("SELECT settings FROM matches WHERE id = ?", reply["result"]["match"])[0]
                self.assertEqual(json.loads(settings)["seed"], str(int(decimal.Decimal(number))))
            else:
                self.assertRegex(reply["error"]["message"], "'seed' must be a whole number")
                self.assertEqual("lost digits" in reply["error"]["message"], number in large)

    async def test_a_client_that_has_only_doubles(self):
        server, client = await self.start()
        rules = ("pack sums { players 1..2 }\noption start: int = 0\noption steps: list of int = [1]\n"
                 "action go(agent: player from players) { do finish(agent) }")
        await client.call("pack.load", pack="sums", files=[{"name": "sums.rules", "text": rules}])
        asked = {"players": 1, "seed": 7, "time_limit": 600000, "options": {"start": -3, "steps": [2, 4]}}
        doubles = json.loads(json.dumps(asked), parse_int=float)
        seat, = await client.create("sums", key="once", **doubles)
        self.assertEqual(await client.create("sums", key="once", **asked), [seat])
        stored = json.loads(server.sql("SELECT settings FROM matches")[0][0], parse_float=self.fail)
        self.assertEqual({name: stored[name] for name in asked}, {**asked, "seed": "7"})
        await self.refused("params", "'start' must be a whole", client.create("sums", options={"start": 2.0 ** 53}))
        await client.call("match.subscribe", **seat, after=0.0)
        first = await client.call("match.act", **seat, command=1.0, move="go")
        self.assertEqual((await client.call("match.act", **seat, command=1, move="go"))["outcome"], first["outcome"])
        self.assertEqual(len((await client.call("results.read", after=0.0))["results"]), 1)

    async def test_an_id_comes_back_as_it_was_written(self):
        server = self.serve()
        for id in "1.0 0.1 -1E2 9007199254740993.0 1.00000000000000000001".split():
            self.assertEqual(self.ask(server, "results.read", '"after": 0.0', id)["id"], ["real", id])
        body = '[0.5, {"id": 2.50, "jsonrpc": "2.0", "method": "results.read", "params": {"after": 0.0}}]'
        self.assertIn('"id":2.50,"result"', server.http("POST", "/rpc", body)[1])


class Http(Case):
    async def test_routes(self):
        server = self.serve()
        self.assertEqual(server.http("GET", "/healthz")[:2], (200, "ok\n"))
        self.assertEqual(server.http("HEAD", "/healthz")[:2], (200, ""))
        self.assertEqual([server.http(*request)[0]
                          for request in (("GET", "/rpc"), ("GET", "/x"), ("POST", "/", "{}"))],
                         [405, 404, 404])
        for line in server.http("GET", "/metrics")[1].splitlines():
            self.assertRegex(line, r"^(# HELP cantrip_\w+ .+|# TYPE cantrip_\w+ (gauge|counter)|cantrip_\w+ [\d.]+)$")
        call = {"jsonrpc": "2.0", "id": 1, "method": "match.subscribe", "params": {"match": "0" * 32}}
        self.assertIn("needs a WebSocket", server.http("POST", "/rpc", json.dumps(call))[1])

    async def test_the_ways_that_clients_post(self):
        server = self.serve()
        close = "Connection: close"
        self.assertIn("-32700", exchange(server, post("", close)))
        self.assertIn('"packs"', exchange(server, *(bytes([byte]) for byte in post(LIST, close))))
        self.assertRegex(exchange(server, post(LIST, close, "Expect: 100-continue")), '(?s)^HTTP/1.1 100.*"packs"')
        self.assertIn('"packs"', server.http("POST", "/rpc", LIST, {"Connection": "Upgrade", "Upgrade": "h2c"})[1])
        self.assertIn(" 411 ",
                      exchange(server, b"POST /rpc HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"))
        self.assertIn(" 200 ", exchange(server, b"GET /healthz HTTP/1.0\r\n\r\n"))

    async def test_a_connection_is_kept_alive_and_pipelining_does_not_hang_the_server(self):
        server = self.serve()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as connection:
            for padding in range(0, 9000, 31):
                connection.request("POST", "/rpc", (LIST + " " * padding).encode())
                self.assertIn(b'"packs"', connection.getresponse().read())
        with contextlib.suppress(ConnectionResetError):
            self.assertIn('"packs"', exchange(server, post(LIST) * 2 + post(LIST, "Connection: close")))
        self.assertEqual(server.http("GET", "/healthz")[0], 200)


class Access(Case):
    def fails_to_start(self, *flags):
        done = subprocess.run([CANTRIP, "serve", *flags], cwd=self.folder, capture_output=True, text=True,
                              timeout=PATIENCE)
        self.assertEqual(done.returncode, 2, done.stderr)
        return done.stderr

    async def test_wrong_flags(self):
        server = self.serve()
        (self.folder / "short").write_text("short\n")
        for flags, message in [
            (["--listen", "192.0.2.1:0"], "needs a host key"),  # An address for documentation, which no machine has.
            (["--host", "a.test"], "needs a host key"),
            (["--host-key-file", "short"], "at least 16"),
            (["--listen", f"127.0.0.1:{server.port}"], "in use"),
            (["--listen", "80"], "is like"),
            ([], "another server is using it"),
            (["--store", "no/such"], "No such file"),
            (["--store", "log"], "not a database"),
            (["--limit", "rates=1"], "'rate'"),
            (["--limit", "rate=0"], "from 1"),
            (["--origin", "a.test"], "an origin is like"),
            (["duel"], "--pack duel"),
        ]:
            self.assertIn(message, self.fails_to_start("--listen", "127.0.0.1:0", *flags))

    async def test_host_and_origin(self):
        server = self.serve("--origin", "https://game.test")
        own = f"127.0.0.1:{server.port}"
        for headers, status in [({"Host": "rebound.test"}, 403), ({"Host": "localhost.rebound.test"}, 403),
                                ({"Host": "[::1]:80"}, 200), ({"Origin": f"http://{own}"}, 200),
                                ({"Origin": "https://other.test"}, 403), ({"Origin": "null"}, 403),
                                ({"Origin": "http://127.0.0.1:1"}, 403), ({"Origin": "http://" + "a" * 400}, 403),
                                ({"X-Forwarded-For": "127.0.0.2"}, 403), ({"Forwarded": "for=127.0.0.2"}, 403)]:
            self.assertEqual(server.http("POST", "/rpc", LIST, headers)[0], status, headers)
        for method in ("OPTIONS", "POST"):
            headers = server.http(method, "/rpc", LIST if method == "POST" else None,
                                  {"Origin": "https://game.test"})[2]
            self.assertEqual(headers["Access-Control-Allow-Origin"], "https://game.test")
        await (await websockets.connect(server.url, origin="https://game.test")).close()
        with self.assertRaisesRegex(websockets.InvalidHandshake, "403"):
            await websockets.connect(server.url, origin="https://other.test")

    async def test_the_host_key_and_tokens(self):
        (self.folder / "key").write_text(KEY + "\n")
        server, client = await self.start("--host-key-file", "key", "--host", "play.test")
        self.assertEqual(server.http("POST", "/rpc", LIST, {"Host": "play.test", "X-Forwarded-For": "127.0.0.2"})[0],
                         200)
        blue, red = await client.create("race", host_key=KEY, key="retry-key")
        stranger, _ = await client.create("race", host_key=KEY)
        match = {"match": blue["match"]}
        await client.call("match.resign", **red)
        for method, params in [("match.create", {"pack": "race"}), ("match.delete", match), ("match.journal", match),
                               ("match.send", {**match, "event": "bonus p1 1"}),
                               ("match.reissue", {**match, "seat": 1}),
                               ("pack.load", {"pack": "race", "files": []}), ("results.read", {})]:
            for key in (None, KEY[:-1]):
                await self.refused("forbidden", "host key", client.call(method, **params, host_key=key))
        for method in ("match.view", "match.journal", "match.subscribe", "match.resign"):
            await self.refused("forbidden", "token", client.call(method, **match, token=stranger["token"]))
        await client.call("match.journal", **match, host_key=KEY)
        await server.stop()
        written = b"".join(path.read_bytes() for path in self.folder.iterdir() if path.name != "key")
        for secret in (KEY, "retry-key", blue["token"], stranger["token"]):
            self.assertNotIn(secret.encode(), written)
        self.assertEqual((self.folder / "cantrip.db").stat().st_mode & 0o077, 0)

    async def test_a_users_text_stays_text_in_the_log(self):
        server, client = await self.start()
        text = "pack odd { players 1 }\naction go(agent: player from players) { do fail(\"No.\") }"
        await client.call("pack.load", pack="odd", files=[{"name": "\x1b[2J\nforged.rules", "text": text}])
        await self.refused("params", "name", client.call("pack.load", pack="a\nb", files=[{"name": "a", "text": text}]))
        await self.refused("fault", "fault", client.play((await client.create("odd"))[0], "go"))
        self.assertIn("fault match", server.log())
        for line in server.log().splitlines():
            self.assertRegex(line, r"^\d{4}-\S+Z [ -~]+$")


class Limits(Case):
    async def over(self, name, call):
        self.assertEqual((await self.refused("limit", "the limit is", call)).data, {"limit": name})

    async def test_message_and_batch(self):
        server = self.serve("--limit", "message=1000", "--limit", "batch=2")
        async with websockets.connect(server.url) as wire:
            for text, name in ((" " * 300000, "message"), ([" " * 600] * 3, "message"), ("[1,2,3]", "batch")):
                await wire.send(text)
                self.assertEqual(json.loads(await wire.recv())["error"]["data"], {"limit": name})
                await wire.send(LIST.ljust(1000))
                self.assertEqual(gist(json.loads(await wire.recv())), (1, None))
        status, body, _ = server.http("POST", "/rpc", " " * 300000)
        self.assertEqual((status, gist(json.loads(body))), (413, (None, ERRORS["limit"])))
        self.assertIn(" 413 ",
                      exchange(server, b"POST /rpc HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"))

    async def test_rate(self):
        server, client = await self.start("--limit", "rate=10")
        outcomes = await asyncio.gather(*(client.call("pack.list") for _ in range(200)), return_exceptions=True)
        self.assertTrue(all(isinstance(outcome, dict) for outcome in outcomes[:10]))
        self.assertGreater(sum(getattr(outcome, "data", None) == {"limit": "rate"} for outcome in outcomes), 100)
        await (await self.connect(server)).call("pack.list")
        await asyncio.sleep(0.15)
        await client.call("pack.list")

    async def test_connections(self):
        server, client = await self.start("--limit", "connections=1")
        with self.assertRaisesRegex(websockets.InvalidHandshake, "503"):
            await websockets.connect(server.url)
        await client.socket.close()
        await self.until(lambda: server.http("GET", "/healthz")[0] == 200)

    async def test_matches_leave_memory_and_return(self):
        server, client = await self.start("--limit", "matches=2", "--limit", "idle=1")
        seats = [(await client.create("race"))[0] for _ in range(3)]
        for seat in seats:
            await client.play(seat, "add 2")
        for seat in seats[:2]:
            await client.call("match.subscribe", **seat, events=False)
        await self.over("matches", client.create("race"))
        await self.over("matches", client.call("match.view", **seats[2]))
        await client.call("match.unsubscribe", **seats[0])
        await self.until(lambda: server.metric("matches") == 1)
        self.assertEqual((await client.call("match.view", **seats[0]))["command"], 2)

    async def test_a_slow_reader_is_closed_and_holds_up_nobody(self):
        server, client = await self.start("--limit", "queue=20000")
        slow = await websockets.connect(server.url, max_size=None, max_queue=1)
        slow.transport.pause_reading()
        for _ in range(400):
            await slow.send('{"jsonrpc": "2.0", "method": "pack.describe", "params": {"pack": "innovation"}, "id": 1}')
            await client.call("pack.list")
            if "bytes behind" in server.log():
                break
        slow.transport.resume_reading()
        with self.assertRaisesRegex(websockets.ConnectionClosedError, "1008.*too slowly"):
            async for _ in slow:
                pass
        seat, = await client.create("pulse", clock="host")
        for _ in range(2):
            await client.call("match.send", match=seat["match"], event="tick 1000")
        await self.over("queue", client.call("match.subscribe", **seat, after=0))
        await client.play(seat, "vent")
        self.assertEqual(await client.quiet(), [])


unittest.main()
