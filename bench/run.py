"""Runs the benchmarks, and prints their tables in Markdown. doc/performance.md gives the method."""

import argparse
import os
import sys
from pathlib import Path

import client
import csharp_binding
import javascript_binding
import learning
import loading
import peers
import play
import python_binding
from builds import Build
from editing import keystrokes
from measure import Pace, print_table
from serving import commands, offenders, threads, traffic


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--baseline", type=Path, metavar="BUILD", help="another build folder to compare play with")
    parser.add_argument("--only", metavar="ROW,...", help="measure only these rows")
    parser.add_argument("--rounds", type=int, default=7, help="how often to measure each side (default: 7)")
    parser.add_argument("--seconds", type=float, default=0.4, help="how long a measurement lasts (default: 0.4)")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or arguments.seconds <= 0:
        parser.error("--rounds and --seconds must be above 0")
    if arguments.baseline and not (arguments.baseline / ".libs/libengine.a").exists():
        parser.error(f"nothing is built in {arguments.baseline}")

    pace = Pace(arguments.rounds, arguments.seconds)
    ours = Build(arguments.build, arguments.build / "bench/made")
    baseline = Build(arguments.baseline, ours.made / "baseline") if arguments.baseline else None
    os.environ["XDG_CACHE_HOME"] = str(ours.made)
    tables = play.tables(ours, baseline, pace)
    for part in peers, loading, client, python_binding, javascript_binding, csharp_binding, learning, keystrokes:
        tables += part.tables(ours, pace)
    for part in commands, threads, traffic, offenders:
        tables += part.tables(ours, pace)
    names = [name for table in tables for name in table.rows]
    wanted = arguments.only.split(",") if arguments.only else names
    if not set(wanted) <= set(names):
        parser.error(f"the rows are {', '.join(names)}")

    for table in tables:
        lines = []
        for name in filter(wanted.__contains__, table.rows):
            print(f"Measuring {name}", file=sys.stderr)
            lines += table.rows[name]()
        if lines:
            print_table([table.heading, *lines])
            sys.stdout.flush()
    print(f"\nRates are medians per CPU second. Ratios are the median of {pace.rounds} rounds (lowest to highest).")


if __name__ == "__main__":
    main()
