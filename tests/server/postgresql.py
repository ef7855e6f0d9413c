"""What a PostgreSQL in production does to its servers: standbys, failovers, publications, logs and upgrades."""
import asyncio
import contextlib
import json
import unittest

import machines
from database import PASSWORD, Database
from listing import finished, listed
from machines import LONG_LEASE, SHORT_LEASE, Shared, refusal_to_start, succeeds
from matches import score
from offers import files
from support import KEYED, ROOT, Case, Refusal

RELEASE = ROOT / "tests/released/0.1.0"
OURS = "pg_stat_activity WHERE application_name = 'cantrip'"
WAITING = f"FROM {OURS} AND wait_event = 'SyncRep'"


def setUpModule():
    global database
    machines.setUpModule()
    database = machines.database


def add(client, seat, amount, command=1):
    return client.call("match.act", **seat, command=command, move=f"add {amount}")


def lengths(host):
    """How many entries each match has, from the oldest."""
    return [length for length, in host.rows("SELECT length FROM matches ORDER BY number")]


@contextlib.contextmanager
def holding(statement):
    """Runs a statement that gives one row, and keeps its transaction open."""
    with database.psql() as session:
        session.stdin.write(f"BEGIN; {statement};\n")
        session.stdin.flush()
        session.stdout.readline()
        yield


class Replicating(Case):
    """The servers know of two hosts: the module's database, and a standby of it."""

    def setUp(self):
        super().setUp()
        database.run("DROP SCHEMA IF EXISTS cantrip CASCADE")
        self.standby = Database(database)
        self.addCleanup(self.standby.close)
        self.addCleanup(self.restore)

    def restore(self):
        if database.process.poll() is not None:
            database.start()
        database.configure("synchronous_standby_names", "")
        database.configure("default_transaction_read_only", "off")

    def serve(self, *flags):
        hosts = f"127.0.0.1:{database.port},127.0.0.1:{self.standby.port}"
        return super().serve("--store", f"postgresql://keeper:{PASSWORD}@{hosts}/postgres", *flags, env=KEYED)

    async def insist_on_standby(self):
        database.configure("synchronous_standby_names", "*")
        await self.until(lambda: database.rows("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"))

    @contextlib.contextmanager
    def cancelling_waits(self):
        """As an operator's watchdog for slow statements does."""
        with database.psql() as session:
            session.stdin.write(f"\\o /dev/null\nSELECT pg_cancel_backend(pid) {WAITING} \\watch 0.02\n")
            session.stdin.flush()
            try:
                yield
            finally:
                session.terminate()

    async def test_nothing_is_told_until_the_synchronous_standby_has_it(self):
        (_, here), (_, there) = await self.start(*LONG_LEASE), await self.start(*LONG_LEASE)
        (moved, _), (resigned, _), (deleted, _) = [await here.create("race") for _ in range(3)]
        await self.insist_on_standby()
        self.standby.crash()
        changes = [lambda client: add(client, moved, 2),
                   lambda client: client.call("match.resign", **resigned),
                   lambda client: client.call("match.delete", match=deleted["match"]),
                   lambda client: client.create("race", key="once"),
                   lambda client: client.call("pack.load", pack="own", files=files(2))]
        looks = [lambda client: client.call("match.view", **moved),
                 lambda client: client.journal(moved),
                 lambda client: client.call("match.view", **deleted),
                 lambda client: client.create("own"),
                 lambda client: client.call("match.list"),
                 lambda client: client.call("results.read")]
        with self.cancelling_waits():
            for change in changes:
                await self.refused("unavailable", "standby", change(here))
            # The primary has committed them all, and shows them to whoever asks.
            self.assertEqual(lengths(database), [2, 2, 1])
            for client in (here, there):
                for call in changes + looks:
                    with self.assertRaisesRegex(Refusal, "standby|another server"):
                        await call(client)

        self.standby.start()

        def anywhere(call):
            async def attempt():
                return await succeeds(call(here)) or await succeeds(call(there))
            return self.until(attempt)
        self.assertEqual(score((await anywhere(changes[0]))["view"], 1), 2)
        created = await anywhere(changes[3])
        database.crash()
        self.standby.promote()
        self.assertEqual(lengths(self.standby), [2, 2, 1])
        self.assertEqual(await anywhere(changes[3]), created)
        self.assertEqual(score((await anywhere(lambda client: add(client, moved, 1, command=2)))["view"], 1), 3)

    async def test_a_statement_that_is_given_up_leaves_no_back_end_waiting(self):
        server, client = await self.start(*SHORT_LEASE)
        await self.insist_on_standby()
        self.standby.crash()
        (backend,), = await self.until(lambda: database.rows(f"SELECT pid {WAITING}"))
        since = f"SELECT query_start {WAITING} AND pid = {backend}"
        first = database.rows(since) or ["over already"]
        await self.until(lambda: "the lease cannot be renewed" in server.log())
        await self.until(lambda: database.rows(since) != first)
        database.configure("synchronous_standby_names", "")
        await self.until(lambda: succeeds(client.create("race")))

    async def test_a_server_leaves_a_host_that_has_become_read_only_and_stores_lost_rules_again(self):
        server, client = await self.start()
        position = database.run("SELECT pg_current_wal_flush_lsn()").strip()
        await self.until(lambda: self.standby.rows(f"SELECT 1 WHERE pg_last_wal_replay_lsn() >= '{position}'"))
        self.standby.promote()
        await self.until(lambda: succeeds(client.create("race")))
        self.assertEqual(self.standby.rows("SELECT hash FROM rules"), [])

        database.configure("default_transaction_read_only", "on")
        await self.until(lambda: not database.rows(f"SELECT 1 FROM {OURS}"))
        blue, _ = await self.until(lambda: succeeds(client.create("race")))
        self.assertEqual(self.standby.rows("SELECT id FROM matches JOIN rules ON rules = hash"), [(blue["match"],)])
        await server.stop()


