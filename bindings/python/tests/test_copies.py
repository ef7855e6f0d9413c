"""Clones, copies, snapshots and pickles."""

import concurrent.futures
import copy
import multiprocessing
import pickle
import shutil

import pytest
from support import BAZAAR, ROOT, SHIPPED, play, texts

import cantrip

COPIERS = {
    "copy": copy.copy,
    "deepcopy": lambda match: copy.deepcopy([match])[0],
    "pickle": lambda match: pickle.loads(pickle.dumps(match)),
    "restore": lambda match: match.pack.restore(match.save()),
    "trusted": lambda match: match.pack.restore(match.save(), trusted=True),
}


def in_mid_choice(pack):
    match = pack.match(seed=2)
    while match.phase != cantrip.Phase.ASKING:
        play(match, 1, seed=match.checksum)
    return match


@pytest.mark.parametrize("how", COPIERS)
def test_a_copy_in_mid_choice_goes_on_as_its_original_does(how):
    match = in_mid_choice(cantrip.load("innovation"))
    before = match.checksum
    twin = COPIERS[how](match)
    assert twin.phase == cantrip.Phase.ASKING
    assert texts(twin.moves()) == texts(match.moves())
    play(twin, 30)
    assert match.checksum == before
    assert twin.journal() == play(match, 30).journal()


@pytest.mark.parametrize("how", ["copy", "deepcopy", "pickle"])
def test_a_match_without_a_journal_is_copied_too(bazaar, how):
    match = bazaar.match(journal=False, history=5)
    match.apply("p1 display")
    twin = COPIERS[how](match)
    assert twin.checksum == match.checksum
    twin.moves().choose(0)
    assert twin.can_undo()
    for use in twin.journal, twin.save, bazaar.match().clone().journal:
        with pytest.raises(cantrip.MisuseError, match="journal"):
            use()


def test_a_match_that_has_not_started_is_not_copied(bazaar):
    for copier in *COPIERS.values(), cantrip.Match.clone:
        with pytest.raises(cantrip.MisuseError, match="start"):
            copier(bazaar.match(start=False))


def play_on(match):
    return play(match, 20), match.pack.engine


def test_matches_go_to_another_process_and_back(tmp_path):
    own = cantrip.load(shutil.copy(BAZAAR, tmp_path)).match()
    (tmp_path / BAZAAR.name).unlink()
    own.apply("p1 display")
    own.apply(own.moves()[0])
    matches = [play(cantrip.load(name).match(seed=1), 10) for name in SHIPPED]
    matches += [in_mid_choice(cantrip.load("innovation", engine="vm")), cantrip.load("duel", ["forced"]).match()]
    matches += [matches[4].clone(), cantrip.Replay(matches[1].journal()).run()]
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for match, (theirs, engine) in zip(matches, list(pool.map(play_on, matches)), strict=True):
            assert (theirs.checksum, engine) == (play(match, 20).checksum, match.pack.engine)
        assert pool.submit(copy.copy, own).result().journal() == own.journal()
        with pytest.raises(cantrip.LoadError) as caught:
            pool.submit(cantrip.load, {"bad.rules": "\n?"}).result()
        assert (caught.value.file, caught.value.line) == ("bad.rules", 2)


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/released/0.1.0/journals/*")), ids=lambda path: path.stem)
def test_a_pickle_keeps_the_standard_modules_of_an_old_journal(path):
    with cantrip.Replay(path).run() as match:
        pickles, checksum = [pickle.dumps(match), pickle.dumps(match.clone())], match.checksum
    assert [pickle.loads(data).checksum for data in pickles] == [checksum] * 2


def test_a_pickle_names_only_the_package(duel):
    match = duel.match()
    data = pickle.dumps([duel, match, match.moves()[0], cantrip.Bot()])
    assert b"cantrip._" not in data
    pack, twin, move, _ = pickle.loads(data)
    assert pack.restore(match.save()).apply(move) == twin.apply(move)


def test_a_damaged_or_foreign_snapshot_is_refused(bazaar, duel):
    saved = duel.match().save()
    for bad in b"", saved[:-1], saved[:99] + bytes([saved[99] ^ 1]) + saved[100:], bazaar.match().save():
        with pytest.raises(cantrip.InvalidError):
            duel.restore(bad)
    assert duel.restore(bytearray(saved)).save() == saved


def test_an_imagined_match_differs_only_in_secrets(bazaar):
    match = bazaar.match(seed=1)
    worlds = [match.imagine(1, seed) for seed in range(5)]
    assert all(world.view(1).root == match.view(1).root for world in worlds)
    assert len({str(world.evaluate("p1.deck")) for world in worlds}) > 1
    assert match.imagine(1, 0).checksum == worlds[0].checksum


def test_a_move_can_be_given_up_after_a_save_or_a_pickle(bazaar):
    match = bazaar.match(history=5)
    before = match.checksum
    match.apply("display", 1)
    for restored in bazaar.restore(match.save(), history=5), pickle.loads(pickle.dumps(match)):
        restored.back_out(1)
        assert restored.checksum == before
