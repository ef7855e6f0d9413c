"""A standard module that has been released gains only effects and queries, and those give way to a pack's names.

A journal holds the modules as they were, so the releases' journals serve as the record of them, and editing one shows
what a later module would do to an older pack.
"""
import itertools
import json
import pathlib
import re
import subprocess
import tempfile
import unittest

from calls import CANTRIP, RELEASES

MODULES = pathlib.Path(__file__).resolve().parents[2] / "rules/std"
HOLDERS = ("enum", "extend", "kind", "mechanic")


def files_in(journal, word):
    found = re.findall(rf"^{word} (.*)\n((?:\|.*\n)*)", journal, re.M)
    return {name: re.sub(r"(?m)^\|", "", text) for name, text in found}


def outline(text):
    """The head of each declaration, and of each member of a kind or a mechanic, without hints or bodies."""
    heads = []
    for line in re.sub(r" *//.*| @\w+(\(.*\))?", "", text).splitlines():
        if re.match("[a-z]", line):
            holder = line.startswith(HOLDERS)
            heads.append(line if holder else re.sub(r" [{=]( .*|$)", "", line))
        elif re.match("  [a-z]", line) and holder:
            heads.append(re.sub(r" \{.*", "", line))
    return heads


def breaches(old, new):
    """The heads that differ, apart from added effects and queries."""
    before = outline(old)
    after = [head for head in outline(new) if head in before or not head.startswith(("effect ", "query "))]
    return [pair for pair in itertools.zip_longest(before, after) if pair[0] != pair[1]]


def own_names(journal, description):
    text = "".join(files_in(journal, "file").values())
    names = set(re.findall(r"^(?:const|effect|query|trigger|suffix|policy) (\w+)", text, re.M))
    names.update(description["enums"], *description["enums"].values())
    names.update(item["id"] for key in ("events", "actions", "options") for item in description[key])
    for key in ("kinds", "cards", "mechanics"):
        for item in description[key]:
            names.update(part["id"].split("[")[0] for part in [item, *item["fields"], *item["zones"]])
    standard = "".join(files_in(journal, "standard").values())
    taken = re.findall(r"^(?:action|effect|query) (\w+)", standard, re.M)
    return sorted(names - set(taken))


def describe(journal):
    """Replays a journal, and gives the description of its pack."""
    with tempfile.NamedTemporaryFile("w") as file:
        print(journal, file=file, flush=True)
        done = subprocess.run([CANTRIP, "debug", file.name, "--json"], input="describe", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:3000]
    return json.loads(done.stdout)["description"]


class Modules(unittest.TestCase):
    def test_released_modules_have_gained_only_effects_and_queries(self):
        for release in RELEASES:
            modules = {}
            for name in ("sparks", "stack"):
                modules |= files_in((release / f"journals/{name}.journal").read_text(), "standard")
            self.assertGreaterEqual(len(modules), 9)
            for name, text in modules.items():
                with self.subTest(release=release.name, module=name):
                    self.assertEqual(breaches(text, (MODULES / name.removeprefix("std/")).read_text()), [])

    def test_each_other_change_would_be_noticed(self):
        text = (MODULES / "exhaust.rules").read_text()
        self.assertFalse(breaches(text, text + "query spent(card: card) = card.zone is exhausted\n"))
        for old, new in [("on card {", "on card {\n  rule late { trigger setup; do exhaust(self) }"),
                         ("use play", "use play\nkind spell : card {}"), ("use play", "use play, turns"),
                         ("extend player {", "extend player {\n  field burnt: int"), ("(card: card)", "(it: entity)")]:
            self.assertTrue(breaches(text, text.replace(old, new)), new)

    def test_a_new_effect_or_query_gives_way_to_any_name_of_a_packs(self):
        journal = (RELEASES[0] / "journals/sparks.journal").read_text()
        description = describe(journal)
        names = own_names(journal, description)
        self.assertLessEqual({"life", "shrine", "spell", "spark", "ward", "fire", "burn", "dig", "tier"}, set(names))
        for form in ('query {}(late: entity) = "late"', 'effect {}(late: entity) {{ fail("late") }}'):
            added = "".join(f"|{form.format(name)}\n" for name in names)
            later = journal.replace("|enum tag {}\n", "|enum tag {}\n" + added)
            self.assertNotEqual(later, journal)
            self.assertEqual(describe(later), description)

    def test_a_journals_modules_keep_a_name_that_has_since_been_built_in(self):
        journal = (RELEASES[0] / "journals/embers.journal").read_text()
        for name, built_in in [("start_turn", "separate"), ("next_player", "distance"), ("next_player", "definition"),
                               ("draw", "reversed"), ("discard", "abs"), ("tag", "point")]:
            with self.subTest(built_in):
                self.assertRegex(journal, rf"\b{name}\b")
                self.assertEqual(describe(re.sub(rf"\b{name}\b", built_in, journal))["id"], "embers")


if __name__ == "__main__":
    unittest.main()
