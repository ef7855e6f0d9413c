"""Requests that meet at awkward moments: with a limit, a failed commit, a closed connection or a stopping server."""
import asyncio
import json
import resource
import subprocess
import unittest

import websockets

from support import CANTRIP, ERRORS, PATIENCE, Case

STUBBORN = """pack stubborn { players 1 }
action rest(agent: player from players) @pass { do { finish(agent) } }
action win(agent: player from players) { do { finish(agent) } }
rule restless { trigger on_rest_attempt; do cancel_rest }
"""

HEAVY = """pack heavy { players 1; ticks 100 }
extend player { field heat: int }
rule burn { trigger tick; do { for i in 1..1500 { players[0].heat = (players[0].heat + i) mod 1000 } } }
"""


def call(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def limits(replies):
    return [reply["error"]["data"]["limit"] if "error" in reply else None for reply in replies]


class Awkward(Case):
    async def batch(self, server, calls):
        async with websockets.connect(server.url, max_size=None) as wire:
            await wire.send(json.dumps(calls))
            return json.loads(await wire.recv())

    async def load(self, client, text):
        await client.call("pack.load", pack="own", files=[{"name": "own.rules", "text": text}])


class Retrying(Awkward):
    async def test_a_create_is_retried_without_room_or_its_pack(self):
        server, client = await self.start("--limit", "matches=1")
        await self.load(client, STUBBORN)
        first, second = await self.batch(server, [call("match.create", pack="own", key="k")] * 2)
        self.assertEqual(second, first)
        await client.call("pack.unload", pack="own")
        await server.stop()
        _, client = await self.start()
        self.assertEqual(await client.call("match.create", pack="own", key="k"), first["result"])
        await self.refused("conflict", "other parameters", client.create("own", key="k", seed=1))
        await self.refused("not_found", "pack", client.create("own", key="new"))

    async def test_what_has_no_command_number_is_not_known_when_retried(self):
        _, client = await self.start()
        red, _ = await client.create("duel")
        first, second = [await client.call("match.reissue", match=red["match"], seat=1) for _ in range(2)]
        await self.refused("forbidden", "token", client.call("match.view", **{**red, **first}))
        await client.call("match.resign", **{**red, **second})
        await self.refused("refused", "over", client.call("match.resign", **{**red, **second}))
        await client.call("match.delete", match=red["match"])
        await self.refused("not_found", "no such match", client.call("match.delete", match=red["match"]))


class Corners(Awkward):
    async def test_a_cancelled_default_move_gives_way_to_the_next(self):
        _, client = await self.start()
        await self.load(client, STUBBORN)
        await client.call("results.read", follow=True)
        seat, = await client.create("own", time_limit=10)
        await client.notice("results.update")
        self.assertEqual(self.replay(await client.journal(seat)),
                         ["start", "p1 rest", "p1 win"])

    async def test_a_bot_whose_moves_are_all_cancelled_resigns(self):
        _, client = await self.start()
        await self.load(client, STUBBORN + "rule luckless { trigger on_win_attempt; do cancel_win }")
        await client.call("results.read", follow=True)
        seat, = await client.create("own", bots=["random"])
        await client.notice("results.update")
        lines = self.replay((await client.call("match.journal", match=seat["match"]))["journal"])
        self.assertEqual(lines[21:], ["p1 resign"])

    async def test_a_seat_that_its_time_limit_cannot_move_loses_on_time(self):
        _, client = await self.start()
        await self.load(client, STUBBORN + "rule luckless { trigger on_win_attempt; do cancel_win }")
        await client.call("results.read", follow=True)
        await client.create("own", time_limit=10)
        result, = (await client.notice("results.update"))["results"]
        self.assertEqual((result["reason"], result["resigned"]), ("time_limit", [1]))

    async def test_bots_play_on_after_a_seat_has_left(self):
        _, client = await self.start()
        await client.call("results.read", follow=True)
        seat = (await client.create("innovation", seed=1, bots=[None, "random", "random"]))[0]
        view = (await client.call("match.resign", **seat))["view"]
        self.assertEqual((view["resigned"], view["legal"]), ([1], []))
        result, = (await client.notice("results.update"))["results"]
        self.assertEqual(result["reason"], "rules")
        self.assertTrue(result["winners"] and 1 not in result["winners"])

    async def test_a_failed_resumption_leaves_a_later_subscription_alone(self):
        server, client = await self.start("--limit", "queue=16384")
        seat, = await client.create("pulse", clock="host")
        for _ in range(2):
            await client.call("match.send", match=seat["match"], event="tick 1000")
        async with websockets.connect(server.url) as wire:
            await wire.send(json.dumps([call("match.subscribe", **seat, after=0), call("match.subscribe", **seat)]))
            self.assertEqual(limits(json.loads(await wire.recv())), ["queue", None])
            await client.play(seat, "vent")
            await wire.send(json.dumps(call("pack.list")))
            self.assertEqual(json.loads(await wire.recv()).get("method"), "match.update")

    @unittest.skipUnless(hasattr(resource, "prlimit"), "the limit on a file's size stands in for a full disk")
    async def test_a_reissue_that_is_not_stored_is_not_announced(self):
        server, client = await self.start()
        blue, _ = await client.create("race")
        await client.call("match.subscribe", **blue)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, resource.RLIM_INFINITY))
        await self.refused("unavailable", "written", client.call("match.reissue", match=blue["match"], seat=1))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        self.assertEqual((await client.notice("match.dropped"))["error"]["code"], ERRORS["unavailable"])
        await client.call("match.subscribe", **blue)

    async def test_a_batch_stays_within_the_queue(self):
        server, client = await self.start("--limit", "queue=16384")
        match = (await client.create("innovation"))[0]["match"]
        await server.stop()
        server = self.serve("--limit", "queue=16384")
        for request in (call("pack.describe", pack="innovation"), call("match.describe", match=match)):
            self.assertEqual(limits(await self.batch(server, [request] * 100)), [None] + ["queue"] * 99)

    async def test_resign_is_a_move_that_can_be_retried(self):
        _, client = await self.start()
        blue, _ = await client.create("race")
        for _ in range(2):
            self.assertEqual((await client.call("match.act", **blue, command=1, move="resign"))["view"]["winners"], [2])

    async def test_replays_are_limited_and_end_with_their_connection(self):
        server, client = await self.start("--limit", "batch=20")
        await self.load(client, HEAVY)
        match = (await client.create("own", clock="host"))[0]["match"]
        await client.call("match.send", match=match, event="tick 1000")
        await client.call("match.view", match=match)
        async with websockets.connect(server.url) as wire:
            for _ in range(2):
                await wire.send(json.dumps([call("match.subscribe", match=match, after=0)] * 20))
            await self.until(lambda: server.metric("limit_refusals_total") > 0)
        await client.call("match.subscribe", match=match, after=0)
        self.assertGreater(server.metric("errors_total"), server.metric("limit_refusals_total"))

    async def test_a_resting_match_does_no_work_for_a_closed_connection(self):
        server, client = await self.start()
        await self.load(client, HEAVY)
        match = (await client.create("own", clock="host"))[0]["match"]
        async with websockets.connect(server.url) as wire:
            await wire.send(json.dumps([call("match.send", match=match, event="tick 1000")] * 8))
        self.assertLess((await client.call("match.view", match=match))["clock"], 8000)

    async def test_draining_answers_those_who_wait_for_a_resting_match(self):
        (self.folder / "heavy.rules").write_text(HEAVY)
        with subprocess.Popen([CANTRIP, "serve", "--stdio", "--pack", "heavy.rules"], cwd=self.folder, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            print(json.dumps(call("match.create", pack="heavy", clock="host")), file=process.stdin, flush=True)
            match = json.loads(process.stdout.readline())["result"]["match"]
            calls = [call("match.send", match=match, event="tick 1000")] + [call("match.view", match=match)] * 29
            text = "".join(json.dumps(each) + "\n" for each in calls)
            output, _ = await asyncio.to_thread(process.communicate, text, PATIENCE)
        self.assertEqual([json.loads(line).get("result", {}).get("clock") for line in output.splitlines()], [1000] * 30)
        self.assertEqual(process.returncode, 0)


if __name__ == "__main__":
    unittest.main()
