"""Kills, full disks, damage and draining. KILLS in the environment says how often to kill the server under load."""
import asyncio
import contextlib
import json
import os
import random
import resource
import sqlite3
import subprocess
import unittest

from support import CANTRIP, ERRORS, Case, Refusal

KILLS = int(os.environ.get("KILLS", "8"))


class Player:
    """Plays both seats of one match after another. It keeps each request until it is answered, as a client must."""

    def __init__(self, pack, seed):
        self.pack, self.random = pack, random.Random(seed)
        self.moves = {}  # For each match, the seat of each command that has been acknowledged.
        self.seats = self.pending = self.last = self.answer = None
        self.key = str(self.random.random())

    async def check_last(self, case, client):
        """Before anything is sent again, the last acknowledged command must be there, and perhaps the next."""
        if self.last:
            view = await client.call("match.view", match=self.last["match"], token=self.last["token"])
            if self.pending:
                case.assertIn(view["command"] - self.last["command"], (1, 2))
            else:
                case.assertEqual(view, self.answer["view"])
            case.assertEqual((await client.call("match.act", **self.last))["outcome"], self.answer["outcome"])

    def is_last(self, seat):
        return self.last and self.last["token"] == seat["token"]

    async def step(self, client):
        if not self.seats:
            self.seats = await client.create(self.pack, key=self.key, options={"goal": 200}
                                             if self.pack == "race" else {})
            self.moves[self.seats[0]["match"]] = []
            self.key = str(self.random.random())
        for seat in sorted(self.seats, key=lambda seat: not self.is_last(seat)) if not self.pending else ():
            view = self.answer["view"] if self.is_last(seat) else await client.call("match.view", **seat)
            if legal := [move for move in view["legal"] if move["action"] not in ("crash", "loop")]:
                self.pending = view["viewer"], {**seat, "command": view["command"], "move": self.random.choice(legal)}
                break
        if not self.pending:
            self.seats = None
            return
        number, request = self.pending
        self.answer = await client.call("match.act", **request)
        self.moves[request["match"]].append(f"p{number} {request['move']['action']}")
        self.last, self.pending = request, None

    async def run(self, case, client):
        with contextlib.suppress(ConnectionError):
            await self.check_last(case, client)
            while True:
                await self.step(client)


class Kills(Case):
    async def test_no_acknowledged_command_is_lost_or_applied_twice(self):
        seed = random.randrange(1 << 32)
        print("seed", seed)
        chance = random.Random(seed)
        players = [Player(pack, seed + i) for i, pack in enumerate(["race"] * 24 + ["duel"] * 7 + ["innovation"])]
        in_flight = 0
        for _ in range(KILLS):
            server = self.serve("--threads", 4)
            clients = [await self.connect(server, checks=False) for _ in range(4)]
            load = asyncio.gather(*(player.run(self, clients[i % 4]) for i, player in enumerate(players)))
            await asyncio.sleep(chance.uniform(0, 0.4))
            server.kill()
            await load
            in_flight += sum(player.pending is not None for player in players)
            for client in clients:
                client.received.clear()
        server, client = await self.start(checks=False)
        for player in players:
            await player.check_last(self, client)
            await player.step(client)
            for match, moves in player.moves.items():
                if player.seats and match == player.seats[0]["match"]:
                    await asyncio.gather(client.call("match.resign", **player.seats[0]), return_exceptions=True)
                lines = self.replay((await client.call("match.journal", match=match))["journal"])
                self.assertEqual([" ".join(line.split()[:2]) for line in lines[1:] if "resign" not in line], moves)
        matches = sorted(match for player in players for match in player.moves)
        self.assertEqual(server.sql("SELECT id FROM matches ORDER BY id"), [(match,) for match in matches])
        self.assertEqual(sorted(json.loads(text)["match"] for text, in server.sql("SELECT result FROM results")),
                         matches)
        self.assertEqual(server.sql("PRAGMA integrity_check"), [("ok",)])
        self.assertGreater(in_flight, 0)
        print(f"{KILLS} kills, {sum(len(moves) for player in players for moves in player.moves.values())} commands,",
              f"{in_flight} of them in flight at a kill, {len(matches)} matches")