class Publishing(Shared):
    async def test_every_table_can_be_published(self):
        database.run("CREATE PUBLICATION everything FOR ALL TABLES")
        self.addCleanup(database.run, "DROP PUBLICATION everything")
        _, client = await self.start(env=KEYED)
        blue, _ = await client.create("race")
        await client.call("match.resign", **blue)
        result, = (await client.call("results.read"))["results"]
        self.assertEqual(result["match"], blue["match"])
        tables = database.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'cantrip'")
        self.assertIn(("feed",), tables)
        database.run("".join(f"DELETE FROM {table} WHERE false;" for table, in tables))


class Failing(Shared):
    def refuse(self, table, condition):
        database.run(f"ALTER TABLE {table} ADD CONSTRAINT trouble CHECK (NOT ({condition})) NOT VALID")

    async def test_the_log_of_a_failed_statement_has_no_secret(self):
        _, client = await self.start(env=KEYED)
        blue, _ = await client.create("race", seed=918273645546372819)
        start = len(database.log())
        self.refuse("matches", "length = 1")
        await self.refused("unavailable", "trouble", client.create("race", seed=918273645546372819))
        database.run("""CREATE FUNCTION cancel() RETURNS trigger LANGUAGE plpgsql AS
                          $$ BEGIN PERFORM pg_cancel_backend(pg_backend_pid()), pg_sleep(60); END $$;
                        CREATE TRIGGER cancel BEFORE INSERT ON matches EXECUTE FUNCTION cancel();
                        CREATE TRIGGER cancel BEFORE INSERT ON entries EXECUTE FUNCTION cancel()""")
        await self.refused("unavailable", "cancel", client.create("race", seed=918273645546372819))
        await self.refused("unavailable", "cancel", add(client, blue, 3))
        await self.refused("unavailable", "trouble", client.call("match.view", **blue))
        log = database.log()[start:]
        for secret in ("918273645546372819", "add 3", '"pack"', blue["match"]):
            self.assertNotIn(secret, log)
            self.assertNotIn(secret.encode().hex(), log)
        self.assertIn("STATEMENT:", log)

    async def test_only_the_stores_own_failure_makes_the_server_unhealthy(self):
        server, client = await self.start(*LONG_LEASE)
        blue, _ = await client.create("race")
        self.refuse("entries", "position('add 3' IN lines) > 0")
        await self.refused("unavailable", "trouble", add(client, blue, 3))
        self.assertEqual(server.http("GET", "/healthz")[0], 200)
        database.run("""CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
                        CREATE TRIGGER fill BEFORE INSERT ON entries EXECUTE FUNCTION fill()""")

        async def is_unhealthy():
            await self.refused("unavailable", "disk_full", add(client, blue, 1))
            return server.http("GET", "/healthz")[0] == 503

        await self.until(is_unhealthy)

    async def commit_together(self, requests):
        """Has requests gather behind a commit that waits for a lock. Gives each one's error, or None."""
        server, client = self.servers[-1], self.clients[-1]
        batch = [{"jsonrpc": "2.0", "id": place, "method": method, "params": params}
                 for place, (method, params) in enumerate(requests)]
        commands = sum(method != "match.create" for method, _ in requests)
        with holding("LOCK summaries IN SHARE MODE; SELECT 1"):
            plug = asyncio.create_task(client.create("race"))
            await self.until(lambda: database.rows("SELECT 1 FROM pg_locks WHERE NOT granted"))
            replies = asyncio.create_task(asyncio.to_thread(server.http, "POST", "/rpc", json.dumps(batch)))
            await self.until(lambda: server.metric("commands_total") == commands or replies.done())
        await plug
        return [reply.get("error", {}).get("message") for reply in json.loads((await replies)[1])]

    async def test_trouble_with_one_match_fails_no_other_in_its_commit(self):
        _, client = await self.start(*LONG_LEASE)
        locked, refused, unfinished, moved, resigned = [(await client.create("race"))[0] for _ in range(5)]
        self.refuse("entries", "position('add 3' IN lines) > 0")
        self.refuse("results", f"position('{unfinished['match']}' IN result) > 0")
        with holding(f"SELECT 1 FROM matches WHERE id = '{locked['match']}' FOR UPDATE"):
            errors = await self.commit_together([
                ("match.create", {"pack": "duel"}),
                ("match.act", {**locked, "command": 1, "move": "add 1"}),
                ("match.act", {**refused, "command": 1, "move": "add 3"}),
                ("match.resign", unfinished),
                ("match.act", {**moved, "command": 1, "move": "add 1"}),
                ("match.resign", resigned)])
            self.assertEqual([error is None for error in errors], [True, False, False, False, True, True], errors)
            await add(client, moved, 1, command=2)
        self.assertEqual(lengths(database), [1, 1, 1, 3, 2, 1, 1])
        self.assertEqual(database.rows("SELECT cursor FROM results"), [(1,)])
        self.assertEqual(score((await add(client, locked, 2))["view"], 1), 2)

    async def test_a_commit_that_takes_several_statements(self):
        """Each match has a megabyte of changes, as they are sent."""
        _, client = await self.start("--limit", "message=16000000", "--limit", "batch=4000", *LONG_LEASE)
        ids = [(await client.create("race", options={"goal": 1000000}))[0]["match"] for _ in range(6)]
        self.refuse("entries", "match = 5")
        errors = await self.commit_together([
            ("match.send", {"match": match, "host_key": self.match_keys[match], "key": str(turn),
                            "event": "bonus p1 1".ljust(1000)}) for match in ids for turn in range(450)])
        self.assertEqual([error is None for error in errors], [match != ids[4] for match in ids for _ in range(450)])
        self.assertEqual(lengths(database), [451, 451, 451, 451, 1, 451, 1])

    async def test_a_server_that_freezes_within_a_statement_holds_no_lock(self):
        """The relay passes on all of an append but the message that ends it, as if the server had stopped there."""
        sync, is_cut = b"S\0\0\0\4", asyncio.Event()

        async def pump(reader, writer):
            with contextlib.suppress(ConnectionError), contextlib.closing(writer):
                while data := await reader.read(1 << 16):
                    if b"add 3".hex().encode() in data and data.endswith(sync):
                        data = data.removesuffix(sync)
                        is_cut.set()
                    writer.write(data)

        async def relay(reader, writer):
            replies, requests = await asyncio.open_connection("127.0.0.1", database.port)
            await asyncio.gather(pump(reader, requests), pump(replies, writer))

        async with await asyncio.start_server(relay, "127.0.0.1", 0) as listener:
            url = database.url.replace(f":{database.port}/", f":{listener.sockets[0].getsockname()[1]}/")
            server = await asyncio.to_thread(self.serve, "--store", url, *LONG_LEASE)
            client = await self.connect(server)
            blue, _ = await client.create("race")
            move = asyncio.create_task(add(client, blue, 3))
            await self.until(is_cut.is_set)
            await self.until(lambda: lengths(database) == [2])
            locks = f"SELECT 1 FROM pg_locks WHERE locktype <> 'virtualxid' AND pid IN (SELECT pid FROM {OURS})"
            await self.until(lambda: not database.rows(locks))
            server.kill()
            with self.assertRaises(ConnectionError):
                await move

    async def test_a_snapshot_that_the_database_refuses_costs_only_time(self):
        server, client = await self.start()
        seat, = await client.create("pulse", clock="host")
        self.refuse("snapshots", "true")
        await client.call("match.send", match=seat["match"], event="tick 1000")
        await server.stop()
        _, client = await self.start()
        self.assertEqual((await client.call("match.view", **seat))["clock"], 1000)

    async def test_a_state_of_140_megabytes(self):
        """1,400 lists have 10,000 numbers each, at 10 bytes each in a snapshot. The 1,000th tick brings one."""
        text = """pack heavy { players 1; ticks 20 }
                  extend game { field piles: int }
                  entity pile { field numbers: list of int }
                  extend game { zone heap: pile }
                  event grow() from host
                  on grow {
                    repeat 200 {
                      game.piles += 1
                      let first = game.piles * 10000 + 2000000000 * 2000000000
                      create(pile, game.heap).numbers = first..first + 9999
                    }
                  }"""
        _, client = await self.start(*LONG_LEASE, env=KEYED)
        await client.call("pack.load", pack="heavy", files=[{"name": "heavy.rules", "text": text}])
        seat, = await client.create("heavy", clock="host")
        for event in ["grow"] * 7 + ["tick 1000"]:
            await client.call("match.send", match=seat["match"], event=event)
        self.assertEqual(lengths(database), [9])


