"""Memory, closing, threads and arguments: no use of the package may crash the process."""

import concurrent.futures
import contextlib
import copy
import ctypes
import gc
import itertools
import pickle
import re
import subprocess
import sys
import tracemalloc

import pytest
from support import BAZAAR, ROOT

import cantrip
from cantrip import _library


def make_everything():
    pack = cantrip.load(BAZAAR)
    match = pack.match(seed=1)
    return {
        "pack": pack,
        "match": match,
        "view": match.view(1, follow=True),
        "expression": pack.expression("viewer.coins"),
        "search": cantrip.Search(match, 1, playouts=1),
    }


USES = {
    "pack": lambda pack: pack.match(),
    "match": lambda match: match.apply("p1 dig"),
    "view": lambda view: view.root.copy(),
    "expression": lambda expression: cantrip.load(BAZAAR).match().view(1).evaluate(expression),
    "search": lambda search: search.candidates,
}


def test_things_can_be_closed_in_any_order():
    for order in itertools.permutations(USES):
        things = make_everything()
        for name in order:
            closed = things.pop(name)
            closed.close()
            closed.close()
            with pytest.raises(cantrip.ClosedError, match=name):
                USES[name](closed)
            assert all(USES[other](thing) for other, thing in things.items())


def test_a_pack_is_freed_last_even_from_a_cycle(monkeypatch):
    freed = []

    def note(name, free):
        return lambda pointer: (freed.append(name), free(pointer))

    for name in USES:
        monkeypatch.setattr(_library, f"{name}_free", note(name, getattr(_library, f"{name}_free")))
    things = make_everything()
    things["cycle"] = things
    del things
    gc.collect()
    assert sorted(freed) == sorted(USES)
    assert freed[-1] == "pack"

    freed.clear()
    for thing in (kept := make_everything()).values():
        thing.close()
    assert sorted(freed) == sorted(kept)


def test_each_method_of_a_closed_match_or_its_view_refuses(bazaar):
    match = bazaar.match()
    moves, view = match.moves(), match.view(1, follow=True)
    move = moves[0]
    match.close()
    uses = [match.moves, match.clone, match.save, match.journal, match.undo, match.can_undo, match.advance, match.check]
    uses += [lambda: match.over, lambda: match.apply(move), lambda: moves.choose(0), lambda: copy.copy(match)]
    uses += [view.update, lambda: list(view.steps()), lambda: view.evaluate("1"), lambda: view.explain(-3, "coins")]
    for use in uses:
        with pytest.raises(cantrip.ClosedError):
            use()


def test_what_cannot_be_copied_says_so():
    things = make_everything()
    for thing in things["view"], things["view"].root, things["search"], things["expression"]:
        for copier in copy.copy, pickle.dumps:
            with pytest.raises(TypeError, match="cannot be copied"):
                copier(thing)


@pytest.mark.parametrize("number", [2**32 + 1, 2**31, -(2**31) - 1, 2**64 + 1])
def test_no_number_is_cut_short(bazaar, number):
    match = bazaar.match()
    view = match.view(1)
    uses = [match.moves, match.view, match.advance, match.undo, match.can_undo, match.imagine, match.keep_history]
    uses += [view.get, view.player, lambda n: match.apply("dig", n), lambda n: bazaar.match(players=n)]
    uses += [lambda n: cantrip.Bot().pick(match, n), lambda n: cantrip.Search(match, 1, n)]
    for use in uses:
        with pytest.raises(OverflowError):
            use(number)


def test_other_bad_arguments(bazaar):
    match = bazaar.match()
    for seed in -1, 2**64:
        with pytest.raises(OverflowError):
            bazaar.match(seed=seed)
    for use in match.apply, match.evaluate, bazaar.expression, cantrip.load, match.view(1).game.get:
        with pytest.raises(ValueError, match="NUL"):
            use("p1 dig\0 and more")
    for use in match.apply, match.moves, match.evaluate, bazaar.restore, cantrip.Replay, cantrip.load:
        for wrong in None, 1.5:
            with pytest.raises(TypeError):
                use(wrong)
    for wrong in 0, 1:
        with pytest.raises(TypeError):
            cantrip.load(wrong)
    with pytest.raises(cantrip.MisuseError, match="seat 3"):
        match.moves(3)


