"""Views as changes. Each is applied by the manual's function, and must give what a second subscriber gets whole."""
import copy
import itertools
import json
import os
import random
import re
import resource
import subprocess
import unittest

from support import CANTRIP, ERRORS, PATIENCE, ROOT, Case, Server

MANUAL = (ROOT / "doc/protocol.md").read_text()
EXAMPLE = {}
exec(re.search("```python changes\n(.*?)```", MANUAL, re.S)[1], EXAMPLE)
apply = EXAMPLE["apply"]

FRAIL = """
pack frail { players 1 }
extend game {
  field divisor: int = 1 seen by all
  field share: int = 12 seen by all
}
event divide(divisor: int) from host seen by all
rule take { trigger divide; do game.divisor = event.divisor }
action wait(agent: player from players) { do {} }
modifier sharing { game.share = 12 / game.divisor }
"""
WORDS = ["", "id", "items", "0", "1", "__proto__", 'a"b', "\\", '\\"', '\\\\"]', "},{", "[,]:", "é☃😀", "\n", "x" * 20]


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def exact(value):
    """Python takes true for 1, and this does not."""
    return json.dumps(value, sort_keys=True)


def changes_of(*values):
    """The change to each value from the one before."""
    program = os.path.join(os.path.dirname(CANTRIP), "tests/server/differ")
    lines = "".join(compact(value) + "\n" for value in values)
    printed = subprocess.check_output([program], input=lines.encode(), timeout=PATIENCE)
    return [json.loads(line) for line in printed.splitlines()]


def random_value(dice, depth):
    sort = dice.randrange(4 if depth else 1)
    if sort == 0:
        return dice.choice([None, True, False, 0, 1, -7, 1.5, 2 ** 63 - 1, *WORDS])
    if sort == 1:
        return {key: random_value(dice, depth - 1) for key in dice.sample(WORDS, dice.randrange(6))}
    return [random_value(dice, depth - 1) for _ in range(dice.randrange(7))]


def altered(dice, value):
    """A copy in which a few things have been replaced, added, repeated, removed or moved."""
    if dice.random() < 0.04:
        return random_value(dice, 3)
    if not isinstance(value, (list, dict)):
        return value
    items = list(value.items() if isinstance(value, dict) else enumerate(value))
    items = [(key, altered(dice, item) if dice.random() < 0.5 else item) for key, item in items]
    while dice.random() < 0.4:
        taken = [items.pop(dice.randrange(len(items)))] if items and dice.random() < 0.7 else []
        for item in dice.choice([[], taken, taken * 2, [(dice.choice(WORDS), random_value(dice, 2))]]):
            items.insert(dice.randint(0, len(items)), item)
    return dict(items) if isinstance(value, dict) else [item for _, item in items]


def card(number, **fields):
    return {"id": f"knight@{number}", "name": "Knight", "fields": {"owner": "p1", "hp": 10, **fields}}


class Form(unittest.TestCase):
    def test_random_pairs(self):
        dice = random.Random(1)
        values = []
        for _ in range(500):
            values.append(random_value(dice, 4))
            values += [altered(dice, values[-1]) for _ in range(2)]
            values.append(altered(dice, values[-1]))
        changes = changes_of(*values)
        for old, new, change in zip([None, *values], values, changes):
            before = exact(old)
            self.assertEqual(exact(apply(old, change)), exact(new), (old, change))
            self.assertEqual(exact(old), before)
            self.assertLessEqual(len(compact(change).encode()), len(compact(new).encode()) + 2)
        self.assertEqual(len(changes), len(values))
        self.assertGreater(sum(isinstance(change, dict) and change != {} for change in changes), 300)

    def test_the_example_in_the_manual(self):
        change, old, new = map(json.loads, re.search(r"So `(.*?)` turns `(.*?)` into\s`(.*?)`", MANUAL).groups())
        self.assertEqual(apply(old, change), new)

    def test_a_list_that_shifts_is_not_sent_again(self):
        cards = [card(number) for number in range(10)]
        backs = [{"hidden": True, "fields": {}}] * 30
        moves = [{"area": {"rows": ["0110" * 5] * 30}, "text": f"deploy knight@{number}"} for number in range(4)]
        narrowed = copy.deepcopy(moves[2])
        narrowed["area"]["rows"][7] = "0" * 20
        for old, new, change in [
            (cards, cards, {}),
            (cards, cards[1:], {"items": [[1, 9]]}),
            (cards, [*cards[:4], card(5, hp=3), *cards[6:], card(10)],
             {"items": [[0, 4], [5, 5], [card(10)]], "4": {"fields": {"hp": 3}}}),
            (cards, cards[7:] + cards[:7], {"items": [[7, 3], [0, 7]]}),
            (cards, [*cards[:3], card(11), *cards[4:]], {"3": {"id": "knight@11"}}),
            ([cards[0], *backs], [cards[0], *backs[1:]], {"items": [[0, 30]]}),
            (moves, [moves[1], narrowed, moves[3]], {"items": [[1, 3]], "1": {"area": {"rows": {"7": "0" * 20}}}}),
        ]:
            self.assertEqual(changes_of(old, new)[1], change)

    def test_long_lists_wide_objects_and_deep_nests(self):
        """Work that grew with the square of these sizes would not end in time."""
        numbers = list(range(200_000))
        nests = [json.loads("[0," * 200 + leaf + "]" * 200) for leaf in "12"]
        values = [numbers, numbers[::-1], [0] * 200_000, [1, *[0, 1] * 100_000], *nests]
        values += [{str(key): 0 for key in keys} for keys in (numbers, numbers[:0:-1])]
        for old, new, change in zip([None, *values], values, changes_of(*values)):
            self.assertTrue(apply(old, change) == new)


