"""Runs the benchmarks in alternating rounds, and prints medians and ratios. doc/performance.md gives the method."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXTRA_RULES = 10_000
# Each measurement lasts about this many CPU seconds.
SLICE = 0.2
# One unit of time is one plain cycle of this side.
UNIT = "LuaJIT, handler list"


class Benchmark:
    """A program that does some work, checks it, and prints its CPU seconds and then any figures of its own."""

    def __init__(self, command):
        self.command = command
        # W checks its counts over whole groups of five cycles.
        self.size = 5
        self.rates = []
        self.figures = []

    def run(self):
        command = [str(word) for word in self.command(self.size)]
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        try:
            result.check_returncode()
            seconds, *self.figures = [float(word) for word in result.stdout.split()]
        except (subprocess.CalledProcessError, ValueError):
            sys.exit(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
        return seconds

    def calibrate(self):
        while (seconds := self.run()) < SLICE / 5:
            self.size *= 100 if seconds < SLICE / 100 else 5
        self.size = 5 * max(1, round(self.size * SLICE / seconds / 5))

    def measure(self):
        self.rates.append(self.size / self.run())


def write_extra_rules(path):
    """The rules are all on a card that is in the zone where they listen, so only their condition rules them out."""
    conditions = [f"absent_{index}" for index in range(EXTRA_RULES)]
    lines = [f"extend enum condition {{ {', '.join(conditions)} }}", "extend card wince {"]
    for condition in conditions:
        lines += [
            f"  rule on_{condition} {{",
            "    trigger condition_gained in limbo",
            f"    if      event.agent == owner and event.condition == {condition}",
            "    do      move(self, owner.hand)",
            "  }",
        ]
    path.write_text("\n".join(lines + ["}", ""]))


def is_present(need):
    if shutil.which(need) or Path(need).is_absolute() and Path(need).exists():
        return True
    print(f"SKIPPED: {need} is missing, so the figures that need it are left out", file=sys.stderr)
    return False


def workload_sides(programs, scratch):
    """Maps each side's name to its plain benchmark and its benchmark with the extra rules."""
    write_extra_rules(scratch / "extra.rules")

    def cantrip(cycles, extra):
        return [programs / "w_cantrip", cycles, HERE / "w.rules"] + ([scratch / "extra.rules"] if extra else [])

    def clips(cycles, extra):
        batch = scratch / "batch.clp"
        batch.write_text(f"{(HERE / 'w.clp').read_text()}\n(measure {cycles} {extra})\n(exit)\n")
        return ["clips", "-f2", batch]

    def both_dispatchers(name, *program):
        return {
            f"{name}, handler list": lambda cycles, extra: [*program, cycles, "scan", extra],
            f"{name}, indexed by hand": lambda cycles, extra: [*program, cycles, "indexed", extra],
        }

    commands = {"Cantrip": cantrip}
    if is_present("lua5.4"):
        commands.update(both_dispatchers("Lua 5.4", "lua5.4", HERE / "w.lua"))
    if is_present("luajit"):
        commands.update(both_dispatchers("LuaJIT", "luajit", HERE / "w.lua"))
    if is_present("clips") and is_present("/proc/self/schedstat"):
        commands["CLIPS"] = clips
    commands.update(both_dispatchers("C", programs / "w_native"))

    def pair(command):
        return Benchmark(lambda cycles: command(cycles, 0)), Benchmark(lambda cycles: command(cycles, EXTRA_RULES))

    return {name: pair(command) for name, command in commands.items()}


def random_play(programs, pack):
    files = sorted((HERE.parent / "rules" / pack).glob("*.rules"))
    return Benchmark(lambda games: [programs / "random_play", games, *files])


def run_rounds(benchmarks, rounds):
    print("Calibrating", file=sys.stderr)
    for benchmark in benchmarks:
        benchmark.calibrate()
    for number in range(rounds):
        print(f"Round {number + 1} of {rounds}", file=sys.stderr)
        # Going back and forth cancels a drift in the machine's speed.
        for benchmark in reversed(benchmarks) if number % 2 else benchmarks:
            benchmark.measure()


def figure(value):
    """Three significant digits, with no exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def spread(values):
    return f"{figure(statistics.median(values))} ({figure(min(values))} to {figure(max(values))})"


def ratios(numerators, denominators):
    return spread([numerator / denominator for numerator, denominator in zip(numerators, denominators)])


def print_table(rows):
    widths = [max(len(cell) for cell in column) for column in zip(*rows)]
    print()
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")


def report_workload(sides):
    ours_plain, _ = sides["Cantrip"]
    rows = [["Workload W", "Cycles/s", "Cantrip's speed over it", "Cycles/s, extra rules", "Time with over without"]]
    for name, (plain, extra) in sides.items():
        rows.append([
            name,
            figure(statistics.median(plain.rates)),
            "" if plain is ours_plain else ratios(ours_plain.rates, plain.rates),
            figure(statistics.median(extra.rates)),
            ratios(plain.rates, extra.rates),
        ])
    print_table(rows)


def report_games(games, unit):
    rows = [["Random play", "Games/s", "Decisions/s", "Units a decision", "Games cut short"]]
    for pack, benchmark in games.items():
        decisions, unfinished = benchmark.figures
        decision_rates = [rate * decisions / benchmark.size for rate in benchmark.rates]
        rows.append([
            pack,
            figure(statistics.median(benchmark.rates)),
            figure(statistics.median(decision_rates)),
            ratios(unit.rates, decision_rates) if unit else "needs LuaJIT",
            f"{unfinished:,.0f} of {benchmark.size:,}",
        ])
    print_table(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds the built benchmark programs")
    parser.add_argument("--rounds", type=int, default=7, help="how often to measure each side (default: 7)")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    programs = arguments.programs.resolve()

    packs = [pack for pack in ("duel", "innovation") if is_present(str(HERE.parent / "rules" / pack))]
    games = {pack: random_play(programs, pack) for pack in packs}
    with tempfile.TemporaryDirectory() as scratch:
        sides = workload_sides(programs, Path(scratch))
        run_rounds([*games.values(), *(benchmark for pair in sides.values() for benchmark in pair)], arguments.rounds)
    report_workload(sides)
    report_games(games, sides[UNIT][0] if UNIT in sides else None)
    print(f"\nRates are medians per CPU second. Ratios are taken within each of {arguments.rounds} rounds:")
    print(f"median (lowest to highest). One unit is the time of one plain cycle of W in {UNIT}.")


if __name__ == "__main__":
    main()
