"""The server keeps within its memory budget, and those who hold the most pay for that."""
import asyncio
import contextlib
import itertools
import json
import resource
import socket
import unittest

import websockets

from isolation import Isolation, MIRE, request
from support import CANTRIP, ERRORS, Refusal

SWARM = """pack swarm { players 1; ticks 100 }
entity gnat { field wings[1..100]: int }
extend game { zone cloud: gnat }
on tick { repeat 1000 { create(gnat, game.cloud) } }
"""

HOARD = """pack hoard { players 2 }
entity coin { field marks[1..100]: int }
extend game { zone vault: coin }
action mint(agent: player from players) { do { repeat 30000 { create(coin, game.vault) } } }
action win(agent: player from players) { do finish(agent) }
"""

SMALL = ("--limit", f"memory={64 << 20}")


def is_sanitized():
    with open(CANTRIP, "rb") as program:
        text = program.read()
    return b"__asan_init" in text or b"__tsan_init" in text


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


class Memory(Isolation):
    async def check_growing_matches(self, *flags, **options):
        server, client = await self.start(*flags, **options)
        await self.load(client, SWARM)
        seats = [(await client.create("own"))[0] for _ in range(3)]
        await self.until(lambda: server.log().count("more than its share of the limit 'memory'") == 3)
        self.assertEqual(server.metric("matches_set_aside_total"), 3)
        await self.refused("set_aside", "set aside", client.call("match.view", **seats[0]))
        self.assertLess(server.metric("memory_bytes"), 16 << 20)
        await self.play_a_duel(server)
        self.assertIn("host tick", await client.journal(seats[0]))
        await server.stop()
        self.assertEqual(server.sql("SELECT count(*) FROM awake"), [(0,)])
        return seats[0]

    async def test_a_match_that_keeps_growing_is_set_aside_and_goes_on_where_there_is_room(self):
        seat = await self.check_growing_matches(*SMALL)
        _, client = await self.start("--limit", f"memory={512 << 20}")
        self.assertGreater((await client.call("match.view", **seat))["clock"], 0)

    @unittest.skipIf(is_sanitized(), "the sanitizers need far more addresses")
    async def test_the_budget_comes_from_the_limits_of_the_process(self):
        seat = await self.check_growing_matches(preexec_fn=confine)
        server, client = await self.start(preexec_fn=confine)
        self.assertEqual(server.metric("memory_limit_bytes"), 256 << 20)
        with contextlib.suppress(Refusal):
            await client.call("match.view", **seat)
        await self.until(lambda: server.metric("matches_set_aside_total") == 1)

    async def test_a_seat_whose_move_needs_too_much_cannot_stop_the_match(self):
        server, client = await self.start(*SMALL)
        await self.load(client, HOARD)
        first, second = await client.create("own")
        refusal = await self.refused("limit", "share of the server's memory", client.play(first, "mint"))
        self.assertEqual(refusal.data, {"limit": "memory"})
        await self.until(lambda: f"refused memory match={first['match']}" in server.log())
        self.assertEqual((await client.play(second, "win"))["view"]["winners"], [2])

    async def deafen(self, server, message):
        """Opens a socket that sends the message and reads nothing."""
        plain = socket.socket()
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        plain.connect(("127.0.0.1", server.port))
        deaf = await websockets.connect(server.url, sock=plain, compression=None, close_timeout=0)
        self.addCleanup(deaf.transport.abort)
        deaf.transport.pause_reading()
        for _ in range(4):
            await deaf.send(message)
        return deaf

    async def test_sockets_that_do_not_read_are_closed_before_memory_runs_out(self):
        server = self.serve(*SMALL)
        call = {"jsonrpc": "2.0", "id": 1, "method": "pack.describe", "params": {"pack": "innovation"}}
        deaf = []
        for _ in range(39):
            deaf.append(await self.deafen(server, json.dumps([call] * 40)))
            self.assertLess(server.metric("memory_bytes"), 64 << 20)
        await self.until(lambda: "memory is short" in server.log())
        await self.play_a_duel(server)
        for each in deaf:
            each.transport.abort()
        await self.until(lambda: server.metric("memory_bytes") < 16 << 20)

    async def test_a_message_counts_for_what_it_takes_once_it_is_parsed(self):
        server = self.serve(*SMALL)
        status, body, _ = server.http("POST", "/rpc", json.dumps([[{}] * 300000], separators=(",", ":")))
        self.assertEqual((status, json.loads(body)["error"]["data"]), (200, {"limit": "memory"}))

    async def test_idle_matches_leave_memory_to_make_room(self):
        server, client = await self.start(*SMALL)
        await self.load(client, HOARD.replace("30000", "2000"))
        matches = [await client.create("own") for _ in range(40)]
        for first, _ in matches:
            await client.play(first, "mint")
        self.assertLess(server.metric("matches"), 40)
        self.assertEqual(server.metric("matches_set_aside_total"), 0)
        self.assertEqual((await client.play(matches[0][1], "win"))["view"]["winners"], [2])

    async def test_a_crowd_of_subscribers_to_a_large_view_is_cut_down_and_the_seats_are_not(self):
        server, client = await self.start(*SMALL)
        await self.load(client, HOARD.replace("30000", "1000").replace(": int", ": int seen by all").replace(
            "zone vault: coin", "zone vault: coin seen by all"))
        first, second = await client.create("own")
        crowd = [await self.connect(server, checks=False) for _ in range(40)]
        for spectator in crowd:
            await spectator.call("match.subscribe", match=first["match"], events=False)
        seat = await self.connect(server, checks=False)
        await seat.call("match.subscribe", **second, events=False)
        client.checks = False
        await client.play(first, "mint")
        notices = [await asyncio.wait_for(spectator.notices.get(), 60) for spectator in crowd]
        self.assertEqual(notices[0]["method"], "match.update")
        await seat.notice()
        self.assertEqual(notices[-1]["params"]["error"]["code"], ERRORS["limit"])

    async def test_a_closed_connection_keeps_no_replies_behind_a_slow_one(self):
        server, client = await self.start(*SMALL)
        await self.load(client, MIRE.replace("WAYS", "1000"))
        slow, _ = await client.create("own")
        before = server.metric("memory_bytes")
        leaver = await self.connect(server)
        await leaver.socket.send(json.dumps({"id": 1, **request("match.view", **slow)}))
        for _ in range(40):
            await leaver.socket.send(json.dumps({"id": 1, **request("pack.describe", pack="innovation")}))
        await self.until(lambda: server.metric("memory_bytes") > before + (2 << 20))
        await leaver.socket.close()
        await self.until(lambda: server.metric("memory_bytes") < before + (1 << 20))
        server.kill()

    async def test_undo_gives_up_its_copies_so_that_play_can_go_on(self):
        _, client = await self.start(*SMALL)
        await self.load(client, HOARD.replace("30000", "1000") + "action idle(agent: player from players) { do {} }")
        first, second = await client.create("own", undo=True)
        for number, move in enumerate(["mint"] + ["idle"] * 32, 1):
            await client.call("match.act", **first, command=number, move=move)
        self.assertEqual((await client.play(second, "win"))["view"]["winners"], [2])

    async def test_an_upload_counts(self):
        _, client = await self.start(*SMALL, checks=False)
        upload = await client.call("page.upload", text="x" * 1000000)

        async def go_on():
            for _ in range(20):
                await client.call("page.upload", **upload, text="x" * 1000000)
        await self.refused("limit", "too little memory", go_on())

    async def test_matches_that_have_filled_the_budget_give_way_to_small_ones(self):
        server, client = await self.start(*SMALL, checks=False)
        await self.load(client, HOARD.replace("30000", "300"))
        for hog, _ in [await client.create("own") for _ in range(40)]:
            with contextlib.suppress(Refusal):
                await client.call("match.subscribe", **hog, view=False, events=False)
                for number in itertools.count(1):
                    await client.call("match.act", **hog, command=number, move="mint")
        await self.until(lambda: server.metric("memory_bytes") < 56 << 20)
        self.assertGreater(server.metric("matches_set_aside_total"), 0)
        await self.play_a_duel(server)

    async def test_a_match_that_cannot_be_loaded_leaves_soon_and_does_not_wake_again(self):
        server, client = await self.start()
        await self.load(client, HOARD)
        first, _ = await client.create("own", time_limit=3600000)
        await client.play(first, "mint")
        await server.stop()
        server, client = await self.start(*SMALL)

        async def is_tried_again():
            await self.refused("set_aside", "set aside", client.call("match.view", **first))
            return server.metric("matches_set_aside_total") >= 2
        await self.until(is_tried_again)
        self.assertEqual(server.sql("SELECT count(*) FROM awake"), [(0,)])

    async def test_a_history_counts_for_its_bytes(self):
        server, client = await self.start("--limit", f"memory={16 << 20}", "--limit", "rate=1000000", checks=False)
        blue, _ = await client.create("race")
        for start in range(1, 4000, 200):
            moves = [request("match.act", **blue, command=start + i, move="rest" + " " * 990) for i in range(200)]
            await client.socket.send(json.dumps(moves))
            await client.call("match.view", **blue)
        await self.refused("limit", "share of the server's memory", client.call("match.subscribe", **blue, after=0))
        self.assertEqual((await client.call("match.subscribe", **blue))["view"]["command"], 4001)


if __name__ == "__main__":
    unittest.main()
