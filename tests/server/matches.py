"""The methods, as a client sees them."""
import asyncio
import json
import random
import unittest

from support import HERE, KEYED, Case


def score(view, seat):
    return view["players"][seat - 1]["fields"]["score"]


class Playing(Case):
    async def test_a_client_that_knows_no_game_finishes_every_turn_based_pack(self):
        _, client = await self.start(checks=False)
        packs = [pack for pack in (await client.call("pack.list"))["packs"] if not pack["ticks"]]
        self.assertLessEqual({"duel", "innovation"}, {pack["pack"] for pack in packs})
        for pack in packs:
            if pack["pack"] != "race":
                seats = await client.create(pack["pack"], seed=3, players=pack["players"]["max"])
                chance, moves = random.Random(1), 0
                while await client.step(seats, chance):
                    moves += 1
                lines = self.replay(await client.journal(seats[0]))
                self.assertEqual(len(lines), 1 + moves)

    async def test_a_command_number_makes_a_move_safe_to_repeat(self):
        _, client = await self.start()
        blue, red = await client.create("race")
        for _ in range(2):
            result = await client.call("match.act", **blue, command=1, move="add 2")
            self.assertEqual((result["outcome"], score(result["view"], 1), result["view"]["command"]),
                             ("ok", 2, 2))
        await self.refused("conflict", "another move", client.call("match.act", **blue, command=1, move="add 3"))
        for number in (0, 3):
            await self.refused("conflict", "next command is 2",
                               client.call("match.act", **blue, command=number, move="rest"))
        await self.refused("refused", "not on offer", client.call("match.act", **blue, command=2, move="add 9"))
        result = await client.call("match.act", **blue, command=2, move="cheat")
        self.assertEqual((result["outcome"], result["rule"], result["source"], result["reason"]),
                         ("cancelled", "game.honesty", "game",
                          {"id": "game.honesty", "text": "No cheating.", "arguments": {}}))
        await client.play(blue, "rest")
        self.assertEqual((await client.call("match.act", **blue, command=2, move="cheat"))["outcome"], "cancelled")
        view = await client.call("match.view", **red)
        self.assertEqual((view["command"], score(view, 1)), (1, 2))

    async def test_a_fault_uses_no_number_and_disturbs_no_other_match(self):
        server, client = await self.start()
        (blue, _), (other, _) = await client.create("race"), await client.create("race")
        for move in ("crash", "loop"):
            await self.refused("fault", "^the rules faulted.*the server's log",
                               client.call("match.act", **blue, command=1, move=move))
            self.assertEqual((await client.play(other, "add 1"))["outcome"], "ok")
        self.assertEqual(score((await client.call("match.act", **blue, command=1, move="add 3"))["view"], 1), 3)
        self.assertRegex(server.log(), f"fault match={blue['match']}: .*(zero.*race.rules|race.rules.*zero)")
        self.assertEqual(server.metric("faults_total"), 2)

    async def test_a_match_that_keeps_the_loop_busy_waits_its_turn(self):
        """One batch asks for 200 endless chains of rules. Another match is served long before they are done."""
        server, client = await self.start()
        text = ("pack hog { players 1 }\nevent spin()\n"
                "action go(agent: player from players, n: int from 1..2) { do emit spin() }\n"
                "on spin { for i in 1..5000 { if i < 0 { finish(players[0]) } }; emit spin() }")
        await client.call("pack.load", pack="hog", files=[{"name": "hog.rules", "text": text}])
        (hog,), (other, _) = await client.create("hog"), await client.create("race")
        call = {"jsonrpc": "2.0", "method": "match.act", "params": {**hog, "command": 1, "move": "go 1"}}
        await (await self.connect(server)).socket.send(json.dumps([call] * 200))
        await self.until(lambda: server.metric("faults_total"))
        await client.play(other, "add 1")
        self.assertLess(server.metric("faults_total"), 100)
        server.kill()  # A clean stop would wait for all the rest.

    async def test_the_journal_comes_once_the_match_is_over(self):
        _, client = await self.start()
        blue, red = await client.create("race", seed="18446744073709551615", options={"goal": 4},
                                        share_journal=True)
        await client.play(blue, "add 3")
        await self.refused("refused", "once that is over", client.call("match.journal", **blue))
        view = (await client.call("match.resign", **blue))["view"]
        self.assertEqual((view["over"], view["winners"]), (True, [2]))
        await self.refused("refused", "is over", client.play(red, "add 1"))
        journal = (await client.call("match.journal", **red))["journal"]
        self.assertIn("\nseed 18446744073709551615\noption goal 4\n", journal)
        self.assertEqual(self.replay(journal), ["start", "p1 add 3", "p1 resign"])

    async def test_creating_with_a_key_is_safe_to_retry(self):
        server, client = await self.start()
        first, second = await asyncio.gather(*(client.create("race", key="k") for _ in range(2)))
        self.assertEqual(first, second)
        await self.refused("conflict", "other parameters", client.create("race", key="k", seed=1))
        server.kill()
        server, client = await self.start()
        self.assertEqual(await client.create("race", key="k"), first)
        self.assertEqual((await client.play(first[0], "add 1"))["outcome"], "ok")
        self.assertEqual(server.sql("SELECT count(*) FROM matches"), [(1,)])

    async def test_settings_are_checked(self):
        _, client = await self.start()
        await self.refused("not_found", "did you mean 'duel'", client.create("duell"))
        for pattern, params in [
            ("for 2 players, not 3", {"players": 3}),
            ("players", {"players": 2 ** 32 + 2}),
            ("did you mean 'players'", {"player": 2}),
            ("did you mean 'goal'", {"options": {"gaol": 1}}),
            ("from 1 to", {"options": {"goal": 0}}),
            ("whole number", {"options": {"goal": 1.5}}),
            ("position:1", {"position": "p1 { wealth 3 }"}),
            ("from version 3", {"position": "version 3"}),
            ("'seed'", {"seed": "x"}),
            ("'seed'", {"seed": -1}),
            ("did you mean 'random'", {"bots": ["randon"]}),
            ("3 seats", {"bots": [None] * 3}),
            ("null", {"bots": [1]}),
            ("blocked", {"bots": ["reckless"]}),
            ("'clock'", {"clock": "sun"}),
            ("at least", {"time_limit": 1}),
        ]:
            await self.refused("params", pattern, client.create("race", **params))
        await self.refused("limit", "2000 playouts", client.create("race", bots=["mcts:2001"]))
        blue, _ = await client.create("race", position="p1 { score 7 }", seed=None)
        self.assertEqual(score(await client.call("match.view", **blue), 1), 7)
        blue, _ = await client.create("race", position="version 1; p1 { points 6 }")
        self.assertEqual(score(await client.call("match.view", **blue), 1), 6)
        self.assertEqual(len(await client.create("innovation", bots=[None] * 3)), 3)

    async def test_host_events(self):
        server, client = await self.start()
        blue, _ = await client.create("race")
        match = blue["match"]
        await client.call("match.send", match=match, event="bonus p1 2", key="a")
        await client.call("match.send", match=match, event="bonus p1 1")
        server.kill()
        _, client = await self.start()
        await client.call("match.send", match=match, event="bonus p1 2", key="a")
        await self.refused("conflict", "another event",
                           client.call("match.send", match=match, event="bonus p1 3", key="a"))
        await self.refused("refused", "no event open", client.call("match.send", match=match, event="spin"))
        self.assertEqual(score(await client.call("match.view", **blue), 1), 3)

    async def test_reissue_and_delete(self):
        server, client = await self.start()
        blue, red = await client.create("race")
        for seat in (blue, red):
            await client.call("match.subscribe", **seat)
        fresh = {**blue, **await client.call("match.reissue", match=blue["match"], seat=1)}
        self.assertEqual((await client.notice("match.dropped"))["viewer"], 1)
        await self.refused("params", "from 1 to 2", client.call("match.reissue", match=blue["match"], seat=3))
        server.kill()
        server, client = await self.start()
        await self.refused("forbidden", "token", client.call("match.view", **blue))
        await client.play(fresh, "add 1")
        await client.call("match.subscribe", **red)
        await asyncio.gather(client.call("match.delete", match=red["match"]),
                             self.refused("not_found", "no such", client.call("match.view", **red)))
        self.assertIn("deleted", (await client.notice("match.dropped"))["error"]["message"])
        for table in ("matches", "heads", "entries"):
            self.assertEqual(server.sql(f"SELECT count(*) FROM {table}"), [(0,)])

    async def test_the_feed_of_results_resumes(self):
        server, client = await self.start(env=KEYED)

        async def finish():
            blue, _ = await client.create("race")
            await client.call("match.resign", **blue)
            return blue["match"]
        first = await finish()
        page = await client.call("results.read", follow=True)
        self.assertEqual([(result["match"], result["winners"]) for result in page["results"]], [(first, [2])])
        second = await finish()
        self.assertEqual([result["match"] for result in (await client.notice("results.update"))["results"]], [second])
        await client.call("match.delete", match=second)
        server.kill()
        _, client = await self.start(env=KEYED)
        third = await finish()
        rest = await client.call("results.read", after=page["cursor"])
        self.assertEqual([result["match"] for result in rest["results"]], [second, third])
        self.assertEqual(await client.call("results.read", after=rest["cursor"]),
                         {"results": [], "cursor": rest["cursor"]})

    async def test_a_match_keeps_its_rules_when_the_pack_changes(self):
        server, client = await self.start(env=KEYED)
        text = (HERE / "packs/race.rules").read_text()
        old = [(await client.create("race"))[0] for _ in range(2)]
        files = [{"name": "race.rules", "text": text.replace("score += amount", "score += 2 * amount")}]
        loaded = await client.call("pack.load", pack="race", files=files)
        await self.refused("params", "bad.rules:1:",
                           client.call("pack.load", pack="race", files=[{"name": "bad.rules", "text": "?"}]))
        self.assertEqual((await client.call("pack.describe", pack="race"))["version"], loaded["version"])
        new, _ = await client.create("race")
        server.kill()
        server, client = await self.start()
        self.assertEqual(score((await client.play(old[0], "add 1"))["view"], 1), 1)
        self.assertEqual(score((await client.play(new, "add 1"))["view"], 1), 2)
        self.assertEqual((await client.call("match.describe", match=new["match"]))["version"], loaded["version"])
        self.assertEqual(server.sql("SELECT count(*) FROM rules"), [(2,)])

    async def test_a_hangup_reads_the_packs_again(self):
        path = self.folder / "own.rules"
        path.write_text("pack own { players 1 }\n")
        server, client = await self.start("--pack", path, "--pack", "hard=duel+forced")
        self.assertNotEqual(*[(await client.call("pack.describe", pack=name))["version"] for name in ("duel", "hard")])
        for text, sign in (("pack own { players 2 }\n", "offering pack=own"), ("?", "error")):
            before = server.log().count(sign)
            path.write_text(text)
            server.process.send_signal(1)
            await self.until(lambda: server.log().count(sign) > before)
            self.assertEqual(len(await client.create("own")), 2)


