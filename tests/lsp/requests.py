"""What the language server answers, on a copy of the starter game in a folder whose name has a space and an accent."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from editor import Editor, Refusal, edited, path_of, position_of, text_in

CANTRIP = os.environ['CANTRIP']
SOURCE = Path(__file__).resolve().parents[2]
CURSOR = '‸'

EXTRAS = '''enum element { fire, frost }
enum mood { calm, cross }
// Who struck, and how hard.
event struck(agent: player, force: int) seen by agent
query is_dear(c: card) = c.cost > 2
effect kindle(p: player, e: element) { emit struck(p, ordinal(e)) }
mechanic ward(strength: int) on player { field left: int = strength }
'''


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.pack = self.folder / 'my gamé'
        self.pack.mkdir()
        for file in (SOURCE / 'examples/starter').glob('*.rules'):
            shutil.copyfile(file, self.pack / file.name)
        self.write('extras.rules', EXTRAS)
        self.new = self.pack / 'new.rules'
        self.editor = Editor(CANTRIP, self.folder / 'cache')
        self.addCleanup(lambda: self.assertEqual(self.editor.end(), 0))
        self.texts = {}

    def write(self, name, text):
        path = self.pack / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def text_of(self, path):
        return self.texts[path] if path in self.texts else path.read_bytes().decode()

    def put(self, text, path=None):
        path = path or self.new
        self.texts[path] = text
        self.editor.put(path, text)
        return path

    def errors(self, text, path=None):
        """The text that each error marks."""
        return [text_in(text, item['range']) for item in self.editor.wait(self.put(text, path))
                if item['severity'] == 1]

    def at(self, method, marked, path=None, **parameters):
        text = marked.replace(CURSOR, '')
        position = position_of(text, marked.index(CURSOR))
        return self.editor.about(method, self.put(text, path), position=position, **parameters)

    def at_in(self, method, name, marked, **parameters):
        """Asks at a place in one of the pack's files."""
        path = self.pack / name
        self.assertIn(marked.replace(CURSOR, ''), self.text_of(path))
        return self.at(method, self.text_of(path).replace(marked.replace(CURSOR, ''), marked, 1), path, **parameters)

    def line_of(self, location):
        path = path_of(location['uri'])
        return path.name, self.text_of(path).splitlines()[location['range']['start']['line']].strip()


