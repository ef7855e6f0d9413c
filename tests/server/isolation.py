"""No match or client takes the time of another. The tests go by what happens first, not by the clock."""
import asyncio
import contextlib
import json
import random
import signal
import unittest

from support import Case, Refusal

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


def request(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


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
        await self.load(client, MIRE.replace("WAYS", "1000"))
        slow = [await client.create("own") for _ in range(2)]
        views = [asyncio.create_task(client.call("match.view", **first)) for first, _ in slow]
        await self.until(lambda: server.metric("requests_total") == 5)
        other = await self.connect(server)
        blue, _ = await other.create("race")
        await other.play(blue, "add 1")
        self.assertFalse(any(view.done() for view in views))
        server.kill()
        await asyncio.gather(*views, return_exceptions=True)

    async def test_many_slow_matches_of_one_pack_do_not_take_every_thread(self):
        server, client = await self.start("--threads", 1)
        await self.load(client, MIRE.replace("WAYS", "1000"))
        slow = [(await client.create("own"))[0] for _ in range(24)]
        views = [asyncio.create_task(client.call("match.view", **seat)) for seat in slow]
        await self.until(lambda: server.metric("requests_total") == 49)
        await self.play_a_duel(server)
        self.assertFalse(any(view.done() for view in views))
        server.kill()
        await asyncio.gather(*views, return_exceptions=True)

    async def test_a_stop_does_not_wait_for_what_a_client_that_has_gone_would_have_read(self):
        server, client = await self.start()
        await self.load(client, MIRE.replace("WAYS", "20"))
        first, _ = await client.create("own")
        await client.socket.send(json.dumps([request("match.view", **first)] * 256))
        await self.until(lambda: server.metric("requests_total") == 258)
        await client.socket.close()
        await server.stop()

    async def test_spectators_cannot_queue_up_without_end(self):
        server, client = await self.start("--limit", "rate=1000000")
        await self.load(client, MURK)
        _, second = await client.create("own")
        await client.socket.send(json.dumps([request("match.send", match=second["match"], event="spin")] * 200))
        crowd = await self.connect(server)
        for _ in range(17):
            await crowd.socket.send(json.dumps([request("match.view", match=second["match"])] * 256))
        await self.until(lambda: server.metric("errors_total") >= 17 * 256 - 4096)
        self.assertLess(server.metric("faults_total"), 200)
        server.kill()

    async def test_a_move_that_came_in_time_counts_though_its_match_was_busy(self):
        """The host's event faults after far longer than the time limit, and then the match is throttled."""
        server, client = await self.start()
        await self.load(client, MURK)
        first, second = await client.create("own", time_limit=300, wait=True)
        await client.call("match.view", **second)
        spins = [request("match.send", match=second["match"], event="spin")] * 8
        await client.socket.send(json.dumps([request("match.view", **first), *spins,
                                             request("match.act", **second, command=1, move="win")]))
        await self.until(lambda: server.metric("matches_finished_total"))
        self.assertEqual((await client.call("results.read"))["results"][0]["winners"], [2])

    async def test_a_move_that_came_while_the_server_stood_still_counts(self):
        server, client = await self.start()
        await self.load(client, MURK)
        _, second = await client.create("own", time_limit=2000)
        server.process.send_signal(signal.SIGSTOP)
        move = asyncio.create_task(client.call("match.act", **second, command=1, move="win"))
        await asyncio.sleep(2.1)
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
            bodies = [each.get("result") or each["params"] for each in messages]
            seen = [body["view"]["seq"] for body in bodies if "view" in body]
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


if __name__ == "__main__":
    unittest.main()