class Subscribing(Case):
    async def test_a_subscription_resumes_with_its_pending_choice(self):
        server, client = await self.start()
        blue, red = await client.create("race")
        events = (await client.call("match.subscribe", **blue, after=0))["events"]
        for seat, move in ((red, "add 1"), (red, "rest"), (blue, "wager"), (blue, "answer yes")):
            await client.play(seat, move)
        updates = await client.quiet()
        events += [event for update in updates for event in update["events"]]
        self.assertEqual([event["seq"] for event in events], list(range(1, updates[-1]["view"]["seq"] + 1)))
        server.kill()
        _, client = await self.start()
        resumed = await client.call("match.subscribe", **blue, after=3)
        self.assertEqual(resumed, {"events": events[3:], "view": updates[-1]["view"]})
        self.assertEqual(resumed["view"]["choices"][0]["prompt"]["text"], "Quite sure?")
        await client.play(blue, "answer yes")
        self.assertEqual((await client.notice())["events"][0]["seq"], len(events) + 1)
        await self.refused("params", "past", client.call("match.subscribe", **blue, after=1000))
        await client.call("match.unsubscribe", **blue)
        await client.play(blue, "add 1")
        self.assertEqual(await client.quiet(), [])

    async def test_many_resume_at_once(self):
        _, client = await self.start(checks=False)
        seats = [(await client.create("race"))[0] for _ in range(30)]
        await asyncio.gather(*(client.play(seat, f"add {i % 3 + 1}") for i, seat in enumerate(seats)))
        resumed = await asyncio.gather(*(client.call("match.subscribe", **seat, after=2) for seat in seats))
        self.assertEqual([[event["fields"]["new"] for event in each["events"] if event["type"] == "changed"]
                          for each in resumed], [[1], [2], [3]] * 10)

    async def test_nobody_can_count_another_seats_answers(self):
        _, client = await self.start()
        blue, red = await client.create("race")
        await client.play(blue, "wager")
        await client.call("match.subscribe", **red, events=False)
        await client.call("match.subscribe", match=red["match"], view=False)
        await client.play(blue, "answer yes")
        self.assertEqual(await client.quiet(), [])
        await client.play(blue, "answer yes")
        self.assertEqual([sorted(update) for update in await client.quiet()],
                         [["match", "view", "viewer"], ["events", "match", "viewer"]])

    async def test_options_and_seeds_stay_private(self):
        server, client = await self.start()
        blue, red = await client.create("race", options={"blue_code": 987654321}, seed=123456789)
        self.assertEqual((await client.call("match.view", **blue))["game"]["fields"]["blue_code"], 987654321)
        other = await self.connect(server)
        for viewer in (red, {"match": red["match"]}):
            await other.call("match.subscribe", **viewer, after=0)
        await other.call("match.describe", match=red["match"])
        await other.play(red, "add 1")
        self.assertNotRegex("".join(other.received), "987654321|123456789")


