"""The language server answers malformed messages with errors, and survives broken rules.

The suite tries a sample of the prefixes and edits. With LSP_PREFIXES=1 it tries every prefix of every shipped file,
LSP_EDITS sets the number of edits to each file, and LSP_FILES is a pattern for the files to take."""
import os
import random
import re
import subprocess
import unittest
from pathlib import Path

from editor import Editor, Refusal, position_of

CANTRIP = os.environ['CANTRIP']
SOURCE = Path(__file__).resolve().parents[2]
FILES = sorted(path for folder in ('rules', 'examples') for path in (SOURCE / folder).rglob('*.rules')
               if re.search(os.environ.get('LSP_FILES', ''), str(path)))
IS_SAMPLE = 'LSP_PREFIXES' not in os.environ and 'LSP_EDITS' not in os.environ
PIECES = [*'{}()[]".,:;@#=\n\r\0\\', '//', '😀', 'é', '\ufeff', ' in ', 'replace ', 'extend ', 'event.', '"{']
AT_A_PLACE = ['completion', 'hover', 'signatureHelp', 'definition', 'prepareRename', 'references', 'rename']
REQUEST_FAILED = -32803


class Case(unittest.TestCase):
    def setUp(self):
        self.editor = Editor(CANTRIP)
        self.addCleanup(lambda: self.assertEqual(self.editor.end(), 0))


class BrokenRules(Case):
    def ask(self, method, path, position):
        try:
            self.editor.about(method, path, position=position, newName='renamed',
                              range={'start': position_of('', 0), 'end': position})
        except Refusal as refusal:
            self.assertEqual(refusal.code, REQUEST_FAILED, refusal)

    def files(self, generator):
        for path in generator.sample(FILES, min(len(FILES), 10)) if IS_SAMPLE else FILES:
            text = path.read_text(encoding='utf-8')
            self.editor.put(path, text)
            self.assertEqual(self.editor.wait(path), [], path)
            yield path, text
            self.editor.close(path)

    def test_prefixes(self):
        generator = random.Random(1)
        stride = int(os.environ.get('LSP_PREFIXES', 0))
        for path, text in self.files(generator):
            for end in range(0, len(text), stride) if stride else generator.sample(range(len(text)), 4):
                with self.subTest(path=path, end=end):
                    self.editor.put(path, text[:end])
                    self.editor.wait(path)
                    for method in AT_A_PLACE[:3]:
                        self.ask(method, path, position_of(text, end))

    def test_random_edits(self):
        generator = random.Random(2)
        for path, original in self.files(generator):
            text = original
            for count in range(int(os.environ.get('LSP_EDITS', 3))):
                if count % 4 == 3:
                    text = original
                    self.editor.put(path, text)
                start, other = generator.randrange(len(text) + 1), generator.randrange(len(original))
                end = min(len(text), start + generator.choice([0, 0, 1, 5, 60]))
                new = generator.choice(['', generator.choice(PIECES), original[other:other + generator.randrange(40)]])
                extent = {'start': position_of(text, start), 'end': position_of(text, end)}
                self.editor.change(path, {'range': extent, 'text': new})
                text = text[:start] + new + text[end:]
                with self.subTest(path=path, count=count):
                    self.editor.wait(path)
                    for method in [*AT_A_PLACE, 'codeAction', 'codeLens', 'documentSymbol', 'formatting']:
                        self.ask(method, path, position_of(text, generator.choice([start, other])))


class MalformedMessages(Case):
    def assert_refused(self, code):
        with self.assertRaises(Refusal) as caught:
            self.editor.answer()
        self.assertEqual(caught.exception.code, code)

    def test_bodies(self):
        for body, code in [
            (b'', -32700), (b'{"id": 1', -32700), (b'\xff\\', -32700), (b'[' * 100000, -32700),
            (b'[]', -32600), (b'7', -32600), ({'id': 1}, -32600), ({'id': 1, 'method': 5}, -32600),
            ({'id': {}, 'method': 'shutdown'}, -32600), ({'id': 1, 'method': 'initialize'}, -32600),
            ({'id': 'a', 'method': 'nonsense'}, -32601), ({'id': 1, 'method': 'textDocument/didOpen'}, -32601),
            ({'id': 1, 'method': 'workspace/executeCommand', 'params': {'command': 'other'}}, -32602),
        ]:
            self.editor.send(body)
            self.assert_refused(code)

    def test_headers(self):
        for data in (b'Content-Length: x\r\n\r\n', b'Content-Length: -1\r\n\r\n', b'x' * 100000 + b'\r\n\r\n',
                     b'Content-Type: a\r\n\r\n{}', b'Content-Length: 3\r\n\r\n{"a": 1}'):
            self.editor.write(data)
            self.assert_refused(-32700)

    def test_parameters(self):
        path = Path('/nowhere/a.rules')
        self.editor.put(path, 'const a = 1')
        for method in AT_A_PLACE + ['codeAction']:
            for document, position in [(5, {'line': 0, 'character': 0}), ({'uri': 'file:///other'}, {}),
                                       ({'uri': path.as_uri()}, {'line': -1, 'character': 0}),
                                       ({'uri': path.as_uri()}, {'line': '0', 'character': 0.5})]:
                self.editor.send({'id': 1, 'method': 'textDocument/' + method,
                                  'params': {'textDocument': document, 'position': position, 'range': position}})
                self.assert_refused(-32602)
        self.assertIsNone(self.editor.about('hover', path, position={'line': 2**62, 'character': 2**62}))
        self.editor.tell('textDocument/didOpen', textDocument={'uri': 'file:///b.rules'})
        self.editor.change(path, {'text': ''}, {'range': 1, 'text': ''})
        self.assertEqual(len(self.editor.about('documentSymbol', path)), 1)
        self.assertEqual(len(self.editor.shown), 2)

    def test_a_buffer_that_is_no_file(self):
        self.editor.tell('textDocument/didOpen', textDocument={'uri': 'untitled:1', 'version': 1, 'text': 'const = '})
        report = self.editor.receive()['params']
        self.assertEqual((report['uri'], len(report['diagnostics'])), ('untitled:1', 1))

    def test_broken_characters_are_errors_in_the_rules(self):
        self.editor.send(b'{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "untitled:1", "text":'
                         b'"// \\ud83d\\ude00 \\\\ud83d\\nconst a = \xff\\nconst b = \\ud83d\\nconst c = \\ude00"}}}')
        found = [item['range']['start'] for item in self.editor.receive()['params']['diagnostics']]
        self.assertEqual(found, [{'line': line, 'character': 10} for line in (1, 2, 3)])

    def test_order_and_ending(self):
        early = Editor(CANTRIP, initializes=False)
        with self.assertRaises(Refusal) as caught:
            early.ask('shutdown')
        self.assertEqual(caught.exception.code, -32002)
        early.process.communicate(b'Content-Length: 99999999999\r\n\r\n{')
        self.assertEqual(early.process.returncode, 1)
        self.assertEqual(subprocess.run([CANTRIP, 'lsp', 'duel'], capture_output=True).returncode, 2)


if __name__ == '__main__':
    unittest.main()