def test_threads_that_share_a_match_do_not_crash(duel):
    def work(match, view, number):
        for _ in range(40):
            with contextlib.suppress(cantrip.Error, IndexError):
                [lambda: match.moves().choose(0), view.update, lambda: view.root.copy(), match.save][number]()
        if number == 3:
            view.close()
            match.close()

    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            for _ in range(10):
                match = duel.match()
                view = match.view(1)
                list(pool.map(work, [match] * 4, [view] * 4, range(4)))
                assert match.closed
    finally:
        sys.setswitchinterval(before)


class HeapFigures(ctypes.Structure):
    _fields_ = [(f"figure{index}", ctypes.c_size_t) for index in range(10)]


@pytest.mark.skipif(not hasattr(ctypes.CDLL(None), "mallinfo2"), reason="it asks glibc what is allocated")
def test_memory_does_not_grow_even_without_the_collector():
    figures = ctypes.CDLL(None).mallinfo2
    figures.restype = HeapFigures

    def allocated_after(rounds):
        for _ in range(rounds):
            things = make_everything()
            match = things["match"]
            match.apply(match.moves()[0])
            list(things["view"].steps())
            things["view"].evaluate("1")
            pickle.loads(pickle.dumps(match)).clone().imagine(1)
            cantrip.Replay(match.journal()).run()
        heap = figures()
        return heap.figure4 + heap.figure7 + tracemalloc.get_traced_memory()[0]  # Mapped, and in use.

    gc.disable()
    tracemalloc.start()
    try:
        before = allocated_after(20)
        assert allocated_after(200) - before < 100_000
    finally:
        tracemalloc.stop()
        gc.enable()


def test_the_package_needs_no_other_and_exits_cleanly_with_things_open():
    program = "import cantrip; view = cantrip.load('duel').match().view(1, follow=True); print(view.root['phase'])"
    result = subprocess.run([sys.executable, "-S", "-c", program], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout, result.stderr) == (0, "playing\n", "")


def test_the_declarations_agree_with_the_headers():
    text = (ROOT / "include/cantrip.h").read_text() + (ROOT / "bindings/library/bundle.h").read_text()
    plain = {"void": None, "double": ctypes.c_double, "size_t": ctypes.c_size_t}
    plain |= {"int64_t": ctypes.c_int64, "uint64_t": ctypes.c_uint64}

    def fits(declared, written):
        kind = written.removeprefix("const ").split()[0]
        if "*" in written or kind in ("cantrip_allocator", "cantrip_follower", "cantrip_property"):
            return declared in (ctypes.c_void_p, ctypes.c_char_p, _library.Property) or hasattr(declared, "contents")
        return declared is plain.get(kind, ctypes.c_int)

    headers = {
        name: (result, [] if parameters == "void" else re.split(r",\s*", parameters))
        for result, name, parameters in re.findall(
            r"^CANTRIP_API ([^(]*?)cantrip_(\w+)\(([^)]*)\);", text, re.MULTILINE
        )
    }
    declared = {name: function for name, function in vars(_library).items() if hasattr(function, "argtypes")}
    declared.pop("Property", None)
    assert len(declared) > 80
    for name, function in declared.items():
        result, parameters = headers[name]
        assert fits(function.restype, result), name
        assert all(itertools.starmap(fits, zip(function.argtypes, parameters, strict=True))), name

    numbers = {name: int(value) for name, value in re.findall(r"CANTRIP_(\w+)(?: =|,) (-?\d+)", text)}
    prefixes = {"": [*cantrip.Status, *cantrip.Phase], "BY_": cantrip.Ending, "TYPE_": cantrip.Type}
    for prefix, members in (prefixes | {"STEP_": cantrip.StepSort}).items():
        assert all(numbers[prefix + member.name] == member for member in members)