class Follower:
    """Two subscriptions as one viewer, of which one asks for changes."""

    def __init__(self, case, clients, method):
        self.case, self.clients, self.method = case, clients, method
        self.key = "table" if method == "page.subscribe" else "view"
        self.view = None
        self.views = []
        self.whole_bytes = self.changed_bytes = 0

    async def subscribe(self, **params):
        await self.clients[0].call(self.method, **params)
        return await self.clients[1].call(self.method, **params, changes=True)

    def compare(self, whole, changed):
        self.whole_bytes += len(compact(whole))
        self.changed_bytes += len(compact(changed))
        self.view = apply(self.view, changed.pop("changes"))
        self.views.append(self.view)
        if "time_left" in (self.view or {}):
            # The two were not written in the same instant.
            self.case.assertAlmostEqual(whole[self.key]["time_left"], self.view["time_left"], delta=1000 * PATIENCE)
            whole[self.key]["time_left"] = self.view["time_left"]
        self.case.assertEqual(exact({**changed, self.key: self.view}), exact(whole))

    async def next(self):
        self.compare(*[await client.notice() for client in self.clients])
        return self.view

    async def catch_up(self):
        for whole, changed in itertools.zip_longest(*[await client.quiet() for client in self.clients]):
            self.compare(whole, changed)


