"""Packs: they are compiled off the loop, in each connection's order, and those that clients load are stored."""
import asyncio
import contextlib
import json
import os
import re
import signal
import subprocess
import unittest

import websockets

from support import CANTRIP, ERRORS, KEY, KEYED, PATIENCE, Case


def files(players, more=""):
    """A pack whose version shows in its number of seats."""
    return [{"name": "own.rules", "text": f"pack own {{ players {players} }}\n{more}"}]


def many_cards(count, more=""):
    return files(1, "use cards\n" + "".join(f"card c{number} {{}}\n" for number in range(count)) + more)


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


class PackCase(Case):
    async def seats(self, client, pack="own"):
        """How many the pack has, by each of the three methods that tell."""
        listed = [each["players"]["min"] for each in (await client.call("pack.list"))["packs"] if each["pack"] == pack]
        described = (await client.call("pack.describe", pack=pack))["description"]["players"]["min"]
        self.assertEqual([*listed, len(await client.create(pack))], [described, described])
        return described

    async def hang_up(self, server):
        before = server.log().count("offering pack=race")
        server.process.send_signal(signal.SIGHUP)
        await self.until(lambda: server.log().count("offering pack=race") > before)

    def write_pack(self, players):
        path = self.folder / "own.rules"
        path.write_text(files(players)[0]["text"])
        return path


class Watching(PackCase):
    async def test_a_saved_file_reaches_the_next_match(self):
        path = self.write_pack(1)
        mod = self.folder / "mod.rules"
        mod.write_text("use cards")
        server, client = await self.start("--pack", f"own={path}+{mod}", "--watch")

        async def has(text):
            return text in json.dumps(await client.call("pack.describe", pack="own"))

        path.write_text(files(3, "use cards\ncard saved {}")[0]["text"])
        await self.until(lambda: has('"saved"'))
        self.assertEqual(await self.seats(client), 3)
        mod.write_text("card broken { nonsense 1 }")
        await self.until(lambda: "nonsense" in server.log())
        self.assertEqual(await self.seats(client), 3)
        mod.write_text("card mended {}")
        await self.until(lambda: has('"mended"'))


