"""The explorer, with properties in Python."""

import signal
import subprocess
import sys

import pytest
from support import TAKE_AWAY

import cantrip


def never_four(match):
    assert match.view(1).game["stones"] != 4, "four stones are left"


def test_properties_that_hold(take_away):
    seen = set()
    stones = take_away.expression("game.stones")
    properties = [lambda match: seen.add(match.view(1).evaluate(stones)), lambda match: match.moves() or match.over]
    report = cantrip.explore(take_away, properties, games=100)
    assert (report.games, report.failures) == (100, [])
    assert seen == set(range(11))


def test_a_failure_has_the_smallest_game_and_what_the_property_raised(take_away):
    with pytest.raises(cantrip.PropertyError, match="never_four raised AssertionError: four stones") as caught:
        cantrip.explore(take_away, [never_four], seed=2**64 - 1)
    assert isinstance(caught.value.__cause__, AssertionError)
    assert f"seed={2**64 - 1}." in str(caught.value)
    (failure,) = caught.value.report.failures
    assert failure.property == "never_four"
    assert len(failure.commands) <= 2
    assert cantrip.Replay(failure.journal).run().evaluate("game.stones") == 4


@pytest.mark.parametrize(
    "test",
    [lambda match: False, lambda match: 0, lambda match: 1 / 0, lambda match: pytest.fail("no")],
)
def test_each_way_to_fail(take_away, test):
    report = cantrip.explore(take_away, {"mine": test}, games=1, check=False)
    assert [failure.property for failure in report.failures] == ["mine"]


def test_the_built_in_properties_and_skipping(bazaar, take_away):
    with pytest.raises(cantrip.PropertyError, match="zero"):
        cantrip.explore(bazaar, games=5, seed=1, options={"purse": 4})
    assert not cantrip.explore(take_away, [never_four], games=5, skip=["never_four", "leak"]).failures
    with pytest.raises(cantrip.InvalidError, match="'leek'"):
        cantrip.explore(take_away, skip=["leek"])
    with pytest.raises(cantrip.MisuseError, match="'fault'"):
        cantrip.explore(take_away, {"fault": never_four})


def test_a_property_can_keep_and_play_a_clone_but_not_its_match(take_away):
    kept = []

    def meddles(match):
        kept.append((match, match.view(1), match.clone()))
        with pytest.raises(cantrip.MisuseError):
            match.apply("p1 take 1")
        match.close()

    cantrip.explore(take_away, [meddles], games=2)
    match, view, clone = kept[0]
    for use in match.moves, view.update, lambda: view.root:
        with pytest.raises(cantrip.ClosedError):
            use()
    assert clone.apply("p1 take 1")


def test_the_cause_is_what_was_raised_in_the_explorer(take_away):
    with pytest.raises(cantrip.PropertyError) as caught:
        cantrip.explore(take_away, [lambda match: match.apply("p1 take 1")], games=10**9)
    assert isinstance(caught.value.__cause__, cantrip.MisuseError)


def test_an_interruption_ends_the_run(take_away):
    calls = []

    def interrupts(match):
        calls.append(match)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cantrip.explore(take_away, [interrupts], games=10**9)
    assert len(calls) == 1


def test_a_signal_is_not_lost_between_two_properties(take_away):
    def ring(number, frame):
        raise TimeoutError

    before = signal.signal(signal.SIGALRM, ring)
    try:
        for delay in 0.05, 0.06, 0.07:
            signal.setitimer(signal.ITIMER_REAL, delay)
            with pytest.raises(TimeoutError):
                cantrip.explore(take_away, [bool], games=10**6)
            assert signal.getsignal(signal.SIGALRM) is ring
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_pytest_shows_the_smallest_game_and_the_assertion(tmp_path):
    (tmp_path / "test_game.py").write_text(f"""
import cantrip

def never_eight(match):
    stones = match.evaluate("game.stones")
    assert stones != 8

def test_game():
    cantrip.explore(cantrip.load({str(TAKE_AWAY)!r}), [never_eight], seed=1)
""")
    result = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "1 failed" in result.stdout
    assert "assert 8 != 8" in result.stdout
    assert "take 2" in result.stdout or "stones 8" in result.stdout
