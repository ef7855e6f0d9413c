"""Makes the stored files of the release in preparation. Those of a release that is out are never made again.

usage, from the build folder: ../tests/server/run.sh ../tests/released/record.py FOLDER PART...
A part is `journals` (those that are missing), `budgets`, `stores` or `calls`.
"""
import importlib
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

import calls
from stores import Database, dump
from support import CANTRIP

RELEASE = pathlib.Path(sys.argv[1]).resolve()
CREATE = {"pack": "embers", "seed": "18446744073709551615", "clock": "host", "key": "a key"}
BUDGETS = ["loops", "work", "shout", "chain", "nest", "tie", "lean"]


def cantrip(*arguments, lines=()):
    return subprocess.run([CANTRIP, *map(str, arguments)], input="".join(f"{line}\n" for line in lines),
                          capture_output=True, text=True, check=True).stdout


def branch(journal, *requests):
    """The debugger's answer to the last request."""
    return json.loads(cantrip("debug", journal, "--json", lines=requests).splitlines()[-1])


def start(scratch, pack):
    """A journal of the pack that has only its start."""
    path = scratch / f"{pathlib.Path(pack).stem}.journal"
    cantrip("play", pack, "--seed", 1, "--save", path)
    return path


def record_journals(scratch):
    for pack in ("duel", "innovation", "tower", "arena", "packs/sparks", "packs/stack.rules"):
        path = RELEASE / f"journals/{pathlib.Path(pack).stem}.journal"
        if not path.exists():
            bounds = ("--max-decisions", 40, "--bots", "reckless") if "/" in pack else ()
            cantrip("simulate", pack, "--games", 1, "--seed", 1, "--record", scratch / path.stem, *bounds)
            shutil.copyfile(next((scratch / path.stem).iterdir()), path)


def record_budgets(scratch):
    """For each budget, the most that it allows and then one more."""
    journal = start(scratch, "packs/budgets.rules")
    commands = []
    for event in BUDGETS:
        fits, faults = 0, 1 << 23
        while fits + 1 < faults:
            middle = (fits + faults) // 2
            is_applied = branch(journal, f"play host {event} {middle}")["outcome"] == "ok"
            fits, faults = (middle, faults) if is_applied else (fits, middle)
        commands += [f"play host {event} {fits}", f"play host {event} {faults}"]
    (RELEASE / "journals/budgets.journal").write_text(branch(journal, *commands, "journal")["journal"])


def fill(store):
    """Plays the matches that client.py goes on with. Returns what belongs to this store, and what to either."""
    client = importlib.import_module("client")
    server = client.Server(CANTRIP, store, "--pack", "packs/embers.rules")
    matches, seats = {}, {}

    def create(name, *moves, **settings):
        matches[name] = server.call("match.create", **{"pack": "embers", "seed": 7, "clock": "host", **settings})
        seats[name] = {"match": matches[name]["match"], "token": matches[name]["tokens"][0]}
        if moves:
            server.play(seats[name], *moves)
        return {"match": matches[name]["match"]}

    finished = create("finished", "play damp", "play wager", "answer 2", "play taper")
    server.call("match.send", **finished, event="tick 4")
    try:
        server.call("match.send", **finished, event="gift p1 0")
    except client.Refusal:
        server.play(seats["finished"], "play spark")
    server.call("match.delete", **create("deleted", "resign"))
    create("asking", "play damp", "play wager", **CREATE)
    burning = create("burning", "play taper", options={"goal": 1, "wick": 1500})
    server.call("match.send", **burning, event="tick 1000", key="first")
    server.call("match.send", **burning, event="tick 200")
    matches["reissued"] = server.call("match.reissue", **burning, seat=2)["token"]
    create("bot", "play wager", bots=[None, "keen"], time_limit=3_600_000, clock="server",
           position="p1 { hand [wager] }\np2 { score 2; hand [spark] }")
    common = {"create": CREATE, "version": server.call("match.describe", **finished)["version"],
              "views": {name: server.call("match.view", **seats[name]) for name in ("asking", "burning", "finished")},
              "events": server.call("match.subscribe", **seats["asking"], after=0)["events"]}
    (RELEASE / "journals/embers.journal").write_text(server.call("match.journal", **finished)["journal"])
    create("running", clock="server", position="game { goal 1 }\np1 { fuse 8 }")
    server.close()
    return matches, common


def record_stores(scratch):
    sqlite, common = fill(scratch / "store.db")
    shutil.copyfile(scratch / "store.db", RELEASE / "store.db")
    database = Database()
    try:
        postgresql, again = fill(database.url)
        (RELEASE / "store.sql").write_text(dump(database))
    finally:
        database.close()
    assert again == common
    members = {"sqlite": sqlite, "postgresql": postgresql, **common}
    rows = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in members.items())
    (RELEASE / "stores.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")
    position = branch("journals/embers.journal", "goto command 5", "position")["position"]
    (RELEASE / "embers.position").write_text(position)


def record_calls(scratch):
    blocks = [calls.write_call(arguments, lines, facts) for arguments, lines, _, facts in calls.read_calls(RELEASE)]
    (RELEASE / "calls.txt").write_text("\n".join(blocks))


if __name__ == "__main__":
    os.chdir(RELEASE)  # A journal keeps the paths of its files.
    sys.path.insert(0, str(RELEASE))
    for part in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as folder:
            globals()[f"record_{part}"](pathlib.Path(folder))
