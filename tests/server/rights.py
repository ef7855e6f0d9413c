"""Who may act as a host, and what is kept from everyone else: journals, source and hidden values."""
import json
import shutil
import unittest

from support import ERRORS, HERE, KEY, KEYED, METHODS, Case

VAULT = """// The combination is in the comment.
pack vault { players 2 }
option open: int = 11110001
option shut: int = 22220001 seen by nobody
option half: int = 22220002 seen if viewer == players[0]
kind box {
  const size: int
  const prize: int seen by nobody
  field code: int
  field note: int seen by owner
}
mechanic shines(glow: int) on box seen by all {}
mechanic trapped(harm: int) on box {}
mechanic blasts(reach: int, force: int) on box @area("reach") {}
box chest {
  size 11110002; prize 22220003; code 22220004; note 22220005
  with shines(11110003), trapped(22220006), blasts(11110004, 22220007)
}
action peek(agent: player from players) { do { if 22220008 / (game.shut - game.shut) > 0 { finish(agent) } } }
rule quiet { trigger on_peek; do finish(event.agent) }
"""
OPEN_VALUES = [str(11110000 + number) for number in range(1, 5)]
HIDDEN_VALUES = [str(22220000 + number) for number in range(1, 8)]
HOSTS_METHODS = [("match.send", {"event": "bonus p1 1"}), ("match.undo", {}), ("match.pause", {"paused": True}),
                 ("match.reissue", {"seat": 1}), ("match.journal", {}), ("match.delete", {})]


def files(text):
    return [{"name": "own.rules", "text": text}]