class Bots(Case):
    async def test_bots_fill_seats(self):
        _, client = await self.start()
        human, bot = await client.create("duel", bots=[None, "mcts:5"], seed=1)
        self.assertIsNone(bot["token"])
        view = (await client.call("match.subscribe", **human, events=False))["view"]
        client.checks = False
        while not view["over"]:
            if view["legal"]:
                await client.call("match.act", **human, command=view["command"], move=view["legal"][0])
            view = (await client.notice())["view"]
        self.assertIn("p2 end_turn", self.replay(await client.journal(human)))

    async def test_bots_finish_a_match_across_a_restart_and_survive_faults(self):
        """An endless loop spends a whole budget and throttles the match, so the bots may try that move only early."""
        server, client = await self.start()
        text = (HERE / "packs/race.rules").read_text()
        text += 'rule weary { trigger on_loop_attempt; if players[0].score + players[1].score > 20; veto "Enough." }'
        await client.call("pack.load", pack="own", files=[{"name": "own.rules", "text": text}])
        match = (await client.create("own", bots=["random", "eager"], options={"goal": 300}, seed=1))[0]["match"]
        server.kill()
        _, client = await self.start()
        page = await client.call("results.read", follow=True, host_key=self.match_keys[match])
        result, = page["results"] or (await client.notice("results.update"))["results"]
        self.assertEqual((result["match"], len(result["winners"])), (match, 1))
        journal = await client.journal({"match": match})
        for move in ("loop", "crash"):
            self.assertRegex(journal, f"\np[12] {move} ; fault")

    async def test_a_time_limit_plays_the_default_move(self):
        server, client = await self.start()
        blue, red = await client.create("race", time_limit=50)
        self.assertLessEqual((await client.call("match.subscribe", **blue))["view"]["time_left"], 50)
        while (view := (await client.notice())["view"])["command"] < 3:
            pass
        self.assertEqual((score(view, 1), view["players"][0]["fields"]["secret"]), (0, view["command"] - 1))
        await self.refused("conflict", "another move", client.call("match.act", **blue, command=1, move="add 1"))
        server.kill()
        server, client = await self.start()
        await self.until(lambda: server.metric("commands_total") >= 2)