class OffTheLoop(PackCase):
    async def test_a_hangup_reads_while_the_server_answers(self):
        """The pack's file becomes a pipe, so the reading lasts for as long as the test likes."""
        path = self.write_pack(1)
        server, client = await self.start("--pack", path)
        path.unlink()
        os.mkfifo(path)
        server.process.send_signal(signal.SIGHUP)

        def open_pipe():
            with contextlib.suppress(OSError):
                return os.open(path, os.O_WRONLY | os.O_NONBLOCK)

        with open(await self.until(open_pipe), "w") as pipe:
            self.assertEqual(await self.seats(client), 1)
            await client.call("pack.load", pack="other", files=files(2))
            pipe.write(files(3)[0]["text"])
        await self.until(lambda: server.log().count("offering pack=own") == 2)
        self.assertEqual(await self.seats(client), 3)

    async def test_the_server_answers_while_it_compiles_a_load(self):
        """It loads again and again, until one reading of the metrics has a load that has come and is not compiled."""
        server, client = await self.start("--store", ":memory:")

        def count_uncompiled():
            text = server.http("GET", "/metrics")[1]
            requests, compilations = (int(re.search(rf"^cantrip_{name}_total (\d+)", text, re.M)[1])
                                      for name in ("requests", "compilations"))
            return requests - compilations

        async def is_seen_compiling():
            before, is_seen = count_uncompiled(), False
            load = asyncio.create_task(client.call("pack.load", pack="own", files=many_cards(5000)))
            while not (await asyncio.wait([load], timeout=0.002))[0]:
                is_seen = is_seen or count_uncompiled() > before
            return load.result() and is_seen

        await self.until(is_seen_compiling)

    async def send_at_once(self, server, *batches):
        """Each batch has its own connection, and all are there when the server next looks. Returns their replies."""
        async with contextlib.AsyncExitStack() as stack:
            sockets = [await stack.enter_async_context(websockets.connect(server.url)) for _ in batches]
            server.process.send_signal(signal.SIGSTOP)
            os.waitpid(server.process.pid, os.WUNTRACED)
            for socket, batch in zip(sockets, batches):
                await socket.send(json.dumps(batch))
            server.process.send_signal(signal.SIGCONT)
            return [json.loads(await asyncio.wait_for(socket.recv(), PATIENCE)) for socket in sockets]

    async def test_connections_take_turns_to_load(self):
        server = self.serve("--limit", "loads=2")
        await self.send_at_once(server, *([request(n, "pack.load", pack=name, files=files(n)) for n in (1, 2, 3)]
                                          for name in "ab"))
        self.assertIn("".join(re.findall("offering pack=([ab]) ", server.log())), ("ababab", "bababa"))

    async def test_only_so_many_loads_wait(self):
        server = self.serve("--limit", "loads=2")
        replies = await self.send_at_once(server, *(request(1, "pack.load", pack=n, files=files(1)) for n in "abc"))
        self.assertEqual([(each["error"]["code"], each["error"]["data"]) for each in replies if "error" in each],
                         [(ERRORS["limit"], {"limit": "loads"})])

    async def test_a_pack_that_needs_too_much_memory_is_refused(self):
        _, client = await self.start("--limit", f"memory={16 << 20}")
        load = client.call("pack.load", pack="own", files=many_cards(40000))
        self.assertEqual((await self.refused("limit", "memory", load)).data, {"limit": "memory"})
        await client.call("pack.load", pack="own", files=files(2))
        self.assertEqual(await self.seats(client), 2)

    async def test_old_matches_share_one_compilation(self):
        server, client = await self.start()
        await client.call("pack.load", pack="own", files=files(3))
        matches = [(await client.create("own"))[0] for _ in range(8)]
        await client.call("pack.load", pack="own", files=files(2))
        await server.stop()
        server = self.serve()
        before = server.metric("compilations_total")
        replies, = await self.send_at_once(server, [request(1, "match.describe", **seat) for seat in matches])
        self.assertEqual([each["result"]["players"]["min"] for each in replies], [3] * 8)
        self.assertEqual(server.metric("compilations_total"), before + 1)

    async def test_a_match_does_not_wait_behind_descriptions(self):
        """With no rules in the store, each fetch ends in a line of the log."""
        server, client = await self.start()
        names = [f"pack{number}" for number in range(12)]
        for name in (*names, "own"):
            await client.call("pack.load", pack=name, files=files(1, f"// {name}"))
        seat, = await client.create("own")
        await server.stop()
        server.sql("DELETE FROM rules")
        server = self.serve()
        await self.send_at_once(server, [request(1, "match.view", **seat)],
                                *([request(1, "pack.describe", pack=name)] for name in names))
        order = re.findall(r"(match|pack)=.*rules are missing", server.log())
        self.assertEqual((len(order), order[-1]), (13, "pack"))

    async def test_standard_input_waits_for_a_load_and_all_that_gathered_is_answered(self):
        server, client = await self.start()
        blue, _ = await client.create("race")
        await server.stop()
        describe = [request(number, "pack.describe", pack="own") for number in range(30)]
        lines = (request(0, "pack.load", pack="big", files=many_cards(10000)),
                 request(0, "match.delete", match=blue["match"]),
                 [request(0, "pack.load", pack="own", files=files(3)), *describe])
        done = subprocess.run([CANTRIP, "serve", "--stdio"], cwd=self.folder, text=True, capture_output=True,
                              input="".join(" " * 2000 + json.dumps(each) + "\n" for each in lines), timeout=PATIENCE)
        self.assertEqual(re.findall("offering pack=big|deleted", done.stderr), ["offering pack=big", "deleted"])
        self.assertEqual([each["result"]["players"]["min"] for each in json.loads(done.stdout.splitlines()[2])],
                         [3] * 31)

    def test_later_requests_see_the_pack_even_after_the_end_of_input(self):
        calls = []
        for players in (1, 2, 3):
            calls += [("pack.load", {"pack": "own", "files": files(players)}), ("match.create", {"pack": "own"}),
                      ("pack.load", {"pack": "own", "files": files(4, "?")}), ("pack.describe", {"pack": "own"})]
        calls = [request(number, method, **params) for number, (method, params) in enumerate(calls)]
        for messages in ([calls], calls):
            done = subprocess.run([CANTRIP, "serve", "--stdio", "--store", ":memory:"], text=True, capture_output=True,
                                  input="".join(json.dumps(each) + "\n" for each in messages), timeout=PATIENCE)
            self.assertEqual(done.returncode, 0, done.stderr)
            replies = [json.loads(line) for line in done.stdout.splitlines()]
            replies = replies if messages is calls else replies[0]
            self.assertEqual([len(reply["result"]["tokens"]) for reply in replies[1::4]], [1, 2, 3])
            self.assertEqual([reply["error"]["code"] for reply in replies[2::4]], [ERRORS["params"]] * 3)
            self.assertEqual([reply["result"]["players"]["min"] for reply in replies[3::4]], [1, 2, 3])


