#!/usr/bin/env python3
"""Has the explorer find each bug that a mod in this folder plants, and checks what it hands back.

usage: find.py CANTRIP SEEDS [PACK/MOD...]

A mod's first line names the property that it breaks, and the games that it needs if a default run may miss it.
It says "warns of" for a bug that only a start with a pair of cards shows.
`cantrip test` judges the smallest game.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

# What the report of a failed test says, for each built-in property. For an invariant it gives the name.
SYMPTOMS = {
    "fault": "but it was a fault",
    "endless_chain": "the command (made|emitted) more than",
    "dead_end": "no seat has a legal move",
    "leak": "these are not kept hidden",
    "peek": "goes by what p. cannot see",
}


def run(*words):
    return subprocess.run([sys.argv[1], *map(str, words)], capture_output=True, text=True, check=False)


def smaller_tests(test):
    """Yields the test with one command, one tick or one card left out."""
    lines = test.splitlines()
    for index, line in enumerate(lines):
        ticks = re.fullmatch(r"  host tick (\d+)", line)
        if re.match(r"  (cancelled )?(p\d+|host) ", line):
            fewer = [f"  host tick {int(ticks[1]) - 1}"] if ticks else []
            yield "\n".join(lines[:index] + fewer + ["  expect true"] + lines[index + 1:])
    for card in re.finditer(r"(?:(?<= \[)|(?<=,))\s*[a-z_][\w#]*(?=[,\] ])", test):
        end = card.end()
        depth = 0
        while depth or test[end] not in ",]":
            depth += (test[end] in "[{(") - (test[end] in "]})")
            end += 1
        yield test[:card.start()] + test[end + (test[end] == ","):]


def failing(pack, mod, tests, symptom, folder):
    """Says for each test whether it shows the symptom, after a start that is sound."""
    path = folder / "pasted.rules"
    path.write_text("\n".join(re.sub(r'test ".*"', f'test "pasted {index}"', test) for index, test in enumerate(tests)))
    result = run("test", pack, "--with", mod, "--with", path)
    assert "passed" in result.stdout, result.stderr
    reports = dict(re.findall(r"^FAIL  pasted (\d+)\n((?: .*\n)*)", result.stdout, re.M))
    return [bool(re.search(symptom, report)) and not re.search(r"\|\s+given", report)
            for report in (reports.get(str(index), "") for index in range(len(tests)))]


def check(mod, seed, folder):
    pack = mod.parent.name
    verb, wanted, games = re.match(r"// (finds|warns of) (\w+)(?: in (\d+) games)?:", mod.read_text()).groups()
    is_tie = wanted == "tie"
    result = run("explore", pack, "--with", mod, "--seed", seed, "--out", folder, "--json",
                 *(["--games", 256] if is_tie else ["--max-failures", 1]), *(["--games", games] if games else []))
    is_warning = is_tie or verb == "warns of"
    assert result.returncode == (0 if is_warning else 1), f"the exit status is {result.returncode}\n{result.stderr}"
    findings = json.loads(result.stdout)["warnings" if is_warning else "failures"]
    found = next((finding for finding in findings if finding["property"] == wanted), None)
    assert found and found["minimal"], findings
    assert run("replay", found["journal"]).returncode == 0, "the journal does not replay"
    assert json.loads(run("why", found["journal"], "--json").stdout)["finding"]["property"] == wanted
    if not is_tie:
        tests = [found["test"], *smaller_tests(found["test"])]
        verdicts = failing(pack, mod, tests, SYMPTOMS.get(wanted, f"'{wanted}' does not hold"), folder)
        assert verdicts[0], "this test does not show the failure:\n" + tests[0]
        for test, fails in zip(tests[1:], verdicts[1:]):
            assert not fails, f"this is smaller, and fails too:\n{test}\nthan:\n{tests[0]}"
    return found["game"]


def main():
    mods = [HERE / f"{name}.rules" for name in sys.argv[3:]] or sorted(HERE.glob("*/*.rules"))
    missed = 0
    for mod in mods:
        games = []
        for seed in range(1, int(sys.argv[2]) + 1):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    games.append(check(mod, seed, Path(folder)))
                except AssertionError as error:
                    print(f"FAILED: {mod} with seed {seed}: {error}")
                    missed += 1
        name = f"{mod.parent.name}/{mod.stem}"
        print(f"{name:40} found, and shrunk from games {', '.join(map(str, games))}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