class Diagnostics(Case):
    def test_columns_count_utf16_with_any_line_ending(self):
        for start in '', '\ufeff':
            for ending in '\n', '\r\n', '\r':
                text = f'{start}card é {{ name "😀é😀"; cots 1{ending}  text "🂡"; on played {{ hrut(owner, 1) }} }}'
                self.assertEqual(self.errors(text), ['cots', 'hrut'])

    def test_names_that_differ_in_unicode_form(self):
        for text, severity in ('card e\u0301 {}', 2), ('query _a(): definition of card = e\u0301', 1):
            text = 'card \u00e9 {}\n' + text
            [item] = self.editor.wait(self.put(text))
            self.assertEqual((text_in(text, item['range']), item['severity']), ('e\u0301', severity))
            self.assertIn('differs in Unicode form', item['message'])

    def test_changes_to_ranges(self):
        text = 'card a {\r\n  name "😀"; cost 1\r\n}\r\n'
        self.put(text)
        for old, new in ('cost', 'cots'), ('"😀"', '"é😀😀"'), ('{\r\n ', '{'), ('}\r\n', '\r\n  txet "a"\r\n}'):
            start = text.index(old)
            extent = {'start': position_of(text, start), 'end': position_of(text, start + len(old))}
            self.editor.change(self.new, {'range': extent, 'text': new})
            text = text.replace(old, new)
        self.assertEqual([text_in(text, item['range']) for item in self.editor.wait(self.new)], ['cots', 'txet'])

    def test_an_unsaved_change_reaches_other_files_until_it_is_closed(self):
        game, cards = self.pack / 'game.rules', self.pack / 'cards.rules'
        self.editor.wait(self.put(self.text_of(game).replace('action hurt', 'action harm'), game))
        self.assertIn('hurt', [text_in(self.text_of(cards), item['range']) for item in self.editor.diagnostics[cards]])
        self.editor.close(game)
        self.errors('')
        self.assertEqual(self.editor.diagnostics[cards], [])

    def test_a_file_that_comes_or_changes_on_disk(self):
        self.assertEqual(self.errors('const _a = later'), ['later'])
        self.write('deep/down/later.rules', 'const later = 1')
        self.editor.tell('workspace/didChangeWatchedFiles', changes=[])
        self.assertEqual(self.errors('const _a = later'), [])
        self.write('deep/down/later.rules', 'const much_later = 1')
        self.assertEqual(self.errors('const _a = later'), ['later'])

    def test_slips_in_a_test(self):
        self.assertEqual(self.errors('test "t" { p1 play strkie }'), ['strkie'])

    def test_a_mod_lies_over_its_pack_and_apart_from_other_mods(self):
        self.write('mods/one/more.rules', 'const only_in_one = 1')
        text = 'replace const full_life = only_in_one'
        self.assertEqual(self.errors(text, self.write('mods/one/one.rules', '')), [])
        self.assertEqual(self.errors(text, self.write('mods/two.rules', '')), ['only_in_one'])
        self.assertEqual(self.errors('const _a = only_in_one'), ['only_in_one'])

    def test_a_mod_that_needs_others(self):
        self.write('mods/one/one.rules', '// needs mod: two\nconst first_size = 1')
        self.write('mods/two.rules', '// needs mod: one\nconst second_size = 2')
        three = self.write('mods/three.rules', '')
        text = '\ufeff// Big.\r\n\r\n// needs mod: one \r\nreplace const first_size = second_size'
        self.assertEqual(self.errors(text, three), [])
        self.assertEqual(self.errors('const second_size = first_size', self.pack / 'mods/two.rules'), ['first_size'])

    def test_a_mod_outside_its_pack(self):
        for name, text in [
            ('big/big.rules', '// mod of: ../my gamé/\nreplace const full_life = 20'),
            ('big/tests/a.rules', 'test "t" { expect p1.life == full_life }'),
            ('loose.rules', '// mod of: my gamé\n// needs mod: big\nreplace const mana_a_turn = full_life'),
            ('shipped/a.rules', '// mod of: duel\n// needs mod: forced\nconst _a = hand_size'),
        ]:
            self.assertEqual(self.errors(text, self.write('../' + name, text).resolve()), [], name)

    def test_a_pack_or_a_mod_that_is_named_but_not_there(self):
        for name, line in ('../a/a.rules', '// mod of: /\n'), ('mods/b.rules', '// needs mod: ..\n'):
            self.assertEqual(self.errors('// A.\n' + line, self.write(name, '').resolve()), [line])

    def test_packs_that_share_a_folder_or_have_no_heading(self):
        self.write('../several/a.rules', 'pack a {}\nconst _size = 1')
        self.assertEqual(self.errors('pack b {}\nconst _size = 2', self.write('../several/b.rules', '').resolve()), [])
        self.write('../plain/a.rules', 'const size = 1')
        path = self.write('../plain/tests/b.rules', '').resolve()
        self.assertEqual(self.errors('test "t" { expect size == 1 }', path), [])

    def test_quick_fixes(self):
        for wrong, right in [
            ('card é { name "😀"; cots 1 }', 'card é { name "😀"; cost 1 }'),
            ('on struck { agent.life = 1 }', 'on struck { event.agent.life = 1 }'),
            ('on struck { event.agent.lfie = 1 }', 'on struck { event.agent.life = 1 }'),
            ('suffix dozen = 12\nconst _a = 2dozne', 'suffix dozen = 12\nconst _a = 2dozen'),
            ('extend player { life @metre(3) }', 'extend player { life @meter(3) }'),
            ('test "t" { blocked p1 play mend by game.affrod }', 'test "t" { blocked p1 play mend by game.afford }'),
            ('// A.\r\n\r\ncard a { with exhausts }', '// A.\r\n\r\nuse exhaust\r\ncard a { with exhausts }'),
        ]:
            whole = {'start': position_of(wrong, 0), 'end': position_of(wrong, len(wrong))}
            [action] = self.editor.about('codeAction', self.put(wrong), range=whole, context={'only': ['quickfix']})
            self.assertEqual(edited(wrong, action['edit']['changes'][self.new.as_uri()]), right)