def post(server, method, **params):
    return json.loads(server.http("POST", "/rpc", json.dumps(
        {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))[1])


class Rights(Case):
    async def strangers(self, *flags, **options):
        """A server, and two connections that give no key unless the test does."""
        server = self.serve(*flags, **options)
        return server, *[await self.connect(server, is_host=False) for _ in range(2)]


class Journals(Rights):
    async def test_a_seat_that_resigns_does_not_get_the_journal(self):
        for options, key in ({}, None), ({"env": KEYED}, KEY):
            _, host, player = await self.strangers("--store", ":memory:", **options)
            blue, _ = await host.create("race", host_key=key)
            await player.call("match.resign", **blue)
            for client in (player, host):
                await self.refused("forbidden", "share_journal", client.call("match.journal", **blue))
            await self.refused("forbidden", "host key", player.call("match.journal", match=blue["match"]))
            await self.refused("forbidden", "host key",
                               player.call("match.journal", match=blue["match"], host_key=blue["token"]))
            self.assertFalse((await player.call("match.describe", match=blue["match"]))["share_journal"])
            self.assertIn("\nseed ", (await host.call("match.journal", match=blue["match"], host_key=key))["journal"])

    async def test_a_shared_journal_is_for_the_seats_alone_and_stays_shared(self):
        server, host, _ = await self.strangers()
        blue, red = await host.create("race", share_journal=True)
        await host.call("match.resign", **blue)
        await server.stop()
        _, player, _ = await self.strangers()
        await self.refused("forbidden", "host key", player.call("match.journal", match=red["match"]))
        self.assertEqual(self.replay((await player.call("match.journal", **red))["journal"]), ["start", "p1 resign"])


class Creators(Rights):
    async def test_every_method_that_takes_a_host_key_is_tried_here(self):
        taking = {name for name, method in METHODS.items() if "contentDescriptors/host_key" in str(method["params"])}
        self.assertEqual(taking - {name for name, _ in HOSTS_METHODS},
                         {"match.create", "match.describe", "pack.describe", "pack.load", "pack.unload",
                          "match.list", "match.view", "results.read"})

    async def test_only_its_creator_is_the_host_of_a_match(self):
        _, host, spectator = await self.strangers()
        blue, _ = await host.create("race")
        own = await spectator.call("match.create", pack="race")
        for method, params in HOSTS_METHODS:
            for key in (None, own["host_key"], blue["token"], blue["match"]):
                await self.refused("forbidden", "match's host key",
                                   spectator.call(method, match=blue["match"], host_key=key, **params))
        self.assertEqual((await spectator.call("match.view", **blue))["players"][0]["fields"]["score"], 0)
        await host.call("match.reissue", match=blue["match"], seat=1)

    async def test_a_matchs_key_outlasts_its_connection_and_is_not_stored(self):
        server, *_ = await self.strangers()
        created = post(server, "match.create", pack="race", key="k")["result"]
        match = {"match": created["match"]}
        self.assertEqual(post(server, "match.delete", **match)["error"]["code"], ERRORS["forbidden"])
        await server.stop()
        self.assertNotIn(created["host_key"].encode(), b"".join(path.read_bytes() for path in self.folder.iterdir()))
        _, keyholder, retrier = await self.strangers()
        self.assertEqual(await retrier.call("match.create", pack="race", key="k"), created)
        await retrier.call("match.send", **match, event="bonus p1 10")
        for method, params in HOSTS_METHODS[3:]:
            await keyholder.call(method, **match, host_key=created["host_key"], **params)

    async def test_a_servers_key_is_the_only_one(self):
        server, client, _ = await self.strangers()
        old = await client.call("match.create", pack="race")
        await server.stop()
        _, client, _ = await self.strangers(env=KEYED)
        new = await client.call("match.create", pack="race", host_key=KEY)
        self.assertNotIn("host_key", new)
        for created in (old, new):
            await self.refused("forbidden", "server's host key",
                               client.call("match.delete", match=created["match"], host_key=old["host_key"]))
            await client.call("match.delete", match=created["match"], host_key=KEY)

    async def test_a_match_from_the_first_release_is_the_operators(self):
        release = HERE.parent / "released/0.1.0"
        shutil.copyfile(release / "store.db", self.folder / "cantrip.db")
        stored = json.loads((release / "stores.json").read_text())
        finished, asking = stored["sqlite"]["finished"], stored["sqlite"]["asking"]
        server, client, _ = await self.strangers()
        for method, params in [*HOSTS_METHODS, ("match.journal", {"token": finished["tokens"][0]})]:
            await self.refused("forbidden", "host", client.call(method, match=finished["match"], **params))
        self.assertEqual(await client.call("match.create", **stored["create"]), asking)
        await client.call("match.reissue", match=asking["match"], seat=1)
        await server.stop()
        _, client, _ = await self.strangers(env=KEYED)
        for method, params in HOSTS_METHODS[3:]:
            await client.call(method, match=finished["match"], host_key=KEY, **params)

    async def test_each_host_reads_only_its_own_results(self):
        """More than a page of another's results comes first."""
        server, busy, host = await self.strangers("--store", ":memory:")
        await host.call("results.read", follow=True)
        await busy.call("pack.load", pack="own", files=files("pack own { players 1 }\non setup { finish(players[0]) }"))
        for _ in range(501):
            await busy.create("own")
        created = await host.call("match.create", pack="own")
        for page in (await host.notice("results.update"), await host.call("results.read"),
                     post(server, "results.read", host_key=created["host_key"])["result"]):
            self.assertEqual(([result["match"] for result in page["results"]], page["cursor"]),
                             ([created["match"]], 502))
        self.assertEqual(post(server, "results.read")["result"], {"results": [], "cursor": 502})

    async def test_nobody_replaces_anothers_pack(self):
        server, author, other = await self.strangers()
        one, two, three = (files(f"pack own {{ players {count} }}") for count in (1, 2, 3))
        await self.refused("forbidden", "another's", author.call("pack.load", pack="duel", files=one))
        key = (await author.call("pack.load", pack="own", files=one))["host_key"]
        self.assertNotIn("host_key", await other.call("pack.load", pack="own", files=one))
        await self.refused("forbidden", "another's", other.call("pack.load", pack="own", files=two))
        await author.call("pack.load", pack="own", files=two)
        await other.call("pack.load", pack="own", files=three, host_key=key)
        await self.refused("forbidden", "another's", other.call("pack.load", pack="own", files=one))
        self.assertEqual(len(await other.create("own")), 3)
        for count, each in enumerate((one, two), 1):
            loaded = post(server, "pack.load", pack="chosen", files=each, host_key=KEY)["result"]
            self.assertEqual(loaded["players"]["min"], count)


class Secrets(Rights):
    async def test_source_and_hidden_values_are_for_the_host(self):
        server, host, player = await self.strangers(env=KEYED)
        await host.call("pack.load", pack="vault", files=files(VAULT), host_key=KEY)
        _, red = await host.create("vault", host_key=KEY)
        describing = [("pack.describe", {"pack": "vault"}), ("match.describe", {"match": red["match"]})]
        for method, params in describing:
            whole = json.dumps(await host.call(method, **params, host_key=KEY))
            public = json.dumps(await player.call(method, **params))
            self.assertEqual([value for value in OPEN_VALUES + HIDDEN_VALUES if value not in whole], [])
            self.assertEqual([value for value in OPEN_VALUES if value not in public], [])
            await self.refused("forbidden", "host key", player.call(method, **params, host_key=KEY[:-1]))
        await player.call("match.describe", **red, host_key=KEY)
        await player.call("match.subscribe", **red, after=0)
        await self.refused("fault", "log", player.play(red, "peek"))
        await self.refused("forbidden", "host key", player.call("page.rules", pack="vault"))
        self.assertNotRegex("".join(player.received), r"2222000|combination|own\.rules")
        self.assertIn("combination", str(post(server, "page.rules", pack="vault", host_key=KEY)))

    async def test_the_store_is_its_owners_alone_whatever_the_umask(self):
        (self.folder / "empty.db").touch(0o644)
        for name in ("new.db", "empty.db"):
            _, client, _ = await self.strangers("--store", name, umask=0)
            await client.create("race")
            modes = {path.name: path.stat().st_mode & 0o777 for path in self.folder.glob(name + "*")}
            self.assertEqual(modes, {name + suffix: 0o600 for suffix in ("", "-lock", "-shm", "-wal")})


if __name__ == "__main__":
    unittest.main()