class Recovery(Case):
    async def long_match(self, client):
        """A match of 2,001 entries, whose last snapshot and whose end both fall within a choice."""
        blue, red = await client.create("race")
        for start in range(1, 1999, 222):
            await asyncio.gather(*(client.call("match.act", **red, command=start + i, move="rest") for i in range(222)))
        await client.play(blue, "wager")
        await client.play(blue, "answer yes")
        return blue, red

    async def test_a_long_match_returns_from_its_snapshot_or_without_it(self):
        server, client = await self.start(checks=False)
        blue, red = await self.long_match(client)
        expected = await client.call("match.subscribe", **blue, after=0)
        for damage, replayed in (("", 1), ("UPDATE snapshots SET image = image || 'x'", 2001)):
            server.kill()
            server.sql(damage)
            server, client = await self.start(checks=False)
            self.assertEqual(await client.call("match.view", **blue), expected["view"])
            self.assertEqual(server.metric("entries_replayed_total"), replayed)
            self.assertEqual(await client.call("match.subscribe", **blue, after=0), expected)
            recent = await client.call("match.subscribe", **blue, after=expected["view"]["seq"] - 1)
            self.assertEqual(recent["events"], expected["events"][-1:])
            self.assertEqual((await client.call("match.act", **red, command=1, move="rest"))["outcome"], "ok")
            if not damage:
                await server.stop()
                copy = (self.folder / "cantrip.db").read_bytes()
                server, client = await self.start(checks=False)
                await client.call("match.subscribe", **blue)
                await client.play(blue, "answer yes")
                from_snapshot = await client.notice()
                await server.stop()
                (self.folder / "cantrip.db").write_bytes(copy)
                server = self.serve()
        await client.play(blue, "answer yes")
        self.assertEqual(await client.notice(), from_snapshot)
        self.assertEqual(from_snapshot["view"]["players"][0]["fields"]["score"], 5)

    async def test_a_battle_goes_on_from_its_snapshot_as_if_nothing_had_happened(self):
        server, client = await self.start(checks=False)
        seats = [(await client.create("arena", clock="host", seed=5))[0] for _ in range(2)]

        async def advance(seat, rounds):
            for _ in range(rounds):
                await client.call("match.send", match=seat["match"], event="tick 150")
                for move in (await client.call("match.view", **seat))["legal"][:1]:
                    await client.play(seat, move)
            return await client.call("match.view", **seat)
        await advance(seats[0], 8)
        expected = await advance(seats[1], 10)
        server.kill()
        server, client = await self.start(checks=False)
        self.assertEqual(await advance(seats[0], 2), expected)
        self.assertLess(server.metric("entries_replayed_total"), 5)

    async def test_a_damaged_match_is_set_aside(self):
        server, client = await self.start()
        (sound, _), (edited, _), (cut, _) = [await client.create("race") for _ in range(3)]
        for seat, move in ((sound, "add 1"), (edited, "add 2"), (cut, "add 3"), (cut, "rest")):
            await client.play(seat, move)
        server.kill()
        server.sql("UPDATE entries SET lines = replace(lines, 'add 2', 'add 1')")
        server.sql("DELETE FROM entries WHERE said = 'add 3'")
        server, client = await self.start()
        for seat in (edited, cut):
            await self.refused("set_aside", "set aside", client.call("match.view", **seat))
            self.assertIn(f"set aside match={seat['match']}: entry", server.log())
        self.assertEqual(server.metric("matches_set_aside_total"), 2)
        await client.play(sound, "add 1")
        self.assertIn("\np1 add 1 ; ok", (await client.call("match.journal", match=edited["match"]))["journal"])
        for seat in (edited, cut):
            await client.call("match.delete", match=seat["match"])
        self.assertEqual((await client.call("match.subscribe", **sound, after=0))["view"]["command"], 3)

    async def test_a_store_that_is_not_this_versions_is_left_alone(self):
        server = self.serve()
        await server.stop()
        for statement, message in (("PRAGMA user_version = 3", "version 3"),
                                   ("PRAGMA application_id = 0", "other program")):
            server.sql(statement)
            before = (self.folder / "cantrip.db").read_bytes()
            done = subprocess.run([CANTRIP, "serve", "--stdio"], cwd=self.folder, input="", capture_output=True,
                                  text=True)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
            self.assertEqual((self.folder / "cantrip.db").read_bytes(), before)

    async def test_a_refused_store_leaves_nothing_beside_it(self):
        (self.folder / "x.rules").write_text("pack x { players 2 }\n")
        (self.folder / "empty.rules").touch()
        (self.folder / "folder").mkdir()
        for name, mode in (("other.db", "DELETE"), ("logged.db", "WAL")):
            with contextlib.closing(sqlite3.connect(self.folder / name)) as database:
                database.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE notes (text)")
        before = sorted(self.folder.rglob("*"))
        for name, message in (("x.rules", "not a database"), ("folder", "unable to open"), ("absent/x", "No such file"),
                              ("other.db", "other program"), ("logged.db", "other program"),
                              ("empty.rules", "is for rules"), ("absent.RULES", "is for rules")):
            done = subprocess.run([CANTRIP, "serve", "--stdio", "--store", name], cwd=self.folder, input="",
                                  capture_output=True, text=True)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
            self.assertEqual(sorted(self.folder.rglob("*")), before)
        self.assertEqual((self.folder / "empty.rules").read_bytes(), b"")

    async def test_one_refused_change_leaves_the_server_healthy(self):
        server, client = await self.start()
        blue, _ = await client.create("race")
        server.sql("CREATE TRIGGER refuse BEFORE INSERT ON entries BEGIN SELECT raise(ABORT, 'trouble'); END")
        await self.refused("unavailable", "trouble", client.play(blue, "add 1"))
        self.assertEqual(server.http("GET", "/healthz")[0], 200)

    @unittest.skipUnless(hasattr(resource, "prlimit"), "the limit on a file's size stands in for a full disk")
    async def test_a_full_disk_refuses_commands_and_harms_nothing(self):
        server, client = await self.start()
        blue, red = await client.create("race")
        ticking, = await client.create("pulse")
        await client.play(blue, "add 1")
        watcher = await self.connect(server)
        await watcher.call("match.subscribe", **red)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, resource.RLIM_INFINITY))
        await asyncio.gather(self.refused("unavailable", "cannot be written", client.play(blue, "add 2")),
                             self.refused("unavailable", "cannot be written", client.create("race")))
        self.assertEqual((await watcher.notice("match.dropped"))["error"]["code"], ERRORS["unavailable"])
        self.assertEqual(server.http("GET", "/healthz")[0], 503)
        view = await client.call("match.view", **blue)
        self.assertEqual((view["command"], view["players"][0]["fields"]["score"]), (2, 1))
        await asyncio.sleep(0.05)
        await self.refused("unavailable", "cannot be written", client.play(ticking, "vent"))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        await client.call("match.act", **blue, command=2, move="add 2")
        self.assertEqual(server.http("GET", "/healthz")[0], 200)
        ticks = server.metric("ticks_total")
        await self.until(lambda: server.metric("ticks_total") > ticks)
        await client.call("match.resign", **red)
        self.assertEqual(self.replay(await client.journal(blue)),
                         ["start", "p1 add 1", "p1 add 2", "p2 resign"])

    async def test_draining_answers_what_it_has_applied(self):
        server, client = await self.start(checks=False)
        seats = [(await client.create("race"))[0] for _ in range(20)]
        await client.create("pulse")
        await client.create("duel", bots=["mcts:20"] * 2)
        counts = [0] * len(seats)

        async def play(index):
            with contextlib.suppress(ConnectionError, Refusal):
                while True:
                    await client.call("match.act", **seats[index], command=counts[index] + 1, move="rest")
                    counts[index] += 1
        load = asyncio.gather(*map(play, range(len(seats))))
        await self.until(lambda: min(counts) > 3)
        await server.stop()
        await load
        await client.reader
        self.assertEqual(client.socket.close_code, 1001)
        _, client = await self.start()
        self.assertEqual([(await client.call("match.view", **seat))["command"] - 1 for seat in seats], counts)


unittest.main()