class Completion(Case):
    def offers(self, marked):
        items = self.at('completion', marked)['items']
        return [item['label'] for item in sorted(items, key=lambda item: item['sortText'])]

    def test_what_fits_and_what_does_not(self):
        card = 'card a {\n  on played {\n    %s\n  }\n  field charge: int\n}\n'
        for marked, present, absent in [
            (card % 'owner.‸', 'life hand foe draw seat ward', 'cost is_dear strike if'),
            (card % 'self.‸', 'cost charge is_dear zone', 'life ward'),
            (card % 'self.definition.‸', 'cost', 'charge'),
            (card % 'event.‸', 'agent card', 'life force'),
            (card % '‸', 'hurt charge owner let move', 'is_dear strike count'),
            (card % 'let mine = 1\n    hurt(owner, ‸', 'mine charge full_life', 'let'),
            (card % 'if owner.life > 1 { let inner = 1 }\n    hurt(owner, ‸)', 'charge', 'inner'),
            (card % 'for c in owner.hand { if c.‸', 'cost', 'life'),
            (card % 'if count(owner.hand where it.‸', 'cost', 'life'),
            (card % 'if count(owner.‸ {\n    }', 'hand', 'cost'),
            (card % 'if any c in owner.‸', 'hand', 'cost'),
            (card % 'let n = if owner.‸', 'life', 'cost'),
            (card % 'move(first(owner.‸', 'hand', 'cost'),
            (card % 'kindle(owner, element.‸', 'fire frost', 'calm life'),
            (card % 'kindle(owner, ‸', 'fire frost', 'calm'),
            (card % 'emit ‸', 'struck', 'moved on_hurt played'),
            (card % 'fail("😀 {owner.‸', 'life', 'cost'),
            (card % 'if self is ‸', 'card strike', 'ward life'),
            (card % 'if self.zone is ‸', 'hand armour', 'card'),
            ('card a {\n  on played {\n    owner.li‸', 'life', 'hand'),
            ('const broken = )\ncard a { on played { owner.‸ } }', 'life', 'cost'),
            ('card a {\non played {\nlet p = owner\np.‸\n}\n}', 'life', 'cost'),
            ('rule r {\n  trigger on_hurt_attempt\n  if ‸\n}', 'event count is_dear', 'hurt move ask'),
            ('on on_hurt_attempt { ‸ }', 'cancel_hurt', 'cancel_play'),
            ('rule r {\n  ‸\n}', 'trigger veto', 'life field'),
            ('on ‸', 'struck played on_hurt_attempt setup', 'life hurt'),
            ('on changed(‸', 'life mana', 'cost'),
            ('card a { on played in ‸', 'hand armour', 'life'),
            ('card a {\n  ‸\n}', 'cost name rule with', 'life owner use'),
            ('card a { with ‸ }', 'ward spends', 'card'),
            ('mechanic m(n: int) on player { on struck { this.‸', 'n bearer', 'life'),
            ('effect e(p: ‸', 'int player element list', 'strike'),
            ('‸', 'card kind rule test', 'life'),
            ('use ‸', 'exhaust stack', 'card'),
            ('test "t" {\n  ‸\n}', 'given expect p1', 'rule'),
            ('test "t" {\n  p1 ‸\n}', 'play end_turn answer', 'hurt'),
            ('test "t" {\n  p1 play ‸\n}', 'strike mend', 'fire life'),
            ('test "t" {\n  given { p1 { ‸', 'life hand', 'cost'),
            ('test "t" {\n  given { p1 { hand [‸] } }\n}', 'strike', 'fire'),
            ('test "t" {\n  expect p1.‸\n}', 'life', 'draw'),
        ]:
            with self.subTest(marked):
                offers = set(self.offers(marked))
                self.assertEqual(set(present.split()) - offers, set())
                self.assertEqual(set(absent.split()) & offers, set())

    def test_the_wanted_type_comes_first(self):
        self.assertEqual(self.offers('on struck { kindle(event.agent, ‸')[:2], ['fire', 'frost'])
        self.assertEqual(self.offers('card a { tags [‸')[0], 'attack')
        self.assertEqual(self.offers('card a { on played { hurt(‸')[0], 'owner')

    def test_nothing_in_prose_or_for_a_new_name(self):
        for marked in '// owner.‸', 'card a { text "see owner.‸" }', 'card ‸', 'on setup { let ‸', 'const a = 1‸':
            self.assertEqual(self.offers(marked), [], marked)

    def test_a_large_pack_offers_the_same_and_cuts_a_long_list(self):
        self.write('many.rules', ''.join(f'card c{i} {{ cost 1; on played {{ }}; text "{"x" * 600}" }}\n'
                                         for i in range(1000)))
        self.assertIn('life', self.offers('card a { cost 1; on played { owner.‸ }; name "A" }'))
        self.assertIn('life', self.offers('const broken = )\ncard a { cost 1; on played { owner.‸ }; name "A" }'))
        self.assertTrue(self.at('completion', 'const a = c‸')['isIncomplete'])
        self.assertEqual(self.offers('const a = c999‸'), ['c999'])


