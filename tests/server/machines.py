"""Servers that share a PostgreSQL database: the methods over again, ownership, and failures under load."""
import asyncio
import itertools
import os
import random
import signal
import subprocess
import sys
import unittest

import corners
import fairness
import listing
import matches
import offers
import undo
from database import PASSWORD, Database, find_programs
from support import CANTRIP, ERRORS, HERE, KEYED, Case, Refusal

SHORT_LEASE = ("--limit", "lease=2")
LONG_LEASE = ("--limit", "lease=3600")


def setUpModule():
    global database
    database = Database()
    unittest.addModuleCleanup(database.close)


def refusal_to_start(*flags):
    done = subprocess.run([CANTRIP, "serve", "--stdio", *flags], input="", capture_output=True, text=True)
    assert done.returncode == 2, done
    return done.stdout + done.stderr


class Shared(Case):
    def setUp(self):
        super().setUp()
        database.run("DROP SCHEMA IF EXISTS cantrip CASCADE")

    def serve(self, *flags, **options):
        return super().serve("--store", database.url, *flags, **options)

    def tearDown(self):
        for text in [*(server.log() for server in self.servers), *("".join(each.received) for each in self.clients)]:
            self.assertNotIn(PASSWORD, text)


class Alone(Shared):
    """For tests that were written for SQLite. A server that follows a dead one is spared the wait for its lease."""

    def serve(self, *flags, **options):
        if self.servers:
            database.run("UPDATE servers SET expires = now()")
        server = super().serve(*flags, **options)
        server.sql = lambda query: database.rows(query.replace("heads", "snapshots"))
        return server


class Playing(Alone, matches.Playing):
    pass


class Shares(Alone, fairness.Shares):
    pass


class Subscribing(Alone, matches.Subscribing):
    pass


class Bots(Alone, matches.Bots):
    pass


class RealTime(Alone, matches.RealTime):
    pass


class Retrying(Alone, corners.Retrying):
    pass


class Listing(Alone, listing.Listing):
    pass


class Retention(Alone, listing.Retention):
    pass


class Undoing(Alone, undo.Undoing):
    pass


class StoredPacks(Alone, offers.Stored):
    pass


class Packs(Shared, offers.PackCase):
    async def test_a_pack_and_its_owner_reach_every_server(self):
        (_, here), (_, there) = await self.start(), await self.start()
        key = (await here.call("pack.load", pack="own", files=offers.files(3)))["host_key"]
        self.assertEqual(len(await there.create("own")), 3)
        self.assertEqual(await self.seats(there), 3)
        await here.call("pack.load", pack="taken", files=offers.files(1))
        await self.refused("forbidden", "another's", there.call("pack.load", pack="taken", files=offers.files(2)))

        async def lists(client, seats):
            packs = (await client.call("pack.list"))["packs"]
            return [each["players"]["min"] for each in packs if each["pack"] == "own"] == seats

        await there.call("pack.load", pack="own", files=offers.files(4), host_key=key)
        await self.until(lambda: lists(here, [4]))
        self.assertEqual(await self.seats(here), 4)
        await here.call("pack.unload", pack="own")
        await self.until(lambda: lists(there, []))

    async def test_of_two_who_claim_a_name_at_once_one_gets_it(self):
        clients = [(await self.start())[1] for _ in range(2)]
        for name in "abcde":
            loads = [each.call("pack.load", pack=name, files=offers.files(n)) for n, each in enumerate(clients, 1)]
            outcomes = await asyncio.gather(*loads, return_exceptions=True)
            self.assertEqual([each.code for each in outcomes if isinstance(each, Refusal)], [ERRORS["forbidden"]])

    async def test_a_version_that_has_left_the_store_gives_way_to_the_next(self):
        (_, here), (_, there) = await self.start(), await self.start()
        await here.call("pack.load", pack="own", files=offers.files(3))
        await self.refused("not_found", "none", there.create("none"))
        await here.call("pack.load", pack="own", files=offers.files(4))
        self.assertEqual(len(await there.create("own")), 4)