class Subscriptions(Case):
    async def follow(self, server, method="match.subscribe", checks=False, **params):
        follower = Follower(self, [await self.connect(server, checks, is_host=False) for _ in range(2)], method)
        await follower.subscribe(**params)
        return follower

    async def test_every_pack(self):
        server = Server(self.folder, *(f"--pack={pack}" for pack in (ROOT / "examples").iterdir() if pack.is_dir()))
        self.servers.append(server)
        client = await self.connect(server, checks=False)
        dice = random.Random(1)
        packs = (await client.call("pack.list"))["packs"]
        self.assertLessEqual({"arena", "duel", "innovation", "tower"}, {pack["pack"] for pack in packs})
        for pack in packs:
            settings = {"clock": "host"} if pack["ticks"] else {}
            seats = await client.create(pack["pack"], seed=1, **settings)
            match = {"match": seats[0]["match"]}
            followers = [await self.follow(server, **viewer) for viewer in (seats[0], match)]
            followers.append(await self.follow(server, "page.subscribe", **seats[-1]))
            for turn in range(40):
                views = [await client.call("match.view", **seat) for seat in seats]
                if views[0]["over"]:
                    break
                movers = [(seat, view) for seat, view in zip(seats, views) if view["legal"]]
                if movers:
                    seat, view = dice.choice(movers)
                    await client.call("match.act", **seat, command=view["command"], move=dice.choice(view["legal"]))
                if pack["ticks"] and (await client.call("match.view", **match))["phase"] == "playing":
                    await client.call("match.send", **match, event=f"tick {1 + turn % 2 * 30}")
            for follower in followers:
                await follower.catch_up()
                self.assertGreater(len(follower.views), 2, pack)
            if pack["pack"] in ("arena", "innovation"):
                self.assertLess(followers[-1].changed_bytes, followers[-1].whole_bytes / 2)

    async def test_subscribers_of_one_seat_come_and_go(self):
        server, client = await self.start()
        blue, red = await client.create("race", options={"goal": 100})
        first = await self.follow(server, checks=True, **blue)
        await client.play(blue, "add 1")
        await first.next()
        second = await self.follow(server, **blue, after=0, events=False)
        page = await self.follow(server, "page.subscribe", **blue, after=0)
        for _ in range(2):
            await client.play(red, "add 2")
            self.assertEqual(await first.next(), await second.next())
        await first.subscribe(**blue, after=1)
        for follower in second.clients:
            await follower.call("match.unsubscribe", **blue)
        for _ in range(2):
            await client.play(blue, "add 3")
            await first.next()
        self.assertEqual([player["fields"]["score"] for player in first.view["players"]], [7, 4])
        last = json.loads(first.clients[1].received[-1])["params"]
        self.assertEqual(last["changes"], {"command": 4, "seq": last["events"][-1]["seq"],
                                           "players": {"0": {"fields": {"score": 7}}}})
        await page.catch_up()
        self.assertEqual(len(page.views), 4)
        await first.subscribe(**blue, view=False)
        await client.play(blue, "add 1")
        self.assertEqual(set(await first.clients[1].notice()), {"match", "viewer", "events"})

    async def test_a_batch_that_subscribes_again(self):
        server, client = await self.start()
        blue, _ = await client.create("race")
        again = "match.subscribe", {"changes": True}
        third, fourth = (("match.act", {"command": command, "move": "add 1"}) for command in (3, 4))
        calls = third, again, fourth, again
        await client.call("match.subscribe", **blue, changes=True)
        for _ in range(2):
            await client.play(blue, "add 1")
        await client.socket.send(json.dumps([{"jsonrpc": "2.0", "method": method, "params": {**blue, **params}}
                                             for method, params in calls]))
        await client.play(blue, "add 1")
        view = None
        for score in range(1, 6):
            view = apply(view, (await client.notice())["changes"])
            self.assertEqual(view["players"][0]["fields"]["score"], score)
        self.assertEqual(view, await client.call("match.view", **blue))

    async def test_undo_and_a_time_limit(self):
        server, client = await self.start()
        blue, red = await client.create("race", undo=True, time_limit=3_600_000)
        followers = [await self.follow(server, method, **red) for method in ("match.subscribe", "page.subscribe")]
        await client.play(red, "add 2")
        await client.play(blue, "wager")
        await client.call("match.undo", **blue, command=2)
        await client.call("match.undo", match=red["match"])
        for follower in followers:
            await follower.catch_up()
            self.assertEqual(["time_left" in view for view in follower.views], [True, False, True, True])
        self.assertEqual([view["players"][1]["fields"]["score"] for view in followers[0].views], [2, 2, 2, 0])

    async def test_a_view_that_faults(self):
        server, client = await self.start()
        await client.call("pack.load", pack="frail", files=[{"name": "frail.rules", "text": FRAIL}])
        seat, = await client.create("frail")
        followers = [await self.follow(server, method, **seat) for method in ("match.subscribe", "page.subscribe")]
        for divisor in 2, 0, 0, 3, 4:
            await client.call("match.send", match=seat["match"], event=f"divide {divisor}")
        for follower in followers:
            await follower.catch_up()
            self.assertEqual([view is None for view in follower.views], [False, True, True, False, False])
        self.assertEqual(followers[0].view["game"]["fields"]["share"], 3)

    @unittest.skipUnless(hasattr(resource, "prlimit"), "the limit on a file's size stands in for a full disk")
    async def test_a_commit_that_fails(self):
        server, client = await self.start()
        blue, red = await client.create("race")
        follower = await self.follow(server, **red)
        await client.play(blue, "add 1")
        await follower.next()
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, resource.RLIM_INFINITY))
        await self.refused("unavailable", "cannot be written", client.play(blue, "add 3"))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        for each in follower.clients:
            self.assertEqual((await each.notice("match.dropped"))["error"]["code"], ERRORS["unavailable"])
        await follower.subscribe(**red, after=follower.view["seq"])
        for score in 1, 2:
            await client.play(red, "add 1")
            self.assertEqual([player["fields"]["score"] for player in (await follower.next())["players"]], [1, score])


unittest.main()