class Reading(Case):
    def hover(self, marked):
        return self.at('hover', marked)['contents']['value']

    def test_hover(self):
        for marked, parts in [
            ('on struck { event.agent.li‸fe = 1 }', ['field life: int', 'Seen by all.', 'What has no `seen by`']),
            ('on struck { shuffle(event.agent.‸deck) }', ['zone deck: card', 'Seen by nobody']),
            ('extend player { deck seen by owner }\non struck { shuffle(event.agent.‸deck) }', ['Seen by its owner']),
            ('on struck { let a‸ll_cards = event.agent.hand }', ['list of card']),
            ('on struck { for c in event.agent.hand { discard(c‸) } }', ['`card`']),
            ('const _a = ‸frost', ['frost: element']),
            ('card a { on played if self.is_de‸ar { } }', ['query is_dear(c: card) = c.cost > 2', '`bool`']),
            ('card a { on played { draw(own‸er, 1) } }', ['owner: player']),
            ('on setup { ‸shuffle(players[0].deck) }', ['shuffle(zone)']),
            ('on mov‸ed { }', ['moved(entity: entity']),
            ('// ``` <b>\nconst ‸_a = 1', ['````cantrip\n// ``` <b>\nconst _a = 1\n````']),
        ]:
            for part in parts:
                self.assertIn(part, self.hover(marked))
        self.assertIsNone(self.at('hover', 'const _a = 1 ‸ // life'))

    def test_who_emits_an_event_and_who_hears_it(self):
        text = self.hover('card torch { on played { kindle(owner, fire) } }\nrule wince { trigger str‸uck; do { } }')
        about, rest = text.split('emitted by')
        emitters, hearers = rest.split('heard by')
        self.assertIn('// Who struck, and how hard.', about)
        self.assertIn('Seen by its `agent`', about)
        self.assertEqual((emitters.count('\n- '), hearers.count('\n- ')), (1, 1))
        self.assertIn(f'[`torch.played`](<{self.new.as_uri()}#L1>)', emitters)
        self.assertIn('game.wince', hearers)
        emitters, hearers = self.hover('on on_hurt_att‸empt { }').split('heard by')
        self.assertTrue('strike.played' in emitters and 'mend.played' not in emitters and 'shield.absorb' in hearers)

    def test_definition(self):
        for marked, file, start in [
            ('card é { name "😀"; on played { hurt‸(owner, 1) } }', 'game.rules', 'action hurt('),
            ('on on_hurt_att‸empt { }', 'game.rules', 'action hurt('),
            ('on struck if event.‸force > 0 { }', 'extras.rules', 'event struck('),
            ('test "t" { p1 play me‸nd }', 'cards.rules', 'card mend {'),
            ('const broken = )\nconst _a = full_‸life', 'game.rules', 'const full_life'),
        ]:
            name, line = self.line_of(self.at('definition', marked))
            self.assertEqual((name, line[:len(start)]), (file, start))

    def test_a_standard_module_opens_as_a_read_only_copy(self):
        location = self.at('definition', 'on setup { dr‸aw(players[0], 1) }')
        path = path_of(location['uri'])
        self.assertEqual(path.read_bytes(), (SOURCE / 'rules/std' / path.name).read_bytes())
        self.assertEqual((text_in(self.text_of(path), location['range']), path.stat().st_mode & 0o222), ('draw', 0))
        self.assertEqual(self.editor.wait(self.put(self.text_of(path), path)), [])
        self.assertEqual(path_of(self.at('definition', 'use tu‸rns')['uri']).name, 'turns.rules')

    def test_references_reach_into_mods(self):
        self.write('mods/rich.rules', 'replace const mana_a_turn = 9\nconst _twice = mana_a_turn * 2')
        found = self.at_in('references', 'game.rules', 'const mana_a‸_turn', context={'includeDeclaration': True})
        self.assertEqual([self.line_of(location)[1] for location in found], [
            'const mana_a_turn = 3', 'event.agent.mana = mana_a_turn', 'replace const mana_a_turn = 9',
            'const _twice = mana_a_turn * 2'])

    def test_signature_help(self):
        for marked, active in [
            ('on setup { hurt(‸', 'target: player'),
            ('on setup { hurt(first([players[0], players[1]]), (1 + ‸', 'amount: int'),
            ('on setup { players[0].kindle(‸) }', 'e: element'),
            ('on setup { emit struck(players[0],\n  ‸', 'force: int'),
            ('on setup { attach(players[0], ward(‸', 'strength: int'),
            ('on setup { move(a, "b, c", ‸', 'place'),
            ('effect é𐐀(a: int, b: int) { }\non setup { é𐐀(1, ‸', 'b: int'),
        ]:
            answer = self.at('signatureHelp', marked)
            signature = answer['signatures'][answer['activeSignature']]
            start, end = signature['parameters'][answer['activeParameter']]['label']
            self.assertEqual(signature['label'].encode('utf-16-le')[2 * start:2 * end].decode('utf-16-le'), active)
        self.assertIsNone(self.at('signatureHelp', 'on setup { hurt(a, 1) ‸ }'))

    def test_outline(self):
        text = 'card a { name "😀"; field n: int; on played { } }\nconst b = )\nenum e { x }\ntest "t" { playable }'
        entries = self.editor.about('documentSymbol', self.put(text))
        self.assertEqual([(entry['name'], [child['name'] for child in entry.get('children', [])]) for entry in entries],
                         [('a', ['n', 'on played']), ('e', ['x']), ('t', [])])
        self.assertEqual(text_in(text, entries[0]['children'][0]['range']), 'field n: int')
        self.assertEqual(text_in(text, entries[0]['selectionRange']), 'a')


