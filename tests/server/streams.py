"""`serve --stdio` and the log, on streams that are closed, that do not block, or that nobody reads."""
import asyncio
import json
import os
import signal
import subprocess
import unittest

import websockets

from support import CANTRIP, PATIENCE, Case

LIST = b'{"jsonrpc": "2.0", "method": "pack.list", "id": 1}\n'
DESCRIBE = b'{"jsonrpc": "2.0", "method": "pack.describe", "params": {"pack": "innovation"}, "id": 1}\n'
LONG = 500_000


def echo(number):
    """A request whose reply is longer than a pipe."""
    return b'{"jsonrpc": "2.0", "method": "pack.list", "id": "%s"}\n' % (b"%d" % number * LONG)


class Streams(Case):
    def launch(self, *flags, **streams):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = subprocess.Popen([CANTRIP, "serve", "--stdio", "--store", ":memory:", *flags], **streams)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    async def launch_with_socket(self, *flags):
        process = self.launch("--listen", "127.0.0.1:0", *flags)
        line = next(line for line in process.stderr if line.startswith(b"listening on"))
        wire = await websockets.connect(f"ws://127.0.0.1:{int(line.rsplit(b':', 1)[1])}/rpc")
        self.addAsyncCleanup(wire.close)

        async def call(method, **params):
            await wire.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            return json.loads(await asyncio.wait_for(wire.recv(), PATIENCE))["result"]

        return process, call

    def write(self, process, text):
        process.stdin.write(text)
        process.stdin.flush()

    async def test_replies_are_whole_whether_or_not_the_pipe_blocks(self):
        (self.folder / "requests").write_bytes(b"".join(map(echo, range(6))))
        for blocks, queue in ((False, 1 << 30), (False, 1 << 14), (True, 1 << 30)):
            ours, theirs = os.pipe()
            os.set_blocking(theirs, blocks)
            with open(self.folder / "requests") as requests, open(ours, "rb") as replies:
                process = self.launch("--limit", f"queue={queue}", stdin=requests, stdout=theirs)
                if queue > 6 * LONG:
                    self.assertTrue(any(b"stopped" in line for line in process.stderr))
                self.assertEqual(os.get_blocking(theirs), blocks)
                os.close(theirs)
                self.assertTrue([json.loads(line)["id"] for line in replies] == [str(i) * LONG for i in range(6)])
            self.assertEqual(process.wait(PATIENCE), 0)

    async def test_closed_streams(self):
        for closing, status, replies in (("<&-", 0, 0), ("2>&-", 0, 1), (">&-", 2, 0), ("<&- >&- 2>&-", 0, 0)):
            done = subprocess.run(["sh", "-c", f'exec "$0" serve --stdio {closing}', CANTRIP], cwd=self.folder,
                                  input=LIST, capture_output=True, timeout=PATIENCE)
            self.assertEqual((done.returncode, done.stdout.count(b'"packs"')), (status, replies), done.stderr)
            self.assertEqual(b"cannot write to standard output" in done.stderr, status == 2)

    async def test_a_reader_that_leaves_in_mid_reply_stops_the_server(self):
        process = self.launch()
        self.write(process, echo(1))
        process.stdout.read(1)
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), 2)
        self.assertIn(b"cannot write to standard output", process.stderr.read())

    async def test_unread_output_and_an_unread_log_hold_up_no_socket(self):
        process, call = await self.launch_with_socket()
        self.write(process, echo(1))
        first = process.stdout.read(1)
        # Each puts over 100 bytes in the log, which is more in all than a pipe holds.
        for _ in range(700):
            await call("match.delete", match=(await call("match.create", pack="duel"))["match"])
        process.send_signal(signal.SIGTERM)
        output = asyncio.create_task(asyncio.to_thread(process.stdout.read))
        log = await asyncio.to_thread(process.stderr.read)
        self.assertEqual((log.count(b"created"), log.count(b"deleted"), len(log) > 70000), (700, 700, True))
        self.assertTrue(json.loads(first + await output)["id"] == "1" * LONG)
        self.assertEqual(process.wait(PATIENCE), 0)

    async def test_beside_sockets_a_reader_that_keeps_reading_gets_a_burst_past_the_limit(self):
        async def attempt():
            process, _ = await self.launch_with_socket("--limit", "queue=16384")
            self.write(process, DESCRIBE * 10)
            process.stdin.close()
            replies = b""
            while more := await asyncio.to_thread(process.stdout.read1):
                replies += more
            self.assertEqual((replies.count(b'"result"'), process.wait(PATIENCE)), (10, 0))

        await self.unless_stalled(1, attempt)

    async def test_beside_sockets_a_reader_that_has_stopped_is_closed_after_a_whole_line(self):
        process, call = await self.launch_with_socket("--limit", "queue=16384")
        self.write(process, DESCRIBE * 10)
        self.assertTrue(any(b"the limit 'queue'" in line for line in process.stderr))
        self.assertIn(len([json.loads(line)["result"] for line in process.stdout]), range(1, 10))
        await call("pack.list")
        process.stdin.close()
        self.assertEqual(await asyncio.to_thread(process.wait, PATIENCE), 2)
        self.assertIn(b"replies were dropped", process.stderr.read())


unittest.main()