class Keeping(Shared):
    async def test_a_list_goes_on_past_thousands_that_it_does_not_want(self):
        _, client = await self.start(env=KEYED)
        old = await finished(client)
        database.run("""INSERT INTO summaries SELECT number, md5(number::text), rules, pack, players, created
                        FROM summaries, generate_series(100, 4099) AS number""")
        self.assertEqual(await listed(client, state="finished"), [old])

    async def test_a_stop_ends_a_long_list_and_a_list_by_version_is_short(self):
        server, client = await self.start(*LONG_LEASE, env=KEYED)
        old = await finished(client)
        (version,), = database.rows("SELECT rules FROM summaries")
        database.run("""INSERT INTO summaries SELECT number, md5(number::text), 'other', pack, players, created
                        FROM summaries, generate_series(100, 4099) AS number""")
        self.assertEqual(await listed(client, version=version, pack="duel"), [])
        before = server.metric("requests_total")
        with holding("LOCK summaries; SELECT 1"):
            lists = asyncio.gather(listed(client, version=version),
                                   self.refused("unavailable", "stopping", listed(client, state="finished")))
            await self.until(lambda: server.metric("requests_total") == before + 2)
            stopping = asyncio.create_task(server.stop())
            await self.until(lambda: "draining" in server.log())
        self.assertEqual((await lists)[0], [old])
        await stopping

    async def test_a_long_match_is_swept_away_and_its_rules_go_with_their_last_match(self):
        server, client = await self.start(env=KEYED)
        (long, _), (short, _) = await client.create("race"), await client.create("race")
        await server.stop()
        database.run("""INSERT INTO entries SELECT 1, generate_series(2, 9000), 0, NULL, NULL, '';
                        UPDATE matches SET length = 9000 WHERE number = 1""")
        _, client = await self.start(env=KEYED)
        await client.call("match.delete", match=long["match"])
        await self.until(lambda: not database.rows("SELECT 1 FROM discarded"))
        self.assertEqual(database.rows("SELECT match, (SELECT count(*) FROM rules) FROM entries"), [(2, 1)])
        await client.call("match.delete", match=short["match"])
        self.assertEqual(database.rows("SELECT 1 FROM entries UNION SELECT 1 FROM rules"), [])