class Stored(PackCase):
    async def test_a_pack_and_its_owner_survive_a_hangup_and_a_kill(self):
        server, author = await self.start()
        key = (await author.call("pack.load", pack="own", files=files(3)))["host_key"]
        await self.hang_up(server)
        self.assertEqual(await self.seats(author), 3)
        await author.call("pack.load", pack="own", files=files(4))
        server.kill()
        _, client = await self.start()
        self.assertEqual(await self.seats(client), 4)
        await self.refused("forbidden", "another's", client.call("pack.load", pack="own", files=files(1)))
        await self.refused("forbidden", "another's.*pack.unload.*--stdio", client.call("pack.unload", pack="own"))
        await client.call("pack.load", pack="own", files=files(1), host_key=key)
        self.assertEqual(await self.seats(client), 1)

    async def test_a_retry_gets_the_same_answer(self):
        server, client = await self.start()
        load = {"pack": "own", "files": files(3), "host_key": KEY}
        first = await client.call("pack.load", **load)
        self.assertEqual(first["host_key"], KEY)
        again = await self.connect(server)
        self.assertEqual(await again.call("pack.load", **load), first)
        await again.call("pack.load", **{**load, "files": files(2)})
        stranger = await self.connect(server)
        self.assertNotIn("host_key", await stranger.call("pack.load", pack="own", files=files(2), host_key=KEY + "?"))
        await self.refused("forbidden", "another's", stranger.call("pack.unload", pack="own"))

    async def test_unloading_frees_the_name_and_keeps_the_matches(self):
        server, client = await self.start("--limit", "packs=2")
        for name in ("own", "other"):
            await client.call("pack.load", pack=name, files=files(3))
        seat, *_ = await client.create("own")
        refusal = await self.refused("limit", "2 stored packs", client.call("pack.load", pack="third", files=files(1)))
        self.assertEqual(refusal.data, {"limit": "packs"})
        await client.call("pack.load", pack="own", files=files(2))
        await client.call("pack.unload", pack="own")
        for call in (client.create("own"), *(client.call("pack.unload", pack=name) for name in ("own", "duel"))):
            await self.refused("not_found", "pack", call)
        await server.stop()
        _, client = await self.start("--limit", "packs=2")
        await self.refused("not_found", "own", client.create("own"))
        self.assertEqual((await client.call("match.describe", **seat))["players"]["min"], 3)
        await client.call("pack.load", pack="own", files=files(1))

    async def test_the_operators_load_hides_a_file_until_it_is_unloaded(self):
        flags = ("--pack", self.write_pack(1))
        server, client = await self.start(*flags, env=KEYED)
        await client.call("pack.load", pack="own", files=files(3))
        await server.stop()
        server, client = await self.start(*flags, env=KEYED)
        self.write_pack(2)
        before = server.log().count("the stored pack=own hides")
        await self.hang_up(server)
        self.assertEqual(await self.seats(client), 3)
        self.assertEqual((before, server.log().count("the stored pack=own hides")), (2, 3))
        await client.call("pack.unload", pack="own")
        self.assertEqual(await self.seats(client), 2)

    async def test_a_file_hides_a_strangers_load_and_does_not_erase_it(self):
        server, client = await self.start()
        key = (await client.call("pack.load", pack="own", files=files(3)))["host_key"]
        await server.stop()
        server, client = await self.start("--pack", self.write_pack(1))
        self.assertIn("hides the stored pack=own", server.log())
        await self.refused("forbidden", "another's", client.call("pack.load", pack="own", files=files(2), host_key=key))
        self.assertEqual(await self.seats(client), 1)
        await server.stop()
        _, client = await self.start()
        self.assertEqual(await self.seats(client), 3)

    async def test_stored_packs_are_compiled_when_used_and_few_are_kept(self):
        server, client = await self.start()
        at_start = server.metric("compilations_total")
        names = [f"pack{number}" for number in range(20)]
        await asyncio.gather(*(client.call("pack.load", pack=name, files=files(1, f"// {name}")) for name in names))
        await server.stop()
        server, client = await self.start()
        self.assertLessEqual(set(names), {each["pack"] for each in (await client.call("pack.list"))["packs"]})
        self.assertEqual(server.metric("compilations_total"), at_start)
        await asyncio.gather(*(client.call("pack.describe", pack=name) for name in names))
        await self.until(lambda: server.metric("versions") == at_start + 16)
        await client.call("pack.describe", pack=names[-1])
        self.assertEqual(server.metric("compilations_total"), at_start + 20)
        await client.call("pack.describe", pack=names[0])
        self.assertEqual(server.metric("compilations_total"), at_start + 21)

    async def test_kept_packs_leave_room_for_the_next(self):
        budget = 32 << 20
        server, client = await self.start("--limit", f"memory={budget}", "--store", ":memory:", checks=False)
        before = server.metric("memory_bytes")
        for number in range(10):
            await client.call("pack.load", pack=f"pack{number}", files=many_cards(500, f"// {number}"))
        await self.until(lambda: server.metric("memory_bytes") < before + budget / 7)

    async def test_a_kept_pack_gives_way_when_memory_is_short(self):
        """Messages that have half arrived take the memory. Each is too small for its connection to be closed."""
        budget = 16 << 20
        server, client = await self.start("--limit", f"memory={budget}")
        at_start = server.metric("versions")
        await client.call("pack.load", pack="own", files=files(2))
        self.assertEqual(server.metric("versions"), at_start + 1)
        holders = []
        while server.metric("versions") > at_start:
            self.assertLess(len(holders), 500)
            holders.append(await websockets.connect(server.url, ping_interval=None))
            holders[-1].transport.write(b"\x81\xfe\xff\xff" + bytes(60000))
        self.assertEqual(await self.seats(client), 2)
        for holder in holders:
            holder.transport.abort()


