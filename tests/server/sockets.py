"""What the server relies on libwebsockets for, which differs from one version to the next."""
import asyncio
import contextlib
import http.client
import json
import os
import pathlib
import platform
import re
import signal
import socket
import struct
import subprocess
import unittest

import websockets

from support import CANTRIP, HERE, PATIENCE, Case

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10
LIST = b'{"jsonrpc": "2.0", "method": "pack.list", "id": 1}'
CREATE = b'{"jsonrpc": "2.0", "method": "match.create", "params": {"pack": "duel"}, "id": 1}'
KIB = 1024


def echo(size):
    """A request whose reply is as long as itself."""
    return b'{"jsonrpc": "2.0", "method": "pack.list", "id": "%s"}' % (b"0123456789" * (size // 10))


def post(body):
    return b"POST /rpc HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


def frame(opcode, payload=b"", length=None):
    """Its mask is zero. With a length, it is the start of a longer frame."""
    length = length or len(payload)
    size = bytes([128 | length]) if length < 126 else struct.pack("!BQ", 255, length)
    return bytes([128 | opcode]) + size + bytes(4) + payload


class Wire:
    """A WebSocket that does nothing unasked, so it answers no ping."""

    def __init__(self, wire):
        self.socket, self.file = wire, wire.makefile("rb")
        wire.sendall(b"GET /rpc HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                     b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n")
        assert b" 101 " in b"".join(iter(self.file.readline, b"\r\n"))

    def read(self):
        first, length = self.file.read(2)
        length = length if length < 126 else int.from_bytes(self.file.read(2 if length == 126 else 8), "big")
        return first & 15, self.file.read(length)

    def read_past_pings(self):
        return next(each for each in iter(self.read, None) if each[0] not in (PING, PONG))


class Sockets(Case):
    def open(self, server):
        wire = socket.socket()
        self.addCleanup(wire.close)
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * KIB)
        wire.settimeout(PATIENCE)
        wire.connect(("127.0.0.1", server.port))
        return wire

    @contextlib.contextmanager
    def websocket(self, server):
        wire = Wire(self.open(server))
        with wire.socket, wire.file:
            yield wire

    def response(self, wire):
        response = http.client.HTTPResponse(wire)
        response.begin()
        self.assertEqual(response.status, 200)
        return json.loads(response.read())

    async def test_a_post_with_bytes_after_it_is_answered(self):
        server = self.serve()
        for body in (LIST, CREATE, echo(5000), echo(900 * KIB)):
            for after in (b"x", b"\r\n", post(LIST), b" " * 9000):
                with self.subTest(body=body[:60], after=after[:10]), self.open(server) as wire:
                    wire.sendall(post(body) + after)
                    self.assertIn("result", self.response(wire))

    async def test_a_connection_outlasts_empty_and_long_posts(self):
        with self.open(self.serve()) as wire:
            for body in (b"", CREATE, b"", echo(900 * KIB), LIST):
                wire.sendall(post(body))
                self.assertEqual(self.response(wire)["id"], json.loads(body)["id"] if body else None)

    async def test_subprotocols(self):
        server = self.serve()
        for offered, chosen in ((["jsonrpc-2.0"], "jsonrpc-2.0"), (None, None), (["a_b+c", "b"], "a_b+c"),
                                (["secret", "cantrip"], "cantrip"), (["x" * 60], "x" * 60)):
            async with websockets.connect(server.url, subprotocols=offered) as wire:
                await wire.send(LIST)
                self.assertEqual((wire.subprotocol, json.loads(await wire.recv())["id"]), (chosen, 1))
        for offered in (["2.0"], ["x" * 61], ["name"] * 30):
            with self.assertRaisesRegex(websockets.InvalidHandshake, "400"):
                await websockets.connect(server.url, subprotocols=offered)

    async def test_any_traffic_is_life_and_silence_is_not(self):
        await self.unless_stalled(1, self.outlive_a_silent_client)

    async def outlive_a_silent_client(self):
        """The silent client is the clock, and comes last. So the others would have been closed before it."""
        server, client = await self.start("--limit", "silence=4", "--store", ":memory:")
        idle = await self.connect(server)
        seat, = await client.create("pulse", clock="host")
        subscribe = {"jsonrpc": "2.0", "method": "match.subscribe", "params": seat}
        signs = (frame(PING), frame(TEXT, b'{"jsonrpc": "2.0", "method": "pack.list"}'), b"")
        with contextlib.ExitStack() as stack:
            *living, silent = (stack.enter_context(self.websocket(server)) for _ in range(len(signs) + 1))
            living[-1].socket.sendall(frame(TEXT, json.dumps(subscribe).encode()))
            closing = asyncio.create_task(asyncio.to_thread(lambda: (silent.read(), silent.read_past_pings())))
            while not closing.done():
                for wire, sign in zip(living, signs):
                    wire.socket.sendall(sign)
                await client.call("match.send", match=seat["match"], event="tick 1")
                await asyncio.wait([closing], timeout=0.2)
            first, (opcode, reason) = closing.result()
            self.assertEqual((first[0], opcode, reason[:2]), (PING, CLOSE, struct.pack("!H", 1008)))
            self.assertIn(b"'silence'", reason)
            for wire, sign in zip(living, signs):
                wire.socket.sendall(frame(TEXT, LIST))
                while b'"packs"' not in (message := wire.read_past_pings())[1]:
                    self.assertNotEqual(message[0], CLOSE, sign)
        await idle.call("pack.list")

    async def test_a_long_reply_leaves_in_pieces_and_is_not_copied(self):
        server = self.serve("--limit", "message=20000000")
        request = echo(12_000_000)
        with self.websocket(server) as wire:
            wire.socket.sendall(frame(TEXT, request) + frame(TEXT, LIST))
            opcode, reply = wire.read_past_pings()
            self.assertEqual(opcode, TEXT)
            self.assertLess(server.metric("socket_bytes"), 100 * KIB)
            pieces = [reply]
            while (piece := wire.read_past_pings())[0] != TEXT:
                pieces.append(piece[1])
            self.assertEqual(max(map(len, pieces)), 32 * KIB)
            self.assertTrue(json.loads(b"".join(pieces))["id"] == json.loads(request)["id"])
            self.assertEqual(json.loads(piece[1])["id"], 1)

    async def test_what_sockets_hold_is_counted(self):
        server = self.serve("--limit", "message=20000000")

        def held(least, most):
            return self.until(lambda: least * KIB <= server.metric("socket_bytes") < most * KIB)

        with self.websocket(server) as wire:
            wire.socket.sendall(frame(TEXT, b" " * 500 * KIB, length=600 * KIB))
            await held(500, 1100)
            wire.socket.sendall(LIST.ljust(100 * KIB))
            self.assertIn(b'"packs"', wire.read_past_pings()[1])
            await held(1, 100)
        for request, least in ((post(echo(600 * KIB))[:-1], 600), (post(echo(12000 * KIB)), 12000)):
            with self.open(server) as wire:
                wire.sendall(request)
                await held(least, 3 * least)
            await held(1, 100)

    async def test_a_flood_does_not_keep_the_loop_from_others(self):
        """The server is stopped while both write, so it finds a whole flood and one request waiting."""
        server = self.serve("--limit", "rate=1000000")
        flood = frame(TEXT, b'{"jsonrpc": "2.0", "method": "pack.list"}') * 1000
        with self.websocket(server) as flooder, self.open(server) as other:
            other.sendall(post(LIST))
            self.response(other)
            server.process.send_signal(signal.SIGSTOP)
            try:
                os.waitpid(server.process.pid, os.WUNTRACED)
                flooder.socket.sendall(flood)
                other.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
            finally:
                server.process.send_signal(signal.SIGCONT)
            with other.makefile("rb") as file:
                self.assertLess(int(re.search(rb"^cantrip_requests_total (\d+)", file.read(), re.M)[1]), 200)
            await self.until(lambda: server.metric("requests_total") == 1001)

    @unittest.skipUnless(platform.libc_ver()[0] == "glibc", "it stands in for functions of glibc")
    async def test_a_limit_of_a_billion_open_files(self):
        shim = self.folder / "many_files.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, HERE / "many_files.c"], check=True)
        options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        env = {**os.environ, "LD_PRELOAD": str(shim), "ASAN_OPTIONS": options}
        embedded = subprocess.run([pathlib.Path(CANTRIP).parent / "tests/server/host"], env=env, text=True,
                                  capture_output=True, timeout=PATIENCE)
        server, client = await self.start(env=env)
        await client.call("pack.list")
        for log in (embedded.stderr, server.log()):
            self.assertIn(max(map(int, re.findall(r"told of (\d+)", log))), range(25000, 100000))
        self.assertEqual(embedded.returncode, 0, embedded.stderr)
        self.assertIn(f"left with {1 << 30} files", embedded.stderr)


unittest.main()
