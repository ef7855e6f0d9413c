"""No match or client takes the time or the memory of another. The tests go by what happens first, not by the clock."""
import asyncio
import contextlib
import json
import random
import resource
import signal
import socket
import unittest

import websockets

from support import CANTRIP, Case, ERRORS, Refusal

# Each of its moves spends a whole budget of steps on being listed.
MIRE = """use turns
pack mire { players 2 }
extend game { field depth: int = 4000 }
action pick(agent: player from game.active, way: int from 1..WAYS) { do finish(agent) }
rule sink {
  trigger on_pick_attempt
  if any a in 1..game.depth: any b in 1..game.depth: a + b + event.way == 0
  veto "Sunk."
}
on setup { start_turn(players[0]) }
"""

# Only the second seat has moves. The host can keep the match busy.
MURK = """pack murk { players 2 }
action pass(agent: player from players[1]) @pass { do finish(players[0]) }
action win(agent: player from players[1]) { do finish(agent) }
event spin() from host
on spin { for i in 1..5000 { if i < 0 { finish([]) } }; emit spin() }
"""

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

# A search of this takes minutes.
SLOG = """pack slog { players 2 }
action plod(agent: player from players[1], way: int from 1..2) seen by all {
  do { for i in 1..20000 { if i < 0 { finish(players[0]) } } }
}
"""

ENDLESS = """use turns
pack endless { players 2 }
on setup { start_turn(players[0]) }
"""

SMALL = ("--limit", f"memory={64 << 20}")


def is_sanitized():
    with open(CANTRIP, "rb") as program:
        text = program.read()
    return b"__asan_init" in text or b"__tsan_init" in text


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


class Isolation(Case):
    async def load(self, client, text, name="own"):
        await client.call("pack.load", pack=name, files=[{"name": "own.rules", "text": text}])

    async def play_a_duel(self, server):
        client = await self.connect(server)
        seats = await client.create("duel", seed=1)
        generator = random.Random(1)
        for _ in range(5):
            self.assertTrue(await client.step(seats, generator))


class Time(Isolation):
    async def test_slow_views_hold_up_no_other_match_even_on_one_thread(self):
        server, client = await self.start("--threads", 1)
        await self.load(client, MIRE.replace("WAYS", "30"))
        slow = [await client.create("own") for _ in range(2)]
        views = [asyncio.create_task(client.call("match.view", **first)) for first, _ in slow]
        await self.until(lambda: server.metric("requests_total") == 5)
        other = await self.connect(server)
        blue, _ = await other.create("race")
        await other.play(blue, "add 1")
        self.assertFalse(any(view.done() for view in views))
        server.kill()
        await asyncio.gather(*views, return_exceptions=True)

    async def test_a_move_that_came_in_time_counts_though_its_match_was_busy(self):
        """The host's event faults after far longer than the time limit, and then the match is throttled."""
        server, client = await self.start()
        await self.load(client, MURK)
        _, second = await client.create("own", time_limit=500)
        calls = [("match.send", {"match": second["match"], "event": "spin"})] * 8
        calls.append(("match.act", {**second, "command": 1, "move": "win"}))
        await client.socket.send(json.dumps([{"jsonrpc": "2.0", "method": m, "params": p} for m, p in calls]))
        await self.until(lambda: server.metric("matches_finished_total"))
        self.assertEqual((await client.call("results.read"))["results"][0]["winners"], [2])

    async def test_a_move_that_came_while_the_server_stood_still_counts(self):
        server, client = await self.start()
        await self.load(client, MURK)
        _, second = await client.create("own", time_limit=1000)
        server.process.send_signal(signal.SIGSTOP)
        move = asyncio.create_task(client.call("match.act", **second, command=1, move="win"))
        await asyncio.sleep(1.1)
        server.process.send_signal(signal.SIGCONT)
        self.assertEqual((await move)["view"]["winners"], [2])

    async def test_long_searches_share_the_time_with_a_short_one(self):
        server, client = await self.start("--threads", 1)
        await self.load(client, SLOG)
        slogs = [(await client.create("own", bots=[None, "mcts:2000"]))[0] for _ in range(4)]
        unmoved = [(await client.call("match.view", **seat))["seq"] for seat in slogs]
        await self.until(lambda: server.metric("searches") == 4)
        await client.create("race", bots=[None, "mcts:20"], options={"goal": 1})
        await self.until(lambda: server.metric("matches_finished_total"))
        self.assertEqual([(await client.call("match.view", **seat))["seq"] for seat in slogs], unmoved)

    async def test_a_search_stops_when_its_match_ends_or_is_deleted_or_the_server_drains(self):
        server, client = await self.start("--limit", "playouts=1000000")
        await self.load(client, SLOG)
        seats = [(await client.create("own", bots=[None, "mcts:1000000"]))[0] for _ in range(3)]
        await self.until(lambda: server.metric("searches") == 3)
        await client.call("match.resign", **seats[0])
        await self.until(lambda: server.metric("searches") == 2)
        await client.call("match.delete", match=seats[1]["match"])
        await self.until(lambda: server.metric("searches") == 1)
        await server.stop()

    async def test_a_client_never_gets_an_older_view_after_a_newer_one(self):
        """Each seat moves as fast as it can, so the other's updates cross its replies."""
        server, host = await self.start("--threads", 4, "--limit", "rate=1000000")
        seats = await host.create("race", options={"goal": 1000000})
        clients = [await self.connect(server, checks=False) for _ in seats]
        for client, seat in zip(clients, seats):
            await client.call("match.subscribe", **seat)
        await asyncio.gather(*(client.call("match.act", **seat, command=number, move="add 1")
                               for number in range(1, 301) for client, seat in zip(clients, seats)))
        for client in clients:
            await client.quiet()
            messages = [json.loads(text) for text in client.received]
            seen = [body["view"]["seq"] for each in messages if "view" in (body := each.get("result") or each["params"])]
            self.assertEqual(len(seen), 1 + 300 + 600)
            self.assertEqual(seen, sorted(seen))


