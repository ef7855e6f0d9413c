"""A decision through the C# package, under .NET and Mono, against the same games through the C API of its library."""

from __future__ import annotations

import functools
import shutil
import statistics
import sys

from builds import Build
from measure import HERE, Pace, Side, Table, alternate, figure, is_present, run

PACKS = {"duel": "The duel", "innovation": "Innovation"}
JOBS = {
    "choose": "List the moves and choose one",
    "journal": "The same, with a journal",
    "view": "The first, and read every value on a seat's table",
}


@functools.cache
def make_programs(build: Build) -> dict[str, list[object]]:
    """The command of each side. The package is installed afresh, since its version does not change with its code."""
    source = build.sources / "bindings/csharp"
    folder = build.made / "csharp"
    shutil.rmtree(folder, ignore_errors=True)
    run("sh", source / "pack.sh", folder, build.folder)
    run("sh", "-c", '. "$0" && exec "$@"', source / "environment.sh", "dotnet", "build", source / "bench",
        "-c", "Release", "--source", folder, "--artifacts-path", folder / "work",
        f"-p:RestorePackagesPath={folder / 'installed'}")
    library, = folder.glob("runtimes/*/native/*")
    run(*build.compiler, *build.flags, f"-I{build.sources}/include", source / "bench/decisions.c", HERE / "load.c",
        library, f"-Wl,-rpath,{library.parent}", "-o", folder / "decisions")
    built = folder / "work/bin/Decisions"
    programs = {"C": [folder / "decisions"], ".NET": ["dotnet", *built.glob("release_net[0-9]*/Decisions.dll")]}
    if is_present("mono"):
        programs["Mono"] = ["mono", built / "release_netstandard2.0/Decisions.dll"]
    return programs


def compare(build: Build, pace: Pace, name: str) -> list[list[str]]:
    if not is_present("dotnet"):
        return []
    lines = []
    for job, title in JOBS.items():
        sides = {runtime: Side.of_program(lambda size, start=(*command, name, job): [*start, size])
                 for runtime, command in make_programs(build).items()}
        c = sides["C"]
        c.calibrate(pace.seconds)
        for side in sides.values():
            side.size = c.size
        alternate(list(sides.values()), pace)
        if not all(side.agrees_with(c) for side in sides.values()):
            sys.exit(f"C# and C played different games of {name}")
        lines.append([PACKS[name], title, figure(1e6 / statistics.median(c.rates)),
                      *(c.speed_over(sides[runtime]) if runtime in sides else "" for runtime in (".NET", "Mono"))])
    return lines


def tables(build: Build, pace: Pace) -> list[Table]:
    rows = {f"csharp-{name}": functools.partial(compare, build, pace, name) for name in PACKS}
    return [Table(["From C#", "A decision", "Microseconds in C", ".NET's time over C's", "Mono's time over C's"], rows)]
