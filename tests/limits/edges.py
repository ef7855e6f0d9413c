"""For each row of doc/limits.md that is about the library, an input that is exactly as large as it is asked to be."""
import collections

from trial import TABLE, Trial, each, effects

# `has_place` says whether the refusal must name a line. One that is `slow` is tried only past its limit, and one that
# is `loose` is about as large as asked, and is tried well below the limit and somewhat above it.
Edge = collections.namedtuple('Edge', 'make has_place slow loose', defaults=(True, False, False))

PROBED = ['record', 'start', 'debug describe']
DEBUGGED = ['debug goto end', 'debug why']


def rules(text, *calls):
    return Trial(TABLE + text, calls or PROBED)


def terms(n):
    """The argument is 1,000 terms, and each clause is six more than that. The block, `let` and list are three."""
    reads, rest = divmod(n - 1003, 1006)
    return Trial('event go from host\n'
                 f'trigger t(x: list of player) {{ trigger go\n{each(reads, "if false and count(x) > 0")} }}\n'
                 f'on t([{each(999, "players", ", ")}]) {{ let _x = [{each(rest, "0", ", ")}] }}')


def instructions(n):
    """Each `return` has to end every `together` around it."""
    return effects('together {' * 49 + 'return\n' * (n // 50) + '}' * 49)


def slots(n):
    whole, rest = divmod(n - 1, 1000)
    return Trial(each(whole, 'kind k$ { field f[1..1000]: int }') + f'\nkind last {{ field f[0..{rest}]: int }}')


def many_rules(n):
    whole, rest = divmod(n - 1000, 1000)
    return Trial(f'event go\nmechanic m {{ {each(1000, "on go { }")} }}\n' + each(whole, 'entity e$ { with m }') + '\n'
                 + each(rest, 'on go { }'))


def members(n):
    """The game, a player and `entity` have three each. Each k has 5,000."""
    whole, rest = divmod(n - 9, 5000)
    wide = each(4, 'field f$[1..1000]: int') + '\nfield g[1..997]: int'
    return Trial(f'kind k {{ {wide} }}\n' + each(whole - 1, 'kind k$ : k { }')
                 + f'\nkind last {{ {each(rest - 3, "field h$: int")} }}')


def chain(n):
    """Each query is two levels: itself and its value. The rule's block, its assignment and its call are three."""
    queries, has_sign = divmod(n - 3, 2)
    return effects(f'game.total = q{queries - 1}()',
                   f'query q0() = {"-" * has_sign}1\n' + each(queries - 1, 'query q^() = q$()'), DEBUGGED)


def terrain(rows, code='game.total = route((1, 1), (2, 2), 1, [wall]).x'):
    lines = '\n'.join(f'"{row}"' for row in rows)
    return effects(code, f'terrain ground cell 10 {{ floor "."; wall "#"\n{lines} }}')


def corners(n):
    """A pillar has four corners, and a wall in a corner of the map has one."""
    whole, rest = divmod(n, 4)
    return terrain(['#' * rest + '.' * (2 * whole + 3 - rest), '.' * (2 * whole + 3), '..' + '#.' * whole + '.',
                    '.' * (2 * whole + 3)])


def boxes(n):
    """A board of squares has no outer corners, and about three boxes for each cell."""
    return terrain(['#.' * 8, '.#' * 8] * (n // 88))


def terrain_members(n):
    characters = [chr(code) for code in range(35, 127) if chr(code) not in '\\{}']
    key = '\n'.join(f'm{i} "{characters[i]}"' for i in range(n))
    return rules(f'terrain ground cell 10 {{ {key}\n"#" }}')


def nested_reads(n):
    fields = each(n + 1, 'field f$: int')
    return effects('game.total = game.f0', f'extend game {{ {fields} }}\n'
                   + each(n, 'modifier m$ { game.f$ += game.f^ + 1 }'), ['view 0', 'debug account game.f0'])


def boxed(n):
    return effects(f'let outer = create(box, game.pile)\nrepeat {n - 1} {{ outer = create(box, outer.inside) }}',
                   'thing box { zone inside: thing seen by all }', ['view 1', 'reload'])


def settings(n):
    whole, rest = divmod(n - 1, 100)
    return Trial(TABLE, ['start'], f'game {{ pile [chip * {whole} {{ {each(100, "n 1")} }}, '
                                   f'chip {{ {each(rest, "n 1")} }}] }}')


def wide(code):
    return effects(code, f'thing wide {{ {each(8, "field f$[1..1000]: int")} }}')


EDGES = {
    'Rule text': Edge(lambda n: Trial(['//' + ' ' * (2**20 - 2)] * (n >> 20) + [' ' * (n % 2**20)]), slow=True),
    'Files': Edge(lambda n: Trial([''] * n), slow=True),
    'Expressions and statements': Edge(terms),
    'Instructions': Edge(instructions, loose=True),
    'Fields and zones declared': Edge(slots, slow=True),
    'Rules': Edge(many_rules, slow=True),
    'Members': Edge(members),
    'Values in constants': Edge(lambda n: Trial(
        f'const a = 1..100000\nconst _b = [{each(n // 100000, "a", ", ")}]'), loose=True),
    'Steps in migrations': Edge(lambda n: Trial(
        f'kind card {{ }}\npack p {{ version 2 }}\nmigration to 2 {{\n{each(n, "remove card c$")}\n}}')),
    'Names of zones': Edge(lambda n: Trial(f'extend game {{ {each(n, "zone z$: entity")} }}', PROBED)),
    'Enums with a member of one name': Edge(lambda n: rules(each(n, 'enum e$ { same }'))),
    'Players': Edge(lambda n: rules(f'pack p {{ players {n} }}', 'start', f'view {n}', 'reload')),
    'Ticks in a second': Edge(lambda n: rules(f'pack p {{ ticks {n} }}')),

    'Bytes in a name': Edge(lambda n: effects(f'create({"x" * n}, game.pile)', f'thing {"x" * n} {{ }}', ['reload'])),
    'Inheritance': Edge(lambda n: rules('kind k0 { }\n' + each(n - 2, 'kind k^ : k$ { }'))),
    'Fields and zones of one kind': Edge(lambda n: rules(f'kind k {{ {each(n - 3, "field f$: int")} }}')),
    'Mechanics given by `with`': Edge(lambda n: rules(
        f'mechanic m {{ }}\nkind k {{ with m }}\nk last {{ {each(n - 1, "with m")} }}')),
    'Members replaced or removed': Edge(lambda n: rules(each(n, 'rule r$ { trigger go; do { } }\nremove rule r$'))),
    'Values of an index': Edge(lambda n: rules(f'extend game {{ field f[1..{n}]: int }}')),
    'Members of an enum in a set': Edge(lambda n: rules(
        f'enum e {{ {each(n, "m$")} }}\nextend game {{ field f: set of e = [m{n - 1}] }}', 'start', 'reload')),
    'Parameters': Edge(lambda n: effects(f'emit e({each(n, "$", ", ")})', f'event e({each(n, "a$: int", ", ")})')),
    'Hints': Edge(lambda n: rules(f'kind k @first {{ }}\nk last {each(n - 1, "@h$", " ")} {{ }}')),
    'Priority': Edge(lambda n: rules(f'on go priority {n} {{ }}')),
    'Lines in a modifier': Edge(lambda n: rules(f'modifier m {{ {each(n, "game.total += 1")} }}')),
    '`if` clauses in an action': Edge(lambda n: rules(
        f'action a(agent: player from players) {{ {each(n, "if game.total <= $")} }}', 'start', 'play 1')),
    'Named triggers within one another': Edge(lambda n: rules(
        'trigger t0 { trigger go }\n' + each(n - 1, 'trigger t^ { trigger t$ }') + f'\non t{n - 1} {{ }}')),
    '`let` clauses in an invariant': Edge(lambda n: rules(
        f'invariant i {{ trigger go\n{each(n, "let v$ = $")}\nafterwards v0 == 0 }}', 'explore 1')),

    'Nesting': Edge(lambda n: effects('together {' * (n - 1) + '}' * (n - 1), '', ['debug describe'])),
    'Nesting through calls': Edge(chain),
    'Registers': Edge(lambda n: Trial(f'effect _f() {{ {each(n - 2, "let _v$ = 0")} }}', PROBED)),
    'A number': Edge(lambda n: effects(f'game.total = {n}', '', ['reload'])),
    "Digits after a number's point": Edge(lambda n: rules('const _c = 1.' + '0' * n)),
    'Numbers in a constant range': Edge(lambda n: rules(f'const _c = 1..{n}')),
    'Copies in a constant': Edge(lambda n: rules(f'const _c = chip * {n}')),
    'Bytes in a text': Edge(lambda n: rules(f'thing t {{ text "{"x" * n}" }}')),
    'Names in braces': Edge(lambda n: effects(f'if ask players[0] "{"{game.total}" * n}" {{ }}', '', ['view 1'])),
    'Names joined by dots in braces': Edge(lambda n: rules(
        f'extend thing {{ on go {{ fail("{{self{".link" * (n - 1)}}}") }} }}')),
    '`let` lines': Edge(lambda n: rules(f'test "t" {{\n{each(n, "let n$ = $")}\n}}')),

    'Cells along a terrain': Edge(lambda n: terrain(['.' * n] * n)),
    'Members of a terrain': Edge(terrain_members),
    'Outer corners of blocked cells': Edge(corners),
    'Boxes of a map': Edge(boxes, loose=True),
    'Points in a grid': Edge(lambda n: rules(
        f'action a(agent: player from players, at: point from grid((1, 0), ({n}, 0), 1)) {{ }}', 'start', 'view 1')),

    'Events in a command': Edge(lambda n: effects(f'repeat {n - 1} {{ game.total += 1 }}')),
    'Steps in a command': Edge(lambda n: effects(f'repeat {n} {{ }}')),
    'Modifiers and vetoes that read one another': Edge(nested_reads),
    'Entities inside one another': Edge(boxed),
    'Mechanics attached to one entity': Edge(lambda n: effects(f'repeat {n} {{ attach(game, m) }}', 'mechanic m { }',
                                                               ['view 0', 'reload'])),
    "Items in a field's list": Edge(lambda n: effects(
        f'game.kept = 1..{n}', 'extend game { field kept: list of int seen by all }', ['view 0', 'reload'])),
    'Moves on offer': Edge(lambda n: rules(f'action a(agent: player from players[0], k: int from 1..{n}) {{ }}',
                                           'start', 'list 0')),
    'A coordinate': Edge(lambda n: effects(f'game.total = {n}\ngame.total = (game.total, 0).x')),
    'Memory for entities': Edge(lambda n: wide(f'repeat {n // 64000} {{ create(wide) }}'), loose=True),
    'Memory for lists': Edge(lambda n: effects(
        f'let a = 1..50; repeat {n // 408} {{ game.total = count(take(a + 1, 1)) }}'), loose=True),
    'Memory for the queue': Edge(lambda n: effects(
        f'create(chip * 1000); repeat {n // 16000} {{ emit e }}; finish([])', 'event e\nextend chip { on e { } }'),
        loose=True),

    'A position': Edge(lambda n: Trial(TABLE, ['start'], '//' + ' ' * (n - 2)), has_place=False, slow=True),
    'Entities in a position': Edge(lambda n: Trial(TABLE, ['start', 'reload'], f'game {{ pile [chip * {n}] }}')),
    'Settings in a position': Edge(settings),
    'Items in an option': Edge(lambda n: rules('option given: list of int = []', 'option ' + each(n, '$', ','),
                                               'record', 'start', 'reload', 'replay'), has_place=False),
    'A journal': Edge(lambda n: rules('', f'replay {n}'), has_place=False, slow=True),
    "Ticks in one command's text": Edge(lambda n: rules('', 'record', 'start', f'apply host tick {n}', 'replay'),
                                        has_place=False),
    'An expression': Edge(lambda n: rules('', 'start', 'evaluate 1' + ' ' * (n - 1)), has_place=False, slow=True),
    'A request to the debugger': Edge(lambda n: rules('', 'record', 'start', 'debug print 1' + ' ' * (n - 4) + '+ 1'),
                                      has_place=False, slow=True),
    'Playouts of `mcts`': Edge(lambda n: rules('action a(agent: player from players) { }', 'start',
                                               f'suggest mcts:{n}'), has_place=False),
}


def nest(opening, middle, closing=''):
    return lambda n: opening * n + middle + closing * n


def deep_value(make):
    return lambda n: effects(f'game.total = {make(n)}', 'query same_as(x: int) = x', DEBUGGED)


def deep_block(make):
    return lambda n: effects(make(n), '', DEBUGGED)


def deep_calls(declaration, first):
    """Each is declared before the one that it uses, and so has to check that on the way."""
    return lambda n: Trial(TABLE + each(n, declaration) + '\n' + first.replace('$', str(n)), ['describe', *PROBED])


# Inputs that are nested so deep. None may take more stack than is promised, whether it is accepted or not.
DEEP = {
    'parentheses': deep_value(nest('(', 'game.total', ')')),
    'lists': deep_value(lambda n: f'count({nest("[", "game.total", "]")(n)})'),
    'arguments': deep_value(nest('same_as(', 'game.total', ')')),
    'built-ins': deep_value(nest('abs(', 'game.total', ')')),
    'signs': deep_value(nest('- ', 'game.total')),
    'sums': deep_value(nest('', 'game.total', ' + game.total')),
    'sums of sums': deep_value(nest('(', 'game.total', ')' + ' + game.total' * 6)),
    'choices': deep_value(nest('if game.total > 0 then 1 else ', '0')),
    'quantifiers': deep_value(nest('sum i in 1..1: ', '1')),
    'filters': deep_value(lambda n: f'count(players{" where it.seat > 0" * n})'),
    'owners': deep_value(lambda n: f'players[0]{".owner" * n}.seat'),
    'ifs': deep_block(nest('if game.total >= 0 {', 'game.total += 1', '}')),
    'elses': deep_block(nest('if game.total < 0 { } else ', '{ game.total += 1 }')),
    'loops': deep_block(nest('for p in [players[0]] {', 'game.total += 1', '}')),
    'queries': deep_calls('query q$(): int = q^()', 'query q$(): int = 1'),
    'queries in filters': deep_calls('query q$() = players where count(q^()) > 0', 'query q$() = players'),
    'effects': deep_calls('effect e$() { e^() }', 'effect e$() { }'),
    'constants': deep_calls('const c$ = c^', 'const c$ = 1'),
    'suffixes': deep_calls('suffix s$ = 1s^', 'suffix s$ = 1'),
    'actions': deep_calls('action a$() { do a^() }', 'action a$() { }\non go { a0() }'),
    'claims': lambda n: rules(f'invariant i {{ {nest("all i in 1..1: ", "i == 1")(n)} }}', 'explore 1'),
    'vetoes': lambda n: effects('a(0)', f'''action a(k: int) {{ }}
        rule r {{ trigger on_a_attempt; if event.k < {n} and not can a(event.k + 1); veto "No." }}''', DEBUGGED),
    'positions': lambda n: Trial(TABLE + 'thing box { zone inside: thing }', ['start', 'reload'],
                                 f'game {{ pile [{nest("box { inside [", "", "] }")(n)}] }}'),
}

# Passing the first would take hours. The others are one call's argument, which tests/unit tries.
UNREACHED = {'Entities and mechanics ever made', 'Commands in a [history](undo.md#what-it-costs)',
             'Games in a [learning environment](learning.md)'}
