"""Listing matches, and deleting the finished ones once they are old."""
import asyncio
import os
import subprocess
import time
import unittest

from support import CANTRIP, KEYED, Case


async def listed(client, **filters):
    """The ids on all the pages."""
    page = await client.call("match.list", **filters)
    ids = [row["match"] for row in page["matches"]]
    return ids + await listed(client, **{**filters, "after": page["cursor"]}) if "cursor" in page else ids


async def finished(client, pack="race"):
    seats = await client.create(pack)
    await client.call("match.resign", **seats[0])
    return seats[0]["match"]


class Listing(Case):
    async def test_a_row_says_how_a_match_stands_and_has_no_secret(self):
        _, client = await self.start(env=KEYED)
        version = (await client.call("pack.describe", pack="race"))["version"]
        before = int(time.time() * 1000)
        blue, _ = await client.create("race", seed=987654321, key="a secret key", options={"blue_code": 424242})
        row, = (await client.call("match.list"))["matches"]
        expected = {"match": blue["match"], "pack": "race", "version": version, "players": 2, "created": row["created"]}
        self.assertEqual(row, {**expected, "state": "playing"})
        await client.call("match.resign", **blue)
        row, = (await client.call("match.list"))["matches"]
        result = {"halted": False, "winners": [2], "resigned": [1], "reason": "resignation"}
        self.assertEqual(row, {**expected, "state": "finished", "finished": row["finished"], "result": result})
        self.assertTrue(before <= row["created"] <= row["finished"] <= time.time() * 1000 + 1, row)
        await client.call("match.delete", match=blue["match"])
        self.assertEqual(await client.call("match.list"), {"matches": []})

    async def test_filters_and_pages_agree_for_the_operator_and_for_a_creator(self):
        for environment in (KEYED, None):
            server, client = await self.start(env=environment or dict(os.environ))
            made = []
            for pack, is_over in [("race", False), ("duel", True), ("race", True)] * 2 + [("duel", False)]:
                made.insert(0, (await finished(client, pack) if is_over else (await client.create(pack))[0]["match"],
                                pack, "finished" if is_over else "playing"))
            rows = (await client.call("match.list"))["matches"]
            self.assertEqual([(row["match"], row["pack"], row["state"]) for row in rows], made)
            middle, duel = rows[3]["created"], rows[0]["version"]
            for filters, test in [({}, lambda row: True), ({"pack": "absent"}, lambda row: False),
                                  ({"pack": "race"}, lambda row: row["pack"] == "race"),
                                  ({"version": duel}, lambda row: row["pack"] == "duel"),
                                  ({"version": duel, "pack": "race"}, lambda row: False),
                                  ({"created_before": middle}, lambda row: row["created"] < middle),
                                  ({"created_after": middle}, lambda row: row["created"] > middle)]:
                for state in (None, "playing", "finished"):
                    expected = [row["match"] for row in rows if test(row) and state in (None, row["state"])]
                    for limit in (1, 2, 7):
                        self.assertEqual(await listed(client, **filters, state=state, limit=limit), expected)
            self.assertNotIn("cursor", await client.call("match.list", limit=7))
            await server.stop()

    async def test_without_a_host_key_a_client_sees_only_its_own(self):
        server = self.serve()
        one, other, stranger = [await self.connect(server, checks=False, is_host=False) for _ in range(3)]
        own = await asyncio.gather(*(one.call("match.create", pack="race") for _ in range(230)))
        theirs = await other.call("match.create", pack="race")
        self.assertCountEqual(await listed(one, host_key=own[0]["host_key"]), [match["match"] for match in own])
        self.assertEqual(await listed(other), [theirs["match"]])
        self.assertEqual(await listed(stranger), [])
        self.assertEqual(await listed(stranger, host_key=theirs["match"]), [])
        self.assertEqual(await listed(stranger, host_key=theirs["host_key"]), [theirs["match"]])

    async def test_bad_requests(self):
        server, client = await self.start(env=KEYED)
        await self.refused("forbidden", "host key", (await self.connect(server, is_host=False)).call("match.list"))
        for name, value in (("state", "over"), ("after", "7"), ("after", "x-1"), ("limit", 0), ("limit", 501)):
            await self.refused("params", f"'{name}' must be", client.call("match.list", **{name: value}))


class Retention(Case):
    async def test_only_finished_matches_that_are_not_in_use_are_deleted(self):
        server, client = await self.start("--keep-finished", "1s", env=KEYED, checks=False)
        playing, _ = await client.create("race")
        watched, _ = await client.create("race")
        await client.call("match.subscribe", match=watched["match"])
        await client.call("match.resign", **watched)
        old = await asyncio.gather(*(finished(client, "duel") for _ in range(70)))
        await self.until(lambda: server.log().count("older than keep-finished") == len(old))
        self.assertCountEqual(await listed(client), [playing["match"], watched["match"]])
        await self.refused("not_found", "no such match", client.call("match.view", match=old[0]))
        self.assertEqual(len((await client.call("results.read"))["results"]), len(old) + 1)
        self.assertEqual(self.replay(await client.journal(watched)), ["start", "p1 resign"])

        # The duel's rules may have gone with its last match, and the next must bring them again.
        seat, _ = await client.create("duel")
        await server.stop()
        _, client = await self.start(env=KEYED)
        self.assertFalse((await client.call("match.view", **seat))["over"])


class Settings(Case):
    async def test_a_match_is_kept_for_its_time_and_by_default_for_ever(self):
        server, client = await self.start(env=KEYED)
        ages = {"29 days": 29 * 86400, "11 hours": 11 * 3600, "1 minute": 61}
        ids = {age: await finished(client) for age in ages}
        await server.stop()
        for age, seconds in ages.items():
            server.sql("UPDATE summaries SET finished = finished - ? "
                       "WHERE match = (SELECT number FROM matches WHERE id = ?)", seconds * 1000, ids[age])
        for flags, kept in (((), 3), (("forever",), 3), (("30d",), 3), (("12h",), 2), (("30m",), 1), (("59s",), 0)):
            server, client = await self.start(*("--keep-finished", *flags) if flags else (), env=KEYED)
            for _ in range(4):  # Each request follows a step of the first round.
                await listed(client)
            await self.until(lambda: len(server.sql("SELECT * FROM matches")) <= kept)
            self.assertCountEqual(await listed(client), list(ids.values())[3 - kept:])
            await server.stop()
        self.serve()
        for table in ("entries", "rules", "heads", "summaries", "discarded"):
            await self.until(lambda: not server.sql(f"SELECT * FROM {table}"))

    def test_a_time_needs_its_unit(self):
        for value in ("30", "0d", "-1d", "d", "1.5h", "1w", "99999999999d"):
            done = subprocess.run([CANTRIP, "serve", "--stdio", "--keep-finished", value], cwd=self.folder, input="",
                                  capture_output=True, text=True)
            self.assertEqual(done.returncode, 2)
            self.assertIn(f"such as 90s, 30m, 12h or 7d, or forever, and not '{value}'", done.stderr)


if __name__ == "__main__":
    unittest.main()
