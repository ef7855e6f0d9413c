"""The SQLite store as a file: its migration, its lock, its backup, and deleting when it has no room."""
import asyncio
import contextlib
import json
import os
import resource
import shutil
import sqlite3
import subprocess
import time
import unittest

from listing import listed
from support import CANTRIP, ERRORS, KEYED, ROOT, Case, Refusal

RELEASE = ROOT / "tests/released/0.1.0"


def sql(path, script):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        return [database.execute(statement).fetchall() for statement in script.split(";")][-1]


def limit_files(size):
    """A limit on the size of each file stands in for a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


class Files(Case):
    @property
    def store(self):
        return self.folder / "cantrip.db"

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def cantrip(self, *words, **options):
        return subprocess.run([CANTRIP, *words], cwd=self.folder, input="", capture_output=True, text=True, **options)

    def fails(self, message, *words, **options):
        done = self.cantrip(*words, **options)
        self.assertEqual(done.returncode, 2, done)
        self.assertRegex(done.stderr, message)
        return done.stderr


class Migration(Files):
    def grow(self, count):
        """0.1.0's store, with more matches that are like its first, each third of them finished."""
        shutil.copyfile(RELEASE / "store.db", self.store)
        sql(self.store, f"""
            DELETE FROM awake;
            WITH RECURSIVE more(n) AS (SELECT 6 UNION ALL SELECT n + 1 FROM more LIMIT {count})
            INSERT INTO matches SELECT n, printf('%032d', n), NULL, rules, settings, tokens FROM more, matches
            WHERE number = 1;
            INSERT INTO results SELECT NULL, json_set(result, '$.match', id) FROM matches, results
            WHERE number > 5 AND number % 3 = 0 AND cursor = 1""")

    async def test_old_matches_are_listed_as_their_release_left_them(self):
        for name, pack, players in (("store", "embers", 2), ("trio", "trio", 3)):
            shutil.copyfile(RELEASE / f"{name}.db", self.store)
            feed = [json.loads(text) for text, in sql(self.store, "SELECT result FROM results")]
            results = {result["match"]: result for result in feed}
            stored = sql(self.store, "SELECT id, rules FROM matches ORDER BY number DESC")
            sql(self.store, "DELETE FROM awake")  # So that none goes on to its end meanwhile.
            before = int(time.time() * 1000)
            server, client = await self.start("--keep-finished", "1h", env=KEYED)
            rows = (await client.call("match.list"))["matches"]
            self.assertEqual([(row["match"], row["version"]) for row in rows], stored)
            for row in rows:
                result = results.get(row["match"])
                self.assertEqual((row["pack"], row["players"]), (pack, players))
                self.assertEqual(row["state"], "finished" if result else "playing")
                self.assertEqual(row.get("result"), result and {key: result[key] for key in ("halted", "winners")})
                self.assertGreaterEqual(min(row["created"], row.get("finished", before)), before)
            self.assertEqual({row["state"] for row in rows}, {"playing", "finished"})
            await server.stop()

    async def test_it_waits_until_nobody_else_has_the_store_open(self):
        """A 0.1.0 server that came by a symbolic link has locked another name, and shows only as a connection."""
        for mode in ("WAL", "DELETE"):
            self.grow(1)
            if mode == "WAL":
                with contextlib.closing(sqlite3.connect(self.store, isolation_level=None)) as older:
                    older.executescript("PRAGMA journal_mode = WAL; SELECT * FROM matches")
                    self.fails("another server is using it", "serve", "--stdio")
                    self.assertEqual(older.execute("PRAGMA user_version").fetchall(), [(1,)])
            sql(self.store, f"PRAGMA journal_mode = {mode}")
            server = self.serve()
            self.assertEqual(server.sql("PRAGMA user_version"), [(2,)])
            await server.stop()

    async def test_damage_to_one_match_stops_nothing(self):
        self.grow(2)
        sql(self.store, "UPDATE matches SET settings = '{' WHERE number = 7; UPDATE results SET result = 'x'")
        _, client = await self.start(env=KEYED)
        rows = (await client.call("match.list"))["matches"]
        self.assertEqual([row["pack"] for row in rows], [""] + ["embers"] * 6)

    async def test_a_full_disk_or_a_kill_leaves_it_whole(self):
        count = 30000
        self.grow(count)
        size = self.store.stat().st_size
        # First the log has no room, and then the database has none.
        for room in (100000, size):
            self.fails("could not be migrated from version 1", "serve", "--stdio", preexec_fn=limit_files(room))
            self.assertEqual(sql(self.store, "SELECT user_version, (SELECT count(*) FROM sqlite_master WHERE name = "
                                             "'summaries') FROM pragma_user_version"), [(1, 0)])
        log = self.folder / "cantrip.db-wal"
        with subprocess.Popen([CANTRIP, "serve", "--stdio"], cwd=self.folder, stdin=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as process:
            try:
                await self.until(lambda: log.exists() and log.stat().st_size)
            finally:
                process.kill()
        server, client = await self.start(env=KEYED, checks=False)
        self.assertEqual(server.sql("PRAGMA quick_check"), [("ok",)])
        self.assertEqual(server.sql("SELECT count(*), count(finished) FROM summaries"), [(count + 5, count // 3 + 1)])
        # They all have one time, and a filter that fits none of them takes many steps.
        ids = await listed(client, state="finished", limit=500)
        self.assertEqual(ids[:-1], [f"{number:032}" for number in range(count + 3, 5, -3)])
        version = server.sql("SELECT hash FROM rules")[0][0]
        self.assertEqual(await client.call("match.list", version=version, pack="other"), {"matches": []})


class Lock(Files):
    async def test_a_link_does_not_get_round_it(self):
        _, client = await self.start()
        blue, _ = await client.create("race")
        (self.folder / "symbolic.db").symlink_to("cantrip.db")
        (self.folder / "here").symlink_to(".")
        for name in ("cantrip.db", "symbolic.db", "here/symbolic.db"):
            self.fails("another server is using it", "serve", "--stdio", "--store", name)
        os.link(self.store, self.folder / "hard.db")
        before = self.names()
        self.fails("hard link", "serve", "--stdio", "--store", "hard.db")
        self.fails("hard link", "backup", "hard.db", "copy.db")
        self.assertEqual(self.names(), before)
        await client.play(blue, "add 1")

    async def test_a_crashed_store_opens_whole_through_a_symbolic_link(self):
        server, client = await self.start()
        blue, _ = await client.create("race")
        server.kill()
        (self.folder / "symbolic.db").symlink_to("cantrip.db")
        _, client = await self.start("--store", "symbolic.db")
        await client.play(blue, "add 1")
        self.fails("another server is using it", "serve", "--stdio")


class Backup(Files):
    async def test_a_busy_store_is_copied_as_of_one_moment(self):
        _, client = await self.start(checks=False)
        seats = [(await client.create("race"))[0] for _ in range(10)]
        counts = [0] * len(seats)
        is_copied = False

        async def play(index):
            while not is_copied:
                await client.call("match.act", **seats[index], command=counts[index] + 1, move="rest")
                counts[index] += 1
        load = asyncio.gather(*map(play, range(len(seats))))
        await self.until(lambda: min(counts) > 3)
        before, names = list(counts), self.names()
        done = await asyncio.to_thread(self.cantrip, "backup", "cantrip.db", "copy.db", umask=0)
        is_copied = True
        await load
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.names(), sorted(names + ["copy.db"]))
        self.assertEqual((self.folder / "copy.db").stat().st_mode & 0o777, 0o600)
        self.assertEqual(sql(self.folder / "copy.db", "PRAGMA integrity_check"), [("ok",)])
        _, client = await self.start("--store", "copy.db")
        for seat, least, most in zip(seats, before, counts):
            self.assertIn((await client.call("match.view", **seat))["command"] - 1, range(least, most + 1))

    def test_an_old_store_is_copied_without_being_migrated(self):
        shutil.copyfile(RELEASE / "store.db", self.store)
        self.assertEqual(self.cantrip("backup", "cantrip.db", "copy.db").returncode, 0)
        self.assertEqual(self.store.read_bytes(), (RELEASE / "store.db").read_bytes())
        self.assertEqual(sql(self.folder / "copy.db", "PRAGMA user_version"), [(1,)])

    def test_a_failure_leaves_nothing_and_replaces_nothing(self):
        shutil.copyfile(RELEASE / "store.db", self.store)
        for name in ("notes", "stale.db-wal"):
            (self.folder / name).write_text("keep me" * 100)
        (self.folder / "empty").touch()
        (self.folder / "dangling").symlink_to("absent")
        sql(self.folder / "other.db", "CREATE TABLE notes (text)")
        before = self.names()
        for message, *words in (("there already", "cantrip.db", "notes"), ("there already", "cantrip.db", "cantrip.db"),
                                ("there already", "cantrip.db", "dangling"), ("would damage", "cantrip.db", "stale.db"),
                                ("No such file", "absent", "copy.db"),
                                ("no such file", "cantrip.db", "absent/copy.db"),
                                ("not a database", "notes", "copy.db"), ("other program", "other.db", "copy.db"),
                                ("is empty", "empty", "copy.db"), ("is for rules", "cantrip.db", "copy.rules"),
                                ("name for the copy", "cantrip.db"),
                                ("pg_dump", "postgresql://user:secret@127.0.0.1:1/games", "copy.db")):
            self.assertNotIn("secret", self.fails(message, "backup", *words))
            self.assertEqual(self.names(), before)
        self.fails("cannot copy", "backup", "cantrip.db", "copy.db", preexec_fn=limit_files(40000))
        self.assertEqual(self.names(), before)
        self.assertEqual((self.folder / "notes").read_text(), "keep me" * 100)


class FullDisk(Files):
    async def fill(self, client):
        """Plays matches side by side until nothing more fits. Returns their ids, and how many moves were stored."""
        ids, moves = [], []

        async def play():
            try:
                while True:
                    seat, _ = await client.create("race")
                    ids.append(seat["match"])
                    for command in range(1, 41):
                        moves.append(await client.call("match.act", **seat, command=command, move="rest"))
            except Refusal as refusal:
                self.assertEqual(refusal.code, ERRORS["unavailable"], refusal.message)
        await asyncio.gather(*(play() for _ in range(20)))
        return ids, len(moves)

    async def test_deleting_works_and_makes_room(self):
        server, client = await self.start(env=KEYED, checks=False, preexec_fn=limit_files(1 << 18))
        ticking, = await client.create("pulse")
        ids, moves = await self.fill(client)
        self.assertGreater(moves, 500)

        async def delete_ticking():
            """A request that follows a tick which cannot be stored is refused with it, and is sent again."""
            with contextlib.suppress(Refusal):
                return await client.call("match.delete", match=ticking["match"]) == {}
        await self.until(delete_ticking)
        await server.stop()
        server, client = await self.start(env=KEYED, checks=False, preexec_fn=limit_files(1 << 18))
        await client.call("match.delete", match=ids[0])
        await asyncio.gather(*(client.call("match.delete", match=match) for match in ids[1:]))
        self.assertEqual(await listed(client), [])
        await self.until(lambda: not server.sql("SELECT * FROM entries"))
        self.assertGreater((await self.fill(client))[1], moves * 0.7)
        self.assertEqual(server.sql("PRAGMA integrity_check"), [("ok",)])


unittest.main()
