"""Makes one fuzz target's seeds and dictionary out of the source tree. usage: seeds.py TARGET PROGRAM FOLDER"""
import hashlib
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

target, program, work = sys.argv[1], sys.argv[2], Path(sys.argv[3])
TEST = re.compile(r'^test "[^\n]*\{\n.*?^\}\n', re.M | re.S)
SMALL_PACKS = ["tests/packs/*/*.rules", "tests/unit/packs/*.rules", "tests/cli/*.rules", "tests/server/packs/*.rules"]


def paths(*patterns):
    return [path for pattern in patterns for path in sorted(Path().glob(pattern))]


def texts(*patterns):
    return [path.read_text(errors="replace") for path in paths(*patterns)]


def run(*arguments, script=""):
    return subprocess.run([program, *map(str, arguments)], input=script, capture_output=True, text=True).stdout


def quoted_words(*patterns):
    return {word for text in texts(*patterns) for word in re.findall(r'"([\w.]{2,30})"', text)}


def journal_of(pack):
    with tempfile.TemporaryDirectory() as folder:
        run("simulate", pack, "--games", 1, "--seed", 1, "--record", folder)
        return next((path.read_text() for path in Path(folder).iterdir()), "")


def rules():
    """Each pack goes with one of its tests at a time, which keeps a run short."""
    packs = texts(*SMALL_PACKS, "tests/errors/*") + ["\f".join(texts("tests/packs/mods/*"))]
    packs += ["".join(texts(f"{folder}/*.rules")) for folder in paths("examples/*")]
    packs += ["".join(re.findall(r"^```rules\n(.*?)^```", page, re.M | re.S)) for page in texts("doc/*.md")]
    seeds = [re.sub(" *//.*", "", TEST.sub("", pack) + test) for pack in packs for test in TEST.findall(pack) or [""]]
    return seeds, {f" {word} " for word in quoted_words("src/syntax/*.c", "src/check/**/*.c", "src/pack/builtins.h")}


def format_():
    """Each declaration by itself, with its comments."""
    files = texts(*SMALL_PACKS, "tests/corners/*", "rules/*/*.rules", "rules/arena/tests/*", "examples/*/*.rules")
    return [part for text in files for part in re.split(r"\n\n(?=\S)", text)], rules()[1] | {"//"}


def position():
    """The `given` of each test of the packs that position.c names, and whole positions from their games."""
    seeds = []
    for heading, files in re.findall(r'\{"(// \w+)", "(\S+?)[ "]', Path("tests/fuzz/position.c").read_text()):
        pack = Path(files).parent if "*" in files else Path(files)
        for text in texts(f"{pack}/**/*.rules") if pack.is_dir() else []:
            givens = re.findall(r"^  given \{(?: (.*) \}$|\n((?:    .*\n)+))", text, re.M)
            seeds += [f"{heading}\n{line}{lines}\n" for line, lines in givens]
        with tempfile.NamedTemporaryFile("w") as journal:
            print(journal_of(pack), end="", file=journal, flush=True)
            script = "".join(f"goto command {command}\nposition\n" for command in (0, 9, 20))
            answers = map(json.loads, run("debug", journal.name, "--json", script=script).splitlines())
            seeds += [f"{heading}\n{answer['position']}" for answer in answers if "position" in answer]
    return seeds, quoted_words("src/match/position_read.c") | {" * ", "#1", "/2", " { }", "none", "(1,2)", "yes"}


def journal():
    """The start of a game of each small pack, with the requests in requests.txt, filled in with the pack's names."""
    seeds = []
    requests = Path("tests/fuzz/requests.txt").read_text().split("\n\n")
    for pack in paths(*SMALL_PACKS):
        heading, start, commands = journal_of(pack).partition("\nstart ; ")
        if not start:
            continue
        commands = commands.splitlines()[:10]
        names = {"RULE": [rule["id"] for rule in json.loads(run("rules", pack, "--json"))["rules"]],
                 "FIELD": re.findall(r"field (\w+): int", heading),
                 "COMMAND": [line.partition(" ;")[0] for line in commands[1:]]}
        game = re.sub(r"(?m)^\|(//.*)?\n", "", heading)
        game = re.sub(r'(?ms)^\|test "[^\n]*\{\n.*?^\|\}\n', "", game) + start + "\n".join(commands) + "\n"
        for i, script in enumerate(requests):
            for mark, choices in names.items():
                script = script.replace(mark, choices[i % len(choices)] if choices else "none")
            seeds.append(game + script + "\n")
    return seeds, quoted_words("src/journal/*.c")


def import_():
    """The sample's cards, and many more whose objects have the overlay's names and some of the keys that are known."""
    sample = json.loads(Path("tests/cli/gamedata-sample.json").read_text())["items"]["spells"]
    fields = Path("src/import/overlay/gamedata_fields.overlay").read_text()
    described = re.findall(r"^field ([^{]*)\{\s*(?:measure|words) (\w+)", fields, re.M)
    measures = {key: measure.upper() for keys, measure in described for key in re.findall(r"\w+", keys)}
    entries = [entry for text in texts("src/import/overlay/[!gt]*.overlay", "src/import/overlay/troops.overlay")
               for entry in re.findall(r"^\w+ (\w+)[^{\n]*\{(.*?)\}$", text, re.M | re.S)]
    values = {"FLAG": [True, False], "LIST": [[]], "TID_TARGETS_GROUND": ["TID_TARGETS_BUILDINGS"],
              "COMMON": ["Champion"], "COST": [0, 10], "COUNT": [0, 1, 2, 3], "TIME": [-1, 0, 1, 75, 1000],
              "HITPOINTS": [1, 900]}
    dice = random.Random(1)

    def vary(thing, depth):
        name, body = dice.choice(entries)
        varied = {key: vary(value, depth + 1) if isinstance(value, dict) else value for key, value in thing.items()}
        for key in re.findall(r"\w+", body) + dice.sample(sorted(measures), 8):
            if measures.get(key) == "OBJECT" and depth < 2:
                varied.setdefault(key, vary(sample[0]["summonCharacterData"], depth + 1))
            elif measures.get(key, "OBJECT") != "OBJECT":
                varied[key] = dice.choice(values.get(measures[key], [0, 1, 100, 1000]))
        return varied | {"name": name}

    files = [[row] for row in sample] + [[vary(row, 0) for row in dice.sample(sample[:9], 2)] for _ in range(200)]
    return ([json.dumps({"items": {"spells": rows}}, indent=0) for rows in files],
            set(measures) | {"null", "true", "{}", "[]", "\\u001b", "\\n", '\\"', "1e30", "baseData"})


def server():
    return [], {f'"{word}"' for word in quoted_words("doc/openrpc.json")} | {"$M", "$N", "$1", "$2", "null", "\\u0000"}


def snapshot():
    """One edit, for each pack and each way of reading that snapshot.c has."""
    return [chr(pack) + chr(16 * way + 5) + "edit" for pack in range(8) for way in range(3)], set()


seeds, words = {"rules": rules, "position": position, "journal": journal, "import": import_, "server": server,
                "snapshot": snapshot, "format": format_}[target]()
kept = paths(f"tests/fuzz/seeds/{target}/*", f"tests/fuzz/found/{target}/*")
for seed in [seed.encode() for seed in seeds] + [path.read_bytes() for path in kept]:
    (work / "seeds" / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)
(work / "dictionary").write_text("".join(json.dumps(word) + "\n" for word in sorted(words) if word.isascii()))
