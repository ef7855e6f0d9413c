"""Tests each figure of doc/limits.md: an input at the limit is accepted, and one past it is refused by name.

usage: limits.py HOST PROGRAM [--slow]   PROGRAM can be empty. With --slow it also tries the largest inputs that pass.
"""
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import unittest

import edges
import shapes
import trial

HOST, PROGRAM = sys.argv[1:3]
IS_SLOW = '--slow' in sys.argv
ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGE = (ROOT / 'doc/limits.md').read_text(encoding='utf-8')
PROMISES, _, REST = PAGE.partition('## What is cut short')
STACK = int(re.search(r'\*\*(\d+) KiB of stack', REST)[1]) * 1024


def figures(text):
    """For each row of a table, the figure as a message gives it, and its value."""
    rows = re.findall(r'^\| (.+?) \| (\d[\d,]*)( MiB| GiB)?', text, re.MULTILINE)
    shifts = {'': 0, ' MiB': 20, ' GiB': 30}
    return {name: (digits.replace(',', '') + unit, int(digits.replace(',', '')) << shifts[unit])
            for name, digits, unit in rows}


LIMITS = figures(PROMISES)
CUTS = figures(REST)


def without_excerpts(message):
    return re.sub(r' \d+ \| .*?\^', '', message)


class Library(unittest.TestCase):
    def last_step(self, given):
        outcome = trial.run(HOST, given)
        self.assertLessEqual(outcome.stack, STACK)
        return outcome.steps[-1]

    def test_every_limit_has_a_test(self):
        self.assertEqual(set(LIMITS), {*edges.EDGES, *edges.UNREACHED, *FLAGS, *STUDIES, *FILES})

    def test_at_each_limit_and_past_it(self):
        for name, edge in edges.EDGES.items():
            figure, limit = LIMITS[name]
            with self.subTest(name):
                if not edge.slow or (IS_SLOW and name != 'A journal'):
                    step = self.last_step(edge.make(limit // 2 if edge.loose else limit))
                    self.assertEqual(step.status, 'ok', step)
                step = self.last_step(edge.make(limit * 9 // 8 if edge.loose else limit + 1))
                self.assertIn(step.status, ['invalid', 'fault', 'refused'], step)
                self.assertRegex(without_excerpts(step.message), rf'\b{figure}\b')
                if edge.has_place:
                    self.assertRegex(step.message, r'(\.rules|position):\d+:\d+')

    def test_deep_inputs_fit_the_stack(self):
        for name, make in edges.DEEP.items():
            with self.subTest(name):
                self.assertEqual(self.last_step(make(20)).status, 'ok')
                for depth in 48, 72, 120, 144, 295, 5000:
                    if self.last_step(make(depth)).status != 'ok':
                        break

    def test_memory_grows_as_the_input_does(self):
        """A vector doubles, so ten times the items can take sixteen times the room."""
        for name, size, make in shapes.SHAPES:
            with self.subTest(name):
                small, large = (self.last_step(make(n)) for n in (size // 4 or size, 10 * (size // 4 or size)))
                self.assertEqual(large.status == 'ok', not name.startswith('wrong'), large)
                self.assertLess(large.bytes, 17 * small.bytes)

    def test_a_match_too_large_for_a_position_is_not_written_as_one(self):
        figure, limit = LIMITS['Entities in a position']
        step = self.last_step(trial.effects(f'repeat {limit + 1} {{ create(chip) }}', '', ['replay', 'reload']))
        self.assertEqual((step.call, step.status), ('reload', 'refused'))
        self.assertIn(figure, step.message)

    def test_a_deep_text_is_cut_short(self):
        _, limit = CUTS['A text that holds other texts']
        for depth, end in (limit, 'core'), (limit + 1, '...'):
            step = self.last_step(trial.effects(f'let t = "core"; repeat {depth - 1} {{ t = "<{{t}}" }}; fail(t)'))
            self.assertEqual(step.message.split()[0].rstrip(';'), '<' * (depth - 1) + end)


FLAGS = {
    '`--games`': ['simulate --games', 'explore --games'],
    '`--jobs`': ['simulate --jobs', 'explore --jobs'],
    '`--max-decisions`, `--max-ticks`': ['simulate --max-decisions', 'simulate --max-ticks'],
    '`--seconds`': ['explore --seconds'],
    '`--max-failures`': ['explore --max-failures'],
}

# Each gives the flags of `balance` that ask for so many.
STUDIES = {
    'Games of `balance`': lambda n: f'--games {n}',
    'Values of a `--sweep`': lambda n: f'--sweep starting_essence=1..{n} --step 1',
    'Decks or bots that `balance` compares': lambda n: '--decks starting_essence ' + trial.each(n, '--deck $'),
}


def gamedata(rows):
    sample = json.loads((ROOT / 'tests/cli/gamedata-sample.json').read_text(encoding='utf-8'))['items']['spells']
    return json.dumps({'items': {'spells': sample + rows(len(sample))}})


# Each gives a file's text, or the size of one that holds only zeros.
FILES = {
    'A file': lambda n: n,
    'A sheet': lambda n: n,
    'A `gamedata.json`': lambda n: n,
    'Rows of a `gamedata.json`': lambda n: gamedata(lambda given: [{'notVisible': True}] * (n - given)),
    'Nesting in a `gamedata.json`': lambda n: gamedata(lambda _: [])[:-1] + f', "x": {"[" * (n - 1)}{"]" * (n - 1)}}}',
}


@unittest.skipUnless(PROGRAM, 'the program is not built')
class Program(unittest.TestCase):
    def call(self, words, content=''):
        with tempfile.TemporaryDirectory() as folder:
            with open(os.path.join(folder, 'given'), 'w', encoding='utf-8') as file:
                (file.truncate if isinstance(content, int) else file.write)(content)
            return subprocess.run([os.path.abspath(PROGRAM), *words.split()], cwd=folder, capture_output=True,
                                  text=True, check=False)

    def test_flags(self):
        for name, calls in FLAGS.items():
            figure, limit = LIMITS[name]
            for verb, flag in (call.split() for call in calls):
                with self.subTest(f'{verb} {flag}'):
                    result = self.call(f'{verb} tower {flag} {limit + 1}')
                    self.assertEqual(result.returncode, 2)
                    self.assertRegex(result.stderr, rf'{flag}.* to {figure}\b')

    def test_studies(self):
        for name, make in STUDIES.items():
            figure, limit = LIMITS[name]
            with self.subTest(name):
                if 'Games' not in name:
                    result = self.call(f'balance tower --games 1 --max-ticks 1 {make(limit)}')
                    self.assertEqual(result.returncode, 0, result.stderr)
                result = self.call(f'balance tower {make(limit + 1)}')
                self.assertEqual(result.returncode, 2)
                self.assertRegex(result.stderr, rf' {figure}\b')

    def test_files(self):
        for name, make in FILES.items():
            figure, limit = LIMITS[name]
            with self.subTest(name):
                if isinstance(make(limit), str):
                    result = self.call('import gamedata given --out pack', make(limit))
                    self.assertEqual(result.returncode, 0, result.stderr)
                verb = 'sheet given --pack duel --kind card --out new.rules' if name == 'A sheet' else None
                result = self.call(f'import {verb or "gamedata given --out pack"}', make(limit + 1))
                self.assertNotEqual(result.returncode, 0)
                self.assertRegex(result.stderr, rf'given.*\b{figure}\b')

    def test_reports_are_cut_short(self):
        for name, word, line in (('The errors of a pack or a position', 'error', 'const _c$ = missing'),
                                 ('Its warnings', 'warning', 'const c$ = 0')):
            _, limit = CUTS[name]
            for count in limit, limit + 1:
                report = self.call('check ./given', trial.each(count, line)).stderr
                self.assertEqual(report.count(f': {word}: '), limit)
                self.assertEqual(f'Only the first {limit} {word}s' in report, count > limit)


if __name__ == '__main__':
    unittest.main(argv=sys.argv[:1])
