"""Pickles open where there is no C compiler, and in later releases."""

import os
import pickle
import subprocess
import sys

from support import ROOT, TAKE_AWAY

import cantrip


def test_a_native_match_opens_with_no_compiler():
    match = cantrip.load(TAKE_AWAY, engine="native").match(seed=1)
    code = "import pickle, sys; match = pickle.load(sys.stdin.buffer); print(match.pack.engine, match.checksum)"
    environment = {**os.environ, "CC": "false"}
    output = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(match), env=environment)
    assert output.decode().split() == ["vm", str(match.checksum)]


def test_a_released_pickle_plays_on():
    """Seat 1 has bid 3 of its 5 coins, and seat 2 is being asked. The higher bid wins, and both are paid."""
    match = pickle.loads((ROOT / "tests/released/0.2.0/auction.pickle").read_bytes())
    assert match.evaluate("[p1.coins, p2.coins]") == [2, 5]
    assert [move.text for move in match.moves(2)] == [f"answer {bid}" for bid in range(6)]
    match.apply("answer 4", 2)
    assert (match.winners, match.evaluate("[p1.coins, p2.coins]")) == ([2], [2, 1])
    assert cantrip.Replay(match.journal()).run().winners == [2]
