"""Runs `cantrip balance` from many seeds on games whose true values are known, and counts the intervals that hold them.

The seeds are fixed, so the counts are too. Each bound is about three standard errors from 95%, and wider above, since
the intervals for shares are a little cautious.
"""
import collections
import json
import statistics
import subprocess
import sys

RUNS = 100
CARDS = {"gem": 0.10, "curse": -0.05, "noise": 0, "fickle": 0.05}

found = collections.defaultdict(list)


def balance(seed, *arguments):
    command = [sys.argv[1], "balance", *arguments, "--json", "--jobs=1", "--engine=vm", f"--seed={seed}"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def note(name, truth, estimate, interval):
    found[name].append((estimate - truth, interval[0] <= truth <= interval[1]))


for run in range(RUNS):
    cards = {card["id"]: card for card in balance(run, "market.rules", "--games=300")["cards"]}
    assert cards["blank"]["effect"] == 0 and cards["blank"]["trials"] > 100, cards["blank"]
    for card, worth in CARDS.items():
        note(card, worth, cards[card]["effect"], cards[card]["interval"])

    # Each of four rounds offers the gem one time in five, and it is bought half the time: 0.4 gems, each 5 better.
    changed = balance(run, "market.rules", "--games=300", "--against=richer.rules")["variants"][1]
    measures = {measure["id"]: measure for measure in changed["measures"]}
    for measure, change in {"p1 wins": 0.02, "game.chance": 2}.items():
        note(measure, change, measures[measure]["change"], measures[measure]["change_interval"])

    # One game in 100 gains 1,000, so only about four of these differ.
    changed = balance(run, "market.rules", "--games=400", "--against=jackpot.rules")["variants"][1]
    note("jackpot", 10, changed["measures"][-1]["change"], changed["measures"][-1]["change_interval"])

    # Paper beats rock from the first seat, and from the second four times in five.
    decks = ["--decks=first,second", "--deck=paper", "--deck=rock"]
    paper = balance(run, "hands.rules", "--games=200", *decks)["table"][0]
    note("paper", 0.9, paper["score"], paper["interval"])

for name, results in found.items():
    errors = [error for error, _ in results]
    covered = sum(is_covered for _, is_covered in results) / RUNS
    print(f"{name}: {covered:.1%} covered, mean error {statistics.mean(errors):+.4f}")
    assert covered >= 0.88, "the intervals are too narrow"
    assert abs(statistics.mean(errors)) < 3.5 * statistics.stdev(errors) / RUNS ** 0.5, "the estimate is biased"

overall = statistics.mean(is_covered for results in found.values() for _, is_covered in results)
print(f"in all: {overall:.1%}")
assert 0.925 <= overall <= 0.98