class Opening(Shared):
    async def test_servers_that_start_at_once_make_one_schema(self):
        await asyncio.gather(*(asyncio.to_thread(self.serve) for _ in range(4)))
        self.assertEqual(database.rows("SELECT version, (SELECT count(*) FROM servers) FROM version"), [(2, 4)])
        database.run("UPDATE version SET version = 3")
        self.assertIn("version 3 of the schema", refusal_to_start("--store", database.url))

    async def test_no_complaint_has_the_password(self):
        place = f"127.0.0.1:{database.port}"
        for rest, complaint in [(f"//keeper:secret@{place}/postgres", "password authentication failed"),
                                (f"//{place}/postgres?user=keeper&password=secret", "password authentication failed"),
                                (f"//keeper:{PASSWORD}@{place}/absent", '"absent" does not exist'),
                                (f"//keeper:secret%zz@{place}/postgres", "URL"), (f"//keeper:a@secret@{place}", "URL"),
                                (f"//keeper:1/secret@{place}", "URL"), (f"/keeper:secret@{place}", "URL"),
                                ("//keeper:secret@[::1/postgres", "URL"), ("//127.0.0.1:secret/postgres", "URL"),
                                (f"//{place}/postgres?password=a&secret", "URL")]:
            message = refusal_to_start("--store", f"postgresql:{rest}")
            self.assertIn(complaint, message)
            self.assertNotRegex(message, f"secret|{PASSWORD}")

    async def test_any_text_is_kept(self):
        server, client = await self.start(env=KEYED)
        text = (HERE / "packs/race.rules").read_text() + "// '; \\' %t 龍\n"
        await client.call("pack.load", pack="race", files=[{"name": "race.rules", "text": text}])
        blue, _ = await client.create("race")
        await client.call("match.send", match=blue["match"], event="bonus p1 2", key="'\\龍")
        await server.stop()
        _, client = await self.start(env=KEYED)
        await client.call("match.send", match=blue["match"], event="bonus p1 2", key="'\\龍")
        await client.call("match.resign", **blue)
        journal = await client.journal(blue)
        self.assertIn("// '; \\' %t 龍\n", journal)
        self.assertEqual(self.replay(journal), ["start", "host bonus p1 2", "p1 resign"])

    async def test_a_long_match_is_taken_over_from_its_snapshot(self):
        server, client = await self.start()
        seat, = await client.create("pulse", clock="host")
        for ticks in (1000, 1000, 30):
            await client.call("match.send", match=seat["match"], event=f"tick {ticks}")
        view = await client.call("match.view", **seat)
        await server.stop()
        server, client = await self.start()
        self.assertEqual(await client.call("match.view", **seat), view)
        self.assertEqual((view["clock"], server.metric("entries_replayed_total")), (2030, 1))


class Owning(Shared):
    async def test_a_client_is_sent_to_the_owner_until_that_lets_go(self):
        first, here = await self.start(*LONG_LEASE, "--advertise", "wss://one.example/rpc")
        second, there = await self.start(*LONG_LEASE, "--limit", "idle=1")
        blue, _ = await here.create("race")
        refusal = await self.refused("elsewhere", "another server", there.play(blue, "add 1"))
        self.assertEqual(refusal.data, {"address": "wss://one.example/rpc"})
        other, _ = await there.create("race")
        refusal = await self.refused("elsewhere", "another server", here.play(other, "add 1"))
        self.assertEqual(refusal.data, {"address": second.url})
        await self.until(lambda: database.rows("SELECT id FROM matches WHERE owner IS NULL"))
        await here.play(other, "add 1")
        await first.stop()
        self.assertEqual(matches.score((await there.play(blue, "add 2"))["view"], 1), 2)

    async def test_a_server_does_not_send_a_client_to_itself(self):
        flags = ("--advertise", "ws://one.example/rpc", *LONG_LEASE)
        server, client = await self.start(*flags)
        blue, _ = await client.create("race")
        server.kill()
        _, client = await self.start(*flags)
        await self.refused("unavailable", "try again", client.play(blue, "add 1"))

    async def test_the_epoch_stops_an_owner_that_trusts_its_lease(self):
        """The match is taken from under it, and has not grown, so its length alone would not stop the append."""
        (_, here), (_, there) = await self.start(*LONG_LEASE), await self.start(*LONG_LEASE)
        blue, _ = await here.create("race")
        database.run("UPDATE matches SET owner = NULL")
        await there.call("match.view", **blue)
        await self.refused("unavailable", "has taken", here.call("match.act", **blue, command=1, move="add 3"))
        self.assertEqual(matches.score((await there.play(blue, "add 1"))["view"], 1), 1)
        await self.refused("elsewhere", "another server", here.call("match.view", **blue))

    async def test_two_servers_share_one_feed_and_one_set_of_keys(self):
        clients = [(await self.start(checks=False))[1] for _ in range(2)]
        for key in "abcde":
            first, second = await asyncio.gather(*(client.create("race", key=key) for client in clients))
            self.assertEqual(first, second)

        async def finish(client):
            blue, _ = await client.create("race")
            await client.call("match.resign", **blue)
            return blue["match"]
        # The first server's result has its cursor, but dawdles before its commit, while the second's is quick.
        database.run("""CREATE SEQUENCE turn;
                        CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS
                          $$ BEGIN PERFORM pg_sleep(0.5) WHERE nextval('turn') = 1; RETURN new; END $$;
                        CREATE TRIGGER dawdle AFTER INSERT ON results FOR EACH ROW EXECUTE FUNCTION dawdle()""")
        _, reader = await self.start(checks=False, env=KEYED)
        finishing = asyncio.gather(*(finish(client) for client in clients for _ in range(10)))
        seen, cursor, was_done = [], 0, False
        while not was_done:
            was_done = finishing.done()
            page = await reader.call("results.read", after=cursor)
            seen, cursor = seen + [result["match"] for result in page["results"]], page["cursor"]
        self.assertCountEqual(seen, await finishing)