class Upgrading(Shared):
    """tests/released plays on in the stores that these start from."""

    def load(self, name):
        database.run((RELEASE / name).read_text())

    def contents(self):
        tables = ["rules", "entries", "snapshots", "results", "feed"]
        return database.run("".join(f"SELECT * FROM {table} ORDER BY 1, {table};" for table in tables) +
                            "SELECT number, id, key, rules, settings, tokens, length FROM matches ORDER BY 1")

    async def test_servers_that_start_at_once_migrate_once_and_lose_nothing(self):
        self.load("trio.sql")
        database.run("CREATE PUBLICATION everything FOR ALL TABLES")
        self.addCleanup(database.run, "DROP PUBLICATION everything")
        before = self.contents()
        await asyncio.gather(*(asyncio.to_thread(self.serve) for _ in range(4)))
        self.assertEqual(database.rows("SELECT version, (SELECT count(*) FROM servers) FROM version"), [(2, 4)])
        self.assertEqual(self.contents(), before)

    async def test_migrated_matches_are_listed_whatever_their_settings_hold(self):
        self.load("trio.sql")
        ids = {name: match["match"]
               for name, match in json.loads((RELEASE / "trio.json").read_text())["postgresql"].items()}
        awkward = r'{"options":{"pack":"龍\u9f8d\"\\"},"pack":"trio"}'.encode()
        for name, settings in (("mended", awkward), ("halted", b"{\xff")):
            database.run(f"UPDATE matches SET settings = decode('{settings.hex()}', 'hex') WHERE id = '{ids[name]}'")
        _, client = await self.start(env=KEYED)
        rows = {row["match"]: row for row in (await client.call("match.list"))["matches"]}
        self.assertEqual(len(rows), len(ids))
        for name, expected in [("resigned", ("trio", 3, "finished")), ("mended", ("trio", 3, "playing")),
                               ("halted", ("", 3, "finished"))]:
            self.assertEqual(tuple(rows[ids[name]][key] for key in ("pack", "players", "state")), expected)
        self.assertEqual(rows[ids["resigned"]]["result"]["winners"], [1, 3])

    async def test_an_older_server_holds_up_the_migration_and_is_then_shut_out(self):
        self.load("store.sql")
        enrol = "INSERT INTO servers VALUES ('old', '', now() + interval '1 hour')"
        database.run(enrol)
        self.assertIn("older version", refusal_to_start("--store", database.url))
        self.assertEqual(database.rows("SELECT version FROM version"), [(1,)])
        database.run("UPDATE servers SET expires = now()")
        self.serve()
        # 0.1.0 looks at the version as it connects. One that was frozen still has its connection, and sends these.
        self.assertEqual(database.run("UPDATE servers SET expires = now() WHERE name = 'old' RETURNING 1"), "")
        for statement in (enrol, "SELECT * FROM claim('old', 'match')", "SELECT * FROM append('old', '[]')"):
            database.run(f"""DO $$ BEGIN EXECUTE $old${statement}$old$; RAISE 'it was let in'; EXCEPTION
                             WHEN not_null_violation OR undefined_function OR wrong_object_type THEN END $$""")


if __name__ == "__main__":
    machines.skip_without_postgresql()
    unittest.main()