class Renaming(Case):
    def rename(self, name, marked, new_name):
        for uri, edits in self.at_in('rename', name, marked, newName=new_name)['changes'].items():
            path = path_of(uri)
            path.write_bytes(edited(self.text_of(path), edits).encode())
            self.put(path.read_bytes().decode(), path)

    def test_the_pack_and_its_mod_pass_their_tests_afterwards(self):
        mod = self.write('mods/m.rules', '// 😀\r\nextend card shield { name "😀"; on on_hurt { owner.life += 0 } }\r\n')
        self.rename('game.rules', 'action hu‸rt', 'blessé')
        self.rename('cards.rules', 'owner.li‸fe', 'vie')
        self.rename('mods/m.rules', 'shi‸eld', 'écu')
        self.rename('cards.rules', 'zone ‸armour', 'kit')
        self.rename('game.rules', 'for ‸p in', 'each_one')
        self.assertEqual(self.text_of(mod),
                         '// 😀\r\nextend card écu { name "😀"; on on_blessé { owner.vie += 0 } }\r\n')
        self.assertIn('cancel_blessé "The shield breaks."', self.text_of(self.pack / 'cards.rules'))
        self.assertIn('all p in players: p.vie <= full_life', self.text_of(self.pack / 'game.rules'))
        subprocess.run([CANTRIP, 'test', self.pack, '--with', 'm'], check=True, capture_output=True)

    def test_from_a_mod_outside_its_pack(self):
        path = self.write('../big/game.rules', '').resolve()
        answer = self.at('rename', '// mod of: ../my gamé\nreplace const mana_a_‸turn = 9', path, newName='income')
        self.assertEqual({path_of(uri): len(edits) for uri, edits in answer['changes'].items()},
                         {path: 1, self.pack / 'game.rules': 2})
        with self.assertRaisesRegex(Refusal, 'a shipped pack needs'):
            self.at('rename', '// mod of: duel\nconst _a = ‸hand_size', path, newName='zap')

    def test_a_hint_that_names_the_field(self):
        path = self.write('unit.rules', 'kind unit { const most: int; field hp: int @health("most") }')
        self.rename('unit.rules', 'const ‸most', 'full')
        self.assertEqual(self.text_of(path), 'kind unit { const full: int; field hp: int @health("full") }')

    def test_refusals(self):
        self.write('more.rules', 'on struck { let bonus = 1; event.agent.life = bonus + full_life }\n'
                   'extend game { zone armour: card }\nreplace effect discard_hand(p: player) { }')
        self.write('space.rules', 'kind body { field at: point; const radius: int = 2 }\nbody ball {}\n'
                   'on struck { destroy(within(every(body), (0, 0), 5)) }')
        self.write('mods/m.rules', 'const in_the_mod = full_life')
        for name, marked, new_name, words in [
            ('game.rules', 'start_‸turn(p', 'take_one', 'standard module'),
            ('more.rules', 'effect dis‸card_hand', 'bin', 'standard module'),
            ('game.rules', 'shu‸ffle', 'mix', 'that the pack declares'),
            ('game.rules', 'const ‸full_life', 'two words', 'cannot be a name'),
            ('game.rules', 'const ‸full_life', 'where', 'cannot be a name'),
            ('game.rules', 'const ‸full_life', 'mana_a_turn', 'already declared'),
            ('game.rules', 'const ‸full_life', 'in_the_mod', 'mods/m.rules'),
            ('more.rules', 'let ‸bonus', 'full_life', 'would change what the name at more.rules:1'),
            ('extras.rules', 'query ‸is_dear', 'shuffle', 'would'),
            ('more.rules', 'zone ‸armour', 'shelf', 'something else'),
            ('space.rules', 'const ‸radius', 'size', 'would change the game'),
        ]:
            with self.subTest(marked), self.assertRaisesRegex(Refusal, words):
                self.at_in('rename', name, marked, newName=new_name)
        self.put('const broken = full_life +')
        with self.assertRaisesRegex(Refusal, 'mend the error at new.rules:1'):
            self.at_in('rename', 'game.rules', 'const ‸full_life', newName='top')