async def succeeds(call):
    try:
        return await call
    except Refusal as refusal:
        assert refusal.code in (ERRORS["unavailable"], ERRORS["elsewhere"]), refusal


class Failing(Shared):
    """Every seat plays without a pause. One that gets no answer tries the other server, with the same command number
    but a move drawn afresh, and still listens for the first answer. So a fork would be acknowledged twice."""

    MATCHES_EACH = 6

    async def asyncSetUp(self):
        await super().asyncSetUp()
        # The seats play flat out, which on a fast machine is over the usual rate.
        self.links = dict([await self.start(*SHORT_LEASE, "--limit", "rate=1000000", checks=False) for _ in range(2)])
        self.first, self.second = self.links
        self.seats = [{**seat, "number": number} for client in self.links.values() for _ in range(self.MATCHES_EACH)
                      for number, seat in enumerate(await self.create(client, "race", options={"goal": 1000000}), 1)]
        self.acknowledged = {seat["token"]: [] for seat in self.seats}
        self.attempts = []
        self.is_playing = True
        self.players = [asyncio.create_task(self.keep_playing(seat)) for seat in self.seats]
        await self.all_make_progress()

    async def create(self, client, pack, **params):
        key = str(random.random())
        return await self.until(lambda: succeeds(client.create(pack, key=key, **params)))

    async def attempt(self, server, seat, command):
        """Returns the number of the seat's next command, and the server to send that to."""
        move = f"add {random.randint(1, 3)}"
        try:
            result = await self.links[server].call("match.act", match=seat["match"], token=seat["token"],
                                                   command=command, move=move)
            self.acknowledged[seat["token"]].append((command, move, [matches.score(result["view"], n) for n in (1, 2)]))
            return command + 1, server
        except Refusal as refusal:
            if refusal.code == ERRORS["conflict"]:
                self.assertIn("was another move", refusal.message)
                return command + 1, server
            self.assertIn(refusal.code, (ERRORS["unavailable"], ERRORS["elsewhere"]), refusal)
            if refusal.code == ERRORS["elsewhere"]:
                return command, next(each for each in self.links if each.url == refusal.data["address"])
        except ConnectionError:
            pass
        await asyncio.sleep(0.05)
        return command, random.choice(self.servers)

    async def keep_playing(self, seat):
        command, server = 1, self.first
        while self.is_playing:
            attempt = asyncio.create_task(self.attempt(server, seat, command))
            self.attempts.append(attempt)
            await asyncio.wait([attempt], timeout=0.3)
            command, server = attempt.result() if attempt.done() else (command, random.choice(self.servers))

    async def all_make_progress(self):
        goals = {token: len(answers) + 5 for token, answers in self.acknowledged.items()}

        def is_reached():
            for player in filter(asyncio.Task.done, self.players):
                player.result()
            return all(len(self.acknowledged[token]) >= goal for token, goal in goals.items())
        await self.until(is_reached)

    async def anywhere(self, method, **params):
        clients = itertools.cycle(client for server, client in self.links.items() if server.process.returncode is None)
        return await self.until(lambda: succeeds(next(clients).call(method, **params)))

    async def check_journals(self):
        """The journal has each acknowledged move in its place, and passes through the state that its view showed."""
        await self.all_make_progress()
        self.is_playing = False
        await asyncio.gather(*self.players)
        await asyncio.gather(*self.attempts)
        for blue, red in zip(self.seats[::2], self.seats[1::2]):
            await self.anywhere("match.send", match=blue["match"], event="bonus p1 1000000", key="end")
            lines = self.replay((await self.anywhere("match.journal", match=blue["match"]))["journal"])[1:-1]
            scores, places, states = [0, 0], {1: [], 2: []}, {}
            for place, line in enumerate(lines):
                scores[int(line[1]) - 1] += int(line.split()[2])
                places[int(line[1])].append(place)
                states[tuple(scores)] = place
            for seat in (blue, red):
                for command, move, scores in self.acknowledged[seat["token"]]:
                    place = places[seat["number"]][command - 1]
                    self.assertEqual(lines[place], f"p{seat['number']} {move}")
                    self.assertGreaterEqual(states[tuple(scores)], place)

    async def test_killing_a_server(self):
        client = self.links[self.first]
        pulse, = await self.create(client, "pulse")
        duel, _ = await self.create(client, "duel", bots=[None, "random"], time_limit=500)
        await self.until(lambda: succeeds(client.call("match.subscribe", **pulse)))
        seen = (await client.notice())["view"]["clock"]
        self.first.kill()

        # Nobody asks for these two matches, and they go on all the same.
        def lengths():
            ids = (pulse["match"], duel["match"])
            return database.rows(f"SELECT length FROM matches WHERE id IN {ids} ORDER BY id")
        await self.all_make_progress()
        before = lengths()
        await self.until(lambda: all(now > then for now, then in zip(lengths(), before)))
        self.assertGreater((await self.anywhere("match.view", **pulse))["clock"], seen)
        await self.check_journals()

    async def test_freezing_a_server_past_its_lease(self):
        client = self.links[self.first]
        pulse, = await self.create(client, "pulse")
        await self.until(lambda: succeeds(client.call("match.subscribe", **pulse)))
        self.first.process.send_signal(signal.SIGSTOP)
        try:
            await self.all_make_progress()
            await self.until(lambda: succeeds(self.links[self.second].call("match.view", **pulse)))
        finally:
            self.first.process.send_signal(signal.SIGCONT)
        await self.until(lambda: "the lease ran out" in self.first.log())
        await self.until(lambda: any("match.dropped" in text for text in client.received))
        await self.create(client, "race")
        await self.check_journals()

    async def test_restarting_the_database(self):
        database.crash()
        try:
            await self.until(lambda: all(server.http("GET", "/healthz")[0] == 503 for server in self.servers))
        finally:
            await asyncio.to_thread(database.start)
        await self.check_journals()

    async def test_a_statement_that_arrives_after_its_server_has_given_up_on_it(self):
        (backend,), _ = database.rows("SELECT pid FROM pg_stat_activity WHERE application_name = 'cantrip'")
        os.kill(backend, signal.SIGSTOP)
        try:
            await self.until(lambda: "did not answer in time" in self.first.log())
            await asyncio.sleep(0.3)
        finally:
            os.kill(backend, signal.SIGCONT)
        await self.check_journals()


def skip_without_postgresql():
    if "no PostgreSQL store" in refusal_to_start("--store", "postgresql:") or not find_programs():
        print("SKIPPED: these tests need the packages postgresql and, before configure, libpq-dev.", file=sys.stderr)
        sys.exit(1 if os.environ.get("CI") else 77)


if __name__ == "__main__":
    skip_without_postgresql()
    if sys.argv[1:]:
        unittest.main()
    # Those in Failing mostly wait for leases to run out, so they run beside the rest, on a database of their own.
    others = [name for name, value in globals().items()
              if isinstance(value, type) and issubclass(value, Shared) and value is not Failing]
    with subprocess.Popen([sys.executable, __file__, "Failing"]) as failing:
        result = unittest.main(defaultTest=others, exit=False).result
    sys.exit(failing.returncode != 0 or not result.wasSuccessful())
