"""Journals, to and from the cantrip program."""

import re

import pytest
from support import ROOT, SHIPPED, play, run_program

import cantrip


def commands_of(journal):
    return re.findall(r"^(?!\|)(.*) ; \w+ [0-9a-f]{16}$", journal, re.MULTILINE)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_programs_journal_is_replayed_and_played_again(name, tmp_path):
    run_program("simulate", name, "--games=1", "--seed=1", "--bots=reckless", "--record", tmp_path)
    (path,) = tmp_path.iterdir()
    journal = path.read_text()
    replay = cantrip.Replay(path)
    assert [each.command for each in replay] == commands_of(journal)
    assert replay.match.over
    assert replay.match.journal() == journal

    match = cantrip.load(name).match(seed=int(re.search(r"^seed (\d+)$", journal, re.MULTILINE)[1]))
    for command in commands_of(journal)[1:]:
        if command.startswith("tick"):
            match.advance(int(command.split()[1]))
        else:
            match.apply(command)
    assert match.journal() == journal


@pytest.mark.parametrize("name", SHIPPED)
def test_the_program_replays_our_journal(name, tmp_path):
    match = play(cantrip.load(name).match(), 200)
    (tmp_path / "game.journal").write_text(match.journal())
    verdict = run_program("replay", tmp_path / "game.journal").splitlines()[-1]
    assert verdict.startswith("Verified"), verdict


@pytest.mark.parametrize("name", SHIPPED)
def test_the_first_releases_journals_open(name):
    path = ROOT / f"tests/released/0.1.0/journals/{name}.journal"
    assert len(list(cantrip.Replay(path))) == len(commands_of(path.read_text()))


def test_a_replay_gives_each_outcome_and_can_be_played_on(bazaar):
    match = bazaar.match()
    match.apply("p1 spend 6")
    match.apply("p1 spend 1")
    replay = cantrip.Replay(match.journal(), history=1)
    assert next(replay) == ("start", cantrip.Status.OK)
    moves = replay.match.moves()
    assert next(replay) == ("p1 spend 6", cantrip.Status.CANCELLED)
    with pytest.raises(cantrip.StaleError):
        moves[0]
    resumed = replay.run()
    replay.close()
    resumed.undo()
    assert cantrip.Replay(resumed.journal()).run().evaluate("p1.coins") == 5


def test_a_journal_that_is_wrong(take_away):
    match = take_away.match()
    match.apply("p1 take 1")
    with pytest.raises(cantrip.FailedError, match=r"journal:\d+"):
        cantrip.Replay(match.journal().replace("p1 take 1 ;", "p1 take 2 ;")).run()
    with pytest.warns(UserWarning, match="cut"):
        assert cantrip.Replay(match.journal()[:-5]).run().evaluate("game.stones") == 10
    with pytest.raises(cantrip.InvalidError):
        cantrip.Replay(b"\0")
    with pytest.raises(cantrip.InvalidError, match="Path"):
        cantrip.Replay("game.journal")


def test_a_journal_that_names_its_rules_by_hash(duel, tmp_path):
    run_program("simulate", "duel", "--games=1", "--hash-rules", "--record", tmp_path)
    (path,) = tmp_path.iterdir()
    assert cantrip.Replay(path, duel).run().over
    with pytest.raises(cantrip.InvalidError):
        cantrip.Replay(path)


def test_migration():
    old = cantrip.load({"a.rules": "pack climb { players 1 }\nextend player { field hp: int = 31 }"})
    new = "pack climb { version 2; players 1 }\nextend player { field life: int }\n"
    journal = old.match().journal()
    patched = cantrip.load({"a.rules": new + "migration to 2 { rename field player.hp to life }"})
    assert cantrip.Replay(journal).migrate(patched).evaluate("p1.life") == 31
    with pytest.raises(cantrip.InvalidError, match="hp"):
        cantrip.Replay(journal).migrate(cantrip.load({"a.rules": new}))