class Sleep(Isolation):
    async def test_an_abandoned_match_sleeps_until_it_is_asked_for(self):
        server, client = await self.start("--limit", "idle=1")
        await self.load(client, ENDLESS)
        first, _ = await client.create("own", time_limit=10)
        watched, _ = await client.create("own", time_limit=10)
        await client.call("match.subscribe", **watched, view=False, events=False)
        await self.until(lambda: server.metric("matches") == 1)
        self.assertEqual(server.log().count("asleep match="), 1)
        self.assertIn(f"asleep match={first['match']}", server.log())
        await client.call("match.delete", match=watched["match"])
        await server.stop()
        self.assertEqual(server.sql("SELECT count(*) FROM awake"), [(0,)])

        server, client = await self.start()
        before = (await client.call("match.subscribe", **first))["view"]
        self.assertGreater((await client.notice())["view"]["seq"], before["seq"])

    async def test_abandoned_matches_make_room_for_new_ones(self):
        server, client = await self.start("--limit", "matches=10")
        await self.load(client, ENDLESS)
        for _ in range(10):
            await client.create("own", time_limit=10)
        await self.until(lambda: "asleep match=" in server.log())

        async def creates():
            with contextlib.suppress(Refusal):
                return await client.create("duel")
        await self.until(creates)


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
        _, client = await self.start(*SMALL)
        await self.load(client, HOARD)
        first, second = await client.create("own")
        refusal = await self.refused("limit", "short of memory", client.play(first, "mint"))
        self.assertEqual(refusal.data, {"limit": "memory"})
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

    async def test_a_crowd_of_subscribers_to_a_large_view_is_cut_down(self):
        server, client = await self.start(*SMALL)
        await self.load(client, HOARD.replace("30000", "1000").replace(": int", ": int seen by all").replace(
            "zone vault: coin", "zone vault: coin seen by all"))
        first, _ = await client.create("own")
        crowd = [await self.connect(server, checks=False) for _ in range(80)]
        for spectator in crowd:
            await spectator.call("match.subscribe", match=first["match"], events=False)
        client.checks = False
        await client.play(first, "mint")
        notices = [await asyncio.wait_for(spectator.notices.get(), 60) for spectator in crowd]
        self.assertEqual(notices[0]["method"], "match.update")
        self.assertEqual(notices[-1]["params"]["error"]["code"], ERRORS["limit"])


if __name__ == "__main__":
    unittest.main()
