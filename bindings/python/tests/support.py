"""What the tests share: the project's folders, the cantrip program, and a small game whose every rule is in sight."""

import os
import subprocess
from pathlib import Path

import cantrip

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = os.environ.get("CANTRIP", str(ROOT / "build/cantrip"))
SHIPPED = ["arena", "duel", "innovation", "tower"]
BAZAAR = Path(__file__).with_name("bazaar.rules")
TAKE_AWAY = ROOT / "tests/install/take_away.rules"


def run_program(*words):
    result = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def play(match, commands=100_000, seed=0):
    """Has bots play so many commands, or to the end. In real time, each seat moves and then a second passes."""
    bot = cantrip.Bot("random", seed)
    ticks = match.pack.describe()["ticks"]
    while commands > 0 and not match.over:
        for seat in match.seats:
            if commands > 0 and not match.over and (move := bot.pick(match, seat)):
                match.apply(move)
                commands -= 1
        if ticks and match.phase == cantrip.Phase.PLAYING:
            match.advance(ticks)
            commands -= 1
    return match


def texts(moves):
    return [move.text for move in moves]
