"""Taking moves back. The figures are those of the rules in tests/unit/history/table.rules."""
import unittest

from support import ROOT, Case

TABLE = ROOT / "tests/unit/history/table.rules"
POSITION = "game { active p1 }; p1 { hand [pebble, garnet, pebble]; deck [pebble * 2] }; p2 { hand [pebble * 3] }"


def own(view, field):
    return view["players"][view["viewer"] - 1]["fields"][field]


class Undoing(Case):
    async def sit_down(self):
        server, client = await self.start("--pack", TABLE)
        return server, client, *await client.create("table", position=POSITION, undo=True)

    async def restart(self, server):
        server.kill()
        return await self.start("--pack", TABLE)

    async def undo(self, client, seat, **more):
        view = await client.call("match.view", **seat)
        return (await client.call("match.undo", **seat, command=view["command"], **more))["view"]

    async def test_it_is_off_unless_asked_for(self):
        _, client = await self.start("--pack", TABLE)
        blue, _ = await client.create("table", position=POSITION)
        self.assertNotIn("can_undo", (await client.play(blue, "rest"))["view"])
        self.assertFalse((await client.call("match.describe", **blue))["undo"])
        await self.refused("refused", "created without 'undo'", self.undo(client, blue))
        await self.refused("refused", "created without 'undo'", client.call("match.undo", match=blue["match"]))

    async def test_a_seat_takes_back_one_move_however_often_it_retries(self):
        _, client, blue, red = await self.sit_down()
        self.assertFalse((await client.call("match.view", **blue))["can_undo"])
        await client.play(blue, "rest")
        self.assertTrue((await client.play(blue, "rest"))["view"]["can_undo"])
        await self.refused("refused", "nothing to take back", self.undo(client, red))
        for _ in range(2):
            view = (await client.call("match.undo", **blue, command=3))["view"]
            self.assertEqual((own(view, "mana"), view["command"]), (6, 4))
        await self.refused("conflict", "another move", client.call("match.act", **blue, command=3, move="rest"))
        await self.refused("params", "must give 'command'", client.call("match.undo", **blue))
        self.assertFalse((await client.play(blue, "dig"))["view"]["can_undo"])
        await self.refused("refused", "hidden or random", self.undo(client, blue))

    async def test_backing_out_is_told_to_all(self):
        server, client, blue, red = await self.sit_down()
        watcher = await self.connect(server, is_host=False)
        first = (await watcher.call("match.subscribe", **red))["view"]
        await client.play(blue, "trade")
        self.assertTrue((await client.play(blue, "answer garnet"))["view"]["can_back_out"])
        self.assertEqual(own(await self.undo(client, blue, back_out=True), "mana"), 5)
        updates = await watcher.quiet()
        events = [event for update in updates for event in update["events"]]
        self.assertEqual((events[-1]["type"], events[-1]["fields"]), ("taken-back", {"agent": "p1"}))
        self.assertEqual([event["seq"] - first["seq"] for event in events], list(range(1, len(events) + 1)))
        self.assertEqual({**updates[-1]["view"], "seq": 0}, {**first, "seq": 0})
        server, client = await self.restart(server)
        self.assertEqual((await client.call("match.subscribe", **red, after=first["seq"]))["events"], events)

    async def test_the_host_takes_back_anything_until_the_end(self):
        server, client, blue, _ = await self.sit_down()
        match = {"match": blue["match"]}
        await client.play(blue, "rest")
        await client.play(blue, "dig")
        stranger = await self.connect(server, is_host=False)
        await self.refused("forbidden", "host key", stranger.call("match.undo", **match))
        for _ in range(2):
            await client.call("match.undo", **match, key="once")
        view = await client.call("match.view", **blue)
        self.assertEqual((len(view["players"][0]["zones"]["hand"]), own(view, "mana")), (3, 6))
        await client.play(blue, "triumph")
        await self.refused("refused", "has ended", client.call("match.undo", **match))
        self.assertEqual(self.replay(await client.journal(blue)),
                         ["start", "p1 rest", "p1 dig", "undo 1 (needs Cantrip 0.2)", "p1 triumph"])

    async def test_undos_and_the_right_to_them_survive_a_kill(self):
        server, client, blue, red = await self.sit_down()
        for seat, move in (blue, "purge"), (blue, "answer garnet"), (red, "answer pebble"):
            await client.play(seat, move)
        await self.undo(client, blue)
        views = [await client.call("match.view", **seat) for seat in (blue, red)]
        self.assertEqual([len(view["choices"][view["viewer"] - 1]["picked"]) for view in views], [0, 1])
        server, client = await self.restart(server)
        self.assertEqual([await client.call("match.view", **seat) for seat in (blue, red)], views)
        self.assertEqual((await self.undo(client, red))["choices"][1]["picked"], [])

    async def test_an_undo_reaches_back_past_a_snapshot(self):
        server, client, blue, _ = await self.sit_down()
        client.checks = False
        for number in range(1, 999):
            await client.call("match.act", **blue, command=number, move="rest")
        await client.play(blue, "roll")
        await client.play(blue, "rest")
        self.assertEqual(len(server.sql("SELECT 1 FROM snapshots")), 1)
        for _ in range(3):
            await client.call("match.undo", match=blue["match"])
        server, client = await self.restart(server)
        self.assertEqual(own(await client.call("match.view", **blue), "mana"), 5 + 997)


if __name__ == "__main__":
    unittest.main()
