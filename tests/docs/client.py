"""Plays examples/client.c as a person would. usage: client.py PROGRAM SOURCE_TREE"""

import re
import subprocess
import sys
from pathlib import Path

PROGRAM, SOURCE = sys.argv[1], Path(sys.argv[2])


def play(pack, lines):
    """What the client printed at first, and after each line."""
    files = [str(path) for path in sorted((SOURCE / pack).glob("*.rules")) if path.name != "tests.rules"]
    text = subprocess.run([PROGRAM, "1", *files], input="\n".join(lines) + "\n", stdout=subprocess.PIPE,
                          universal_newlines=True, check=True).stdout
    return re.split(r"(?:^|(?<=> ))> ", text, flags=re.MULTILINE)


def table_in(reply):
    """Mechanics have handles that the view gives by itself."""
    return re.sub(r"<-\d{3,}>", "", reply[reply.index("game<-2> "):] if "game<-2> " in reply else reply)


def moves_in(reply):
    return re.findall(r"^\d+: (.*)$", reply, re.MULTILINE)


def check_pack(pack):
    first, hint, count, saved = play(pack, ["hint", "= count(players)", "save"])[:4]
    moves = moves_in(first)
    assert moves and int(count) == len(re.findall(r"^player<", first, re.MULTILINE)) and saved == "", pack
    assert int(re.search(r"Try (\d+)", hint).group(1)) < len(moves) == hint.count(" visits, "), pack

    last = len(moves) - 1
    replies = play(pack, ["save", f"preview {last}", "table", str(last), "undo", "load"])
    assert "It could go like this (ok)" in replies[2], pack
    assert table_in(replies[3]) == table_in(first) == table_in(replies[6]), pack
    assert table_in(replies[4]) != table_in(first), pack
    assert replies[5].startswith("refused: ") or table_in(replies[5]) == table_in(first), pack
    return not replies[5].startswith("refused: ")


def check_duel():
    """A fighter starts with 120 stamina, and a card's cost is paid as it is played."""
    first = play("rules/duel", [])[0]
    index, handle = re.search(r"^(\d+): play pommel@(\d+)$", first, re.MULTILINE).groups()
    replies = play("rules/duel", [index, "why -3 stamina", "undo", "why -4 nothing", "= first(p2.hand).time_cost"])
    assert "changed [handle=player<-3> field=stamina old=120 new=100]" in replies[1]
    assert f"moved [handle=pommel<{handle}> from=<-3>.hand " in replies[1]
    assert "value=100 complete=yes" in replies[2]
    assert "undone" in replies[3] and "field=stamina old=100 new=120" in replies[3]
    assert replies[4].startswith("refused: ") and replies[5].startswith("refused: ")
    assert "The match has ended, and you have not won." in play("rules/duel", ["0"] * 100)[-1]


def check_tooltip():
    """Each of Innovation's icon totals is a modifier's."""
    replies = play("rules/innovation", ["0", "why -3 castles"])
    total = re.search(r"^player<-3>.* castles=(\d+)\*", replies[1], re.MULTILINE)
    value = total.group(1) if total else 0
    assert re.search(rf"base=0 modifiers=\[\[rule=\S*totals .*value={value} complete=yes", replies[2])


PACKS = ["rules/duel", "rules/innovation", "examples/tricks", "examples/creatures", "examples/deckbuilder",
         "examples/starter"]
assert sum(check_pack(pack) for pack in PACKS) >= 2
check_duel()
check_tooltip()
