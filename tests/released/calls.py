"""Runs a release's calls.txt, and compares the program's flags, exit statuses and JSON keys with what that records.

A call is a line `$ ARGUMENTS`, then a line `< TEXT` for each line of its input, and then its facts. A fact is a subject
and what is true of it: `exit: 0`, `flags: --json, --with=`, or for the JSON at a path `.errors[]: file string, ...`.
The answers to lines of input have paths that start with the request. A later release may have more facts, not fewer.
"""
import json
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import tempfile
import textwrap
import unittest

CANTRIP = os.environ["CANTRIP"]
RELEASES = sorted(path.parent for path in pathlib.Path(__file__).resolve().parent.glob("*/calls.txt"))

# Hints are no part of the promise, and the others have only the pack's own names as keys.
OPAQUE = {"hints", "enums", "values"}
# The values of these are words that a program tests for.
WORDS = {"operation", "outcome", "phase", "property", "reason", "seen", "stage", "status", "type", "unit"}
# These have one shape wherever they stand, and so one path.
PARTS = {"amount", "clauses", "event", "now", "path", "statement", "was"}
TYPES = {dict: "object", list: "array", str: "string", int: "number", float: "number", bool: "boolean"}


def note_json(facts, path, value):
    if isinstance(value, list):
        for item in value:
            note_json(facts, f"{path}[]", item)
    elif isinstance(value, dict):
        for key, member in value.items():
            is_word = key in WORDS and isinstance(member, str) and not path.endswith("left_out[]")
            sort = repr(member) if is_word else TYPES.get(type(member), "null")
            facts.setdefault(path or ".", set()).add(f"{key} {sort}")
            if not (key in OPAQUE and isinstance(member, dict)):
                note_json(facts, f"..{key}" if key in PARTS else f"{path}.{key}", member)
    elif value is not None and path.endswith("[]"):
        facts.setdefault(path, set()).add(TYPES[type(value)])


def find_facts(arguments, lines, folder):
    done = subprocess.run([CANTRIP, *shlex.split(arguments)], input="".join(f"{line}\n" for line in lines),
                          cwd=folder, capture_output=True, text=True)
    facts = {"exit": {str(done.returncode)}}
    if "--help" in arguments:
        flags = re.findall(r"^  (--[a-z-]+)( [A-Z])?", done.stdout, re.M)
        facts["flags"] = {flag + "=" * bool(value) for flag, value in flags}
    if "--json" in arguments:
        for number, line in enumerate(done.stdout.splitlines()):
            value = json.loads(line)
            request = re.match("why not|[a-z]+", lines[number])[0] if lines else ""
            note_json(facts, request or value.get("type", ""), value)
    return facts


def read_calls(release):
    """Yields each call's arguments, lines of input, recorded facts and present facts."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(release, f"{scratch}/release", copy_function=shutil.copyfile)
        for path, _, _ in os.walk(folder):
            os.chmod(path, 0o700)
        for block in re.split(r"^\$ ", (release / "calls.txt").read_text().replace("\n    ", " "), flags=re.M)[1:]:
            arguments, *rest = filter(None, block.splitlines())
            lines = [line[2:] for line in rest if line[0] == "<"]
            pairs = (line.split(": ", 1) for line in rest if line[0] != "<")
            recorded = {subject: set(facts.split(", ")) for subject, facts in pairs}
            yield arguments, lines, recorded, find_facts(arguments, lines, folder)


def write_call(arguments, lines, facts):
    rows = [f"$ {arguments}", *(f"< {line}" for line in lines)]
    rows += [f"{subject}: {', '.join(sorted(found))}" for subject, found in facts.items() if found]
    return "".join(textwrap.fill(row, 120, subsequent_indent="    ", break_on_hyphens=False) + "\n" for row in rows)


class Calls(unittest.TestCase):
    def test_every_recorded_fact_still_holds(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            for arguments, _, recorded, present in read_calls(release):
                with self.subTest(release=release.name, call=arguments):
                    self.assertIn("exit", recorded)
                    lost = {subject: facts - present.get(subject, set()) for subject, facts in recorded.items()}
                    self.assertEqual({subject: facts for subject, facts in lost.items() if facts}, {})


if __name__ == "__main__":
    unittest.main()