class Formatting(Case):
    def formatted(self, text):
        return edited(text, self.editor.about('formatting', self.put(text), options={}))

    def test_line_endings_and_a_mark_stay(self):
        self.assertEqual(self.formatted('\ufeffconst  a=1\r\nconst b="😀"'), '\ufeffconst a = 1\r\nconst b = "😀"\r\n')

    def test_a_syntax_error_changes_nothing(self):
        self.assertEqual(self.formatted('const  a='), 'const  a=')


class Lenses(Case):
    def test_a_failure_shows_at_its_line_until_the_next_change(self):
        text = 'test "good" { expect p1.life == 12 }\r\ntest "bad 😀" { playable; expect p1.life == 11\r\n}\r\n'
        lenses = self.editor.about('codeLens', self.put(text))
        self.assertEqual([lens['range']['start']['line'] for lens in lenses], [0, 0, 1])
        results = [self.editor.ask('workspace/executeCommand', command=lens['command']['command'],
                                   arguments=lens['command']['arguments']) for lens in lenses]
        self.assertEqual([(result['passed'], result['failed']) for result in results], [(1, 0), (1, 1), (0, 1)])
        self.assertEqual(self.editor.shown, ['Passed: good', '1 passed, 1 failed', 'Failed: bad 😀'])
        [failure] = self.editor.diagnostics[self.new]
        self.assertEqual(text_in(text, failure['range']), 'expect p1.life == 11')
        self.assertRegex(failure['message'], r'(?s)does not hold.*12')
        self.assertEqual(self.errors(text + ' '), [])
        self.assertEqual(self.editor.about('codeAction', self.new, range=lenses[2]['range']), [lenses[2]['command']])

    def test_no_notice_holds_a_link(self):
        name = '[see](command:quit)'
        self.put(f'test "{name}" {{ playable }}')
        self.editor.ask('workspace/executeCommand', command='cantrip.runTests', arguments=[self.new.as_uri(), name])
        self.assertEqual(self.editor.shown, ['Passed: [see] (command:quit)'])
        self.write(name + '.rules', 'const _a = missing')
        with self.assertRaisesRegex(Refusal, r'at \[see\] \(command'):
            self.at_in('rename', 'game.rules', 'const ‸full_life', newName='top')


if __name__ == '__main__':
    unittest.main()