class RealTime(Case):
    async def test_no_restart_takes_back_a_tick_and_downtime_adds_none(self):
        server, client = await self.start()
        seat, = await client.create("pulse")
        await self.refused("refused", "server's clock", client.call("match.send", match=seat["match"], event="tick"))
        await client.call("match.subscribe", **seat)
        while (await client.notice())["view"]["clock"] < 25:
            pass
        server.kill()
        await client.reader
        seen = json.loads(client.received[-1])["params"]["view"]["clock"]
        stored = sum(int(lines.split()[2]) for lines, in server.sql("SELECT lines FROM entries WHERE number > 1"))
        self.assertGreaterEqual(stored, seen)
        await asyncio.sleep(0.5)
        started = asyncio.get_running_loop().time()
        server, client = await self.start()
        await self.until(lambda: server.metric("ticks_total") >= 5)
        view = await client.call("match.view", **seat)
        self.assertLessEqual(view["clock"] - stored, 100 * (asyncio.get_running_loop().time() - started) + 1)
        self.assertGreaterEqual(view["clock"], stored + 5)
        self.assertEqual(view["players"][0]["fields"]["heat"], view["clock"] // 10)

    async def test_the_clock_stands_during_a_choice(self):
        _, client = await self.start()
        seat, = await client.create("pulse", options={"span": 100})
        clock = (await client.play(seat, "ponder"))["view"]["clock"]
        await asyncio.sleep(0.1)
        self.assertEqual((await client.play(seat, "answer yes"))["view"]["clock"], clock)
        await client.call("results.read", follow=True)
        await client.notice("results.update")
        lines = self.replay(await client.journal(seat))
        self.assertEqual(sum(int(line.split()[2]) for line in lines if "tick" in line), 100)

    async def test_the_host_can_keep_the_clock(self):
        _, client = await self.start()
        seat, = await client.create("pulse", clock="host")
        for _ in range(2):
            self.assertEqual((await client.call("match.send", match=seat["match"], event="tick 30", key="t"))["clock"],
                             30)
        await self.refused("refused", "at most", client.call("match.send", match=seat["match"], event="tick 1001"))
        await asyncio.sleep(0.05)
        self.assertEqual((await client.call("match.view", **seat))["clock"], 30)

    async def test_ticks_that_were_stored_apart_are_one_line_of_the_journal(self):
        _, client = await self.start()
        seat, = await client.create("pulse", clock="host")
        for ticks in (1, 1, 7, 12):
            await client.call("match.send", match=seat["match"], event=f"tick {ticks}")
        await client.play(seat, "ponder")
        await client.play(seat, "answer yes")
        for ticks in (2, 1):
            await client.call("match.send", match=seat["match"], event=f"tick {ticks}")
        await client.call("match.resign", **seat)
        self.assertEqual(self.replay(await client.journal(seat)),
                         ["start", "host tick 21", "p1 ponder", "p1 answer yes", "host tick 3", "p1 resign"])

    async def test_a_policy_plays_the_arena_against_a_move_with_a_point(self):
        _, client = await self.start()
        policy = (await client.call("pack.describe", pack="arena"))["description"]["policies"][0]
        blue, _ = await client.create("arena", bots=[None, policy], clock="host", seed=1)
        await client.call("match.send", match=blue["match"], event="tick 200")
        move = (await client.call("match.view", **blue))["legal"][0]
        self.assertIn("area", move)
        client.checks = False
        self.assertEqual((await client.play(blue, move))["outcome"], "ok")
        for _ in range(40):
            await client.call("match.send", match=blue["match"], event="tick 20")
        await client.call("match.resign", **blue)
        lines = self.replay(await client.journal(blue))
        self.assertTrue([line for line in lines if line.startswith("p2 deploy")], lines)


if __name__ == "__main__":
    unittest.main()
