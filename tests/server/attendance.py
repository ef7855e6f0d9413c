"""A match can wait for its seats, say who is connected, and be paused."""
import asyncio
import unittest

from support import Case


class Waiting(Case):
    async def test_a_match_waits_until_each_seat_has_made_a_request(self):
        server, client = await self.start()
        blue, red = await client.create("race", wait=True, time_limit=60000)
        self.assertEqual((await client.call("match.view", match=blue["match"]))["waiting_for"], [1, 2])
        view = (await client.call("match.subscribe", **blue))["view"]
        self.assertEqual((view["waiting_for"], view["connected"], view.get("time_left")), ([2], [1], None))
        await self.refused("refused", "waiting for its seats", client.play(blue, "add 1"))

        other = await self.connect(server)
        self.assertEqual((await other.call("match.view", **red))["waiting_for"], [])
        view = (await client.notice())["view"]
        self.assertEqual(view["waiting_for"], [])
        self.assertIn("time_left", view)
        self.assertEqual((await client.play(blue, "add 1"))["outcome"], "ok")

    async def test_a_seat_that_leaves_before_play_must_join_again(self):
        server, client = await self.start()
        blue, red = await client.create("race", wait=True, presence=False)
        await client.call("match.describe", **red)
        await client.call("match.subscribe", match=blue["match"])
        early = await self.connect(server)
        await early.call("match.subscribe", **blue)
        self.assertEqual((await client.notice())["view"]["waiting_for"], [2])
        await early.socket.close()
        self.assertEqual((await client.notice())["view"]["waiting_for"], [1, 2])
        self.assertEqual((await client.call("match.view", **red))["waiting_for"], [1])

    async def test_the_clock_and_the_bots_wait_too(self):
        server, client = await self.start()
        lone, = await client.create("pulse", wait=True)
        blue, _ = await client.create("race", wait=True, bots=[None, "eager"])
        running, = await client.create("pulse")
        await client.call("match.subscribe", **running, events=False)
        while (await client.notice())["view"]["clock"] < 10:
            pass
        await client.call("match.delete", match=running["match"])
        self.assertEqual(server.metric("commands_total"), 0)
        self.assertEqual((await client.call("match.view", match=lone["match"]))["clock"], 0)
        await client.call("match.view", **lone)
        await client.call("match.view", **blue)

        async def has_ticked():
            return (await client.call("match.view", **lone))["clock"]
        await self.until(has_ticked)
        await self.until(lambda: server.metric("commands_total"))

    async def test_a_match_that_has_begun_does_not_wait_again_after_a_restart(self):
        server, client = await self.start()
        begun, waiting = [await client.create("race", wait=True) for _ in range(2)]
        for seat in (*begun, waiting[0]):
            await client.call("match.view", **seat)
        server.kill()
        _, client = await self.start()
        self.assertEqual((await client.play(begun[0], "add 1"))["view"]["waiting_for"], [])
        self.assertEqual((await client.call("match.view", **waiting[0]))["waiting_for"], [2])
        view = (await client.play(waiting[0], "resign"))["view"]
        self.assertEqual((view["winners"], view["waiting_for"]), ([2], []))


class Presence(Case):
    async def test_seats_hear_who_comes_and_goes_and_spectators_do_not(self):
        server, client = await self.start()
        first, second, _ = await client.create("innovation", presence=True, bots=[None, None, "eager"])
        spectator = await self.connect(server)
        self.assertNotIn("connected", (await spectator.call("match.subscribe", match=first["match"]))["view"])
        self.assertEqual((await client.call("match.subscribe", **first))["view"]["connected"], [1, 3])

        async def hears(connected):
            while (await client.notice())["view"]["connected"] != connected:
                pass
        other = await self.connect(server)
        await other.call("match.subscribe", **second)
        await hears([1, 2, 3])
        await spectator.quiet()
        await other.socket.close()
        await hears([1, 3])
        other = await self.connect(server)
        await other.call("match.subscribe", **second)
        await hears([1, 2, 3])
        await client.call("match.reissue", match=first["match"], seat=2)
        await hears([1, 3])
        self.assertEqual(await spectator.quiet(), [])
        self.assertEqual((await client.call("match.view", match=first["match"]))["connected"], [1, 3])
        stranger = await self.connect(server, is_host=False)
        self.assertNotIn("connected", await stranger.call("match.view", match=first["match"]))

    async def test_a_match_that_did_not_ask_says_nothing_of_it(self):
        _, client = await self.start()
        for settings, keys in (({}, set()), ({"wait": True, "presence": False}, {"waiting_for"})):
            blue, _ = await client.create("race", **settings)
            view = await client.call("match.view", **blue)
            self.assertEqual(set(view) & {"connected", "waiting_for", "paused"}, keys)


class Pausing(Case):
    async def test_a_paused_match_stands_still_across_a_restart(self):
        server, client = await self.start()
        seat, = await client.create("pulse", pause=True, options={"span": 100000})
        self.assertFalse((await client.call("match.subscribe", **seat))["view"]["paused"])
        await client.notice()
        await client.call("match.pause", **seat, paused=True)
        stopped = (await client.quiet())[-1]["view"]
        self.assertTrue(stopped["paused"])
        await self.refused("refused", "paused", client.play(seat, "vent"))
        await client.call("match.pause", **seat, paused=True)
        await asyncio.sleep(0.1)
        self.assertEqual(await client.quiet(), [])
        server.kill()

        _, client = await self.start()
        self.assertEqual((await client.call("match.subscribe", **seat))["view"], stopped)
        await client.call("match.pause", match=seat["match"], paused=False)
        resumed = (await client.notice())["view"]
        self.assertEqual((resumed["paused"], resumed["clock"]), (False, stopped["clock"]))
        self.assertGreater((await client.notice())["view"]["clock"], stopped["clock"])
        await client.call("match.resign", **seat)
        self.assertTrue(self.replay(await client.journal(seat))[-1].startswith("p1 resign"))

    async def test_a_pause_is_in_the_snapshot(self):
        server, client = await self.start()
        seat, = await client.create("pulse", pause=True, clock="host")
        await client.call("match.send", match=seat["match"], event="tick 999")
        await client.call("match.pause", **seat, paused=True)
        await self.refused("refused", "paused", client.call("match.send", match=seat["match"], event="tick"))
        blue, _ = await client.create("race", pause=True)
        await client.call("match.pause", **blue, paused=True)
        await asyncio.gather(*(client.call("match.send", match=blue["match"], event="bonus p1 0") for _ in range(1010)))
        await server.stop()
        server, client = await self.start()
        self.assertTrue((await client.call("match.view", **blue))["paused"])
        self.assertLess(server.metric("entries_replayed_total"), 100)

    async def test_who_may_pause(self):
        server, client = await self.start()
        plain, = await client.create("pulse")
        await self.refused("refused", "without 'pause'", client.call("match.pause", **plain, paused=True))
        first, *_ = await client.create("innovation", players=3, pause=True)
        stranger = await self.connect(server, is_host=False)
        await self.refused("forbidden", "host key", stranger.call("match.pause", match=first["match"], paused=True))
        await client.call("match.resign", **first)
        await self.refused("refused", "has left", client.call("match.pause", **first, paused=True))

    async def test_a_seat_that_floods_the_match_with_pauses_forfeits(self):
        _, client = await self.start("--limit", "journal=40")
        blue, red = await client.create("race", pause=True)
        for count in range(10):
            await client.call("match.pause", **blue, paused=count % 2 == 0)
        self.assertEqual((await client.call("match.view", **red))["winners"], [2])


if __name__ == "__main__":
    unittest.main()