class Damaged(PackCase):
    async def test_an_offer_that_the_store_has_lost_goes(self):
        server, client = await self.start(env=KEYED)
        for name, players in (("own", 2), ("other", 3)):
            await client.call("pack.load", pack=name, files=files(players))
        await server.stop()
        server, client = await self.start(env=KEYED)
        server.sql("DELETE FROM offers WHERE name = 'own'")
        server.sql("DELETE FROM rules")
        await client.call("pack.unload", pack="own")
        await self.refused("not_found", "other", client.create("other"))
        self.assertFalse({"own", "other"} & {each["pack"] for each in (await client.call("pack.list"))["packs"]})
        await client.call("pack.unload", pack="other")
        self.assertEqual(server.sql("SELECT name FROM offers WHERE rules <> ''"), [])
        await self.refused("not_found", "own", client.call("pack.unload", pack="own"))

    async def test_a_stored_pack_that_does_not_compile_harms_no_other(self):
        server, client = await self.start(env=KEYED)
        for name, players in (("own", 3), ("other", 4), ("altered", 5)):
            await client.call("pack.load", pack=name, files=files(players))
        await server.stop()
        server.sql("UPDATE rules SET text = replace(replace(text, 'players 3', 'players ?'), 'players 5', 'players 6')")
        server, client = await self.start(env=KEYED)
        before = server.metric("compilations_total")
        for name in ("own", "own", "altered"):
            await self.refused("refused", "cannot be compiled", client.create(name))
        self.assertEqual(server.metric("compilations_total"), before + 2)
        self.assertRegex(server.log(), "cannot compile pack=own.*own.rules:1:")
        self.assertEqual(await self.seats(client, "other"), 4)
        await client.call("pack.load", pack="own", files=files(2))
        self.assertEqual(await self.seats(client), 2)

    async def test_a_load_that_is_not_stored_is_not_offered(self):
        server, client = await self.start()
        await client.call("pack.load", pack="own", files=files(3))
        server.sql("CREATE TRIGGER full BEFORE INSERT ON rules BEGIN SELECT raise(ABORT, 'no room'); END")
        await self.refused("unavailable", "no room", client.call("pack.load", pack="own", files=files(2)))
        self.assertEqual((await client.call("pack.describe", pack="own"))["players"]["min"], 3)
        server.sql("DROP TRIGGER full")
        await client.call("pack.load", pack="own", files=files(2))
        self.assertEqual(await self.seats(client), 2)


if __name__ == "__main__":
    unittest.main()
