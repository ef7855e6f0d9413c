"""Prints how CPU time and memory grow when an input grows tenfold, for each shape in tests/limits/shapes.py."""
import argparse
import importlib
import statistics
import sys
from pathlib import Path
from typing import Any, Tuple

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/limits"))
shapes = importlib.import_module("shapes")
trial = importlib.import_module("trial")

SHOWN = 8


def cost(host: str, given: Any, rounds: int) -> Tuple[float, int]:
    """The least CPU time of the rounds, and the most memory held."""
    runs = [trial.run(host, given).steps for _ in range(rounds)]
    return min(sum(step.seconds for step in steps) for steps in runs), runs[0][-1].bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", help="the built tests/limits/host")
    parser.add_argument("--rounds", type=int, default=1, help="how often to measure each input (default: 1)")
    arguments = parser.parse_args()
    rows = []
    for name, size, make in shapes.SHAPES:
        small, large = (cost(arguments.host, make(n), max(arguments.rounds, 1)) for n in (size, 10 * size))
        rows.append((large[0] / small[0], large[1] / small[1], name, 10 * size))
    print(f"\nTen times the input, over {len(rows)} shapes")
    for index, what in enumerate(("time", "memory")):
        ratios = [row[index] for row in rows]
        print(f"{what}: {statistics.median(ratios):.1f} times at the median, and at most {max(ratios):.1f}")
    print("\n| Steepest shapes | Larger size | Time | Memory |\n|---|---|---|---|")
    for time, memory, name, size in sorted(rows, reverse=True)[:SHOWN]:
        print(f"| {name} | {size:,} | {time:.1f} | {memory:.1f} |")


if __name__ == "__main__":
    main()
