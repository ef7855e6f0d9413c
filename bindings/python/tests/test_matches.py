"""Settings, moves, commands, undo and bots."""

import pytest
from support import SHIPPED, play, texts

import cantrip
from cantrip import Phase


@pytest.mark.parametrize("name", SHIPPED)
def test_each_game_plays_to_its_end_on_both_engines(name):
    native, vm = (play(cantrip.load(name, engine=engine).match(seed=3)) for engine in ("native", "vm"))
    assert (native.phase, native.ending) == (Phase.OVER, cantrip.Ending.RULES)
    assert native.journal() == vm.journal()
    assert not native.moves()


def test_whoever_takes_the_last_stone_wins(take_away):
    match = take_away.match()
    assert texts(match.moves()) == ["p1 end_turn", "p1 take 1", "p1 take 2", "p1 take 3"]
    assert not match.moves(2)
    assert match.apply("p1 take 3")
    assert match.apply("take 3", viewer=2)
    assert match.moves(1).choose(-1)
    assert (match.over, match.winners, match.ending) == (False, [], None)
    _, last = match.moves()
    assert (last.text, last.seat) == ("p2 take 1", 2)
    match.apply(last)
    assert (match.over, match.winners) == (True, [2])


def test_the_seed_is_random_unless_it_is_given(duel):
    assert len({duel.match().checksum for _ in range(5)}) == 5
    assert duel.match(seed=0).checksum == duel.match(seed=0).checksum
    assert "\nseed 18446744073709551615\n" in duel.match(seed=2**64 - 1).journal()


def test_settings(bazaar):
    match = bazaar.match(players=3, options={"purse": 9, "open_market": True, "banned": ["red", "blue"]})
    assert list(match.seats) == [1, 2, 3]
    assert [match.evaluate(text) for text in ("p3.coins", "game.open_market", "game.banned")] == [
        9,
        True,
        ["red", "blue"],
    ]
    assert bazaar.match(position="p2 { coins 77 }").evaluate("p2.coins") == 77
    assert bazaar.match(position=match.position()).checksum == match.checksum


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"players": 4}, "2 to 3 players"),
        ({"options": {"purse": 10}}, "0 to 9"),
        ({"options": {"parse": 1}}, "purse"),
        ({"position": "p1 { cons 1 }"}, "coins"),
        ({"history": 1001}, "1,?000"),
    ],
)
def test_a_bad_setting_is_named(bazaar, settings, message):
    with pytest.raises(cantrip.Error, match=message):
        bazaar.match(**settings)


def test_a_cancelled_move_is_a_result(bazaar):
    result = bazaar.match().apply("spend 6", 1)
    assert not result
    assert "You cannot afford that." in result.message


def test_a_refusal_and_a_fault_are_exceptions_that_change_nothing(bazaar):
    match = bazaar.match(options={"purse": 4})
    before, moves = match.checksum, match.moves(1)
    with pytest.raises(cantrip.RefusedError, match="spend") as caught:
        match.apply("p1 spent 1")
    assert caught.value.status == cantrip.Status.REFUSED
    assert moves[0].text == "spend 1"
    with pytest.raises(cantrip.FaultError, match="zero"):
        match.apply("p1 share")
    assert match.checksum == before


def test_invariants(bazaar):
    bazaar.match().check()
    with pytest.raises(cantrip.FailedError, match="solvent"):
        bazaar.match(position="p1 { coins -1 }").check()


def test_resigning(bazaar):
    match = bazaar.match()
    match.apply("resign", 1)
    assert (match.resigned, match.winners, match.ending) == ([1], [2], cantrip.Ending.RESIGNATION)


def test_a_list_of_moves_outlasts_other_lists_but_not_a_command(bazaar):
    match = bazaar.match()
    first, second = match.moves(1), match.moves(2)
    kept = second[0]
    assert texts(first[:2]) == ["spend 1", "display"]
    match.apply(kept)
    assert [match.evaluate("p1.coins"), match.evaluate("p2.coins")] == [5, 4]
    for use in lambda: first[0], lambda: second.choose(0):
        with pytest.raises(cantrip.StaleError):
            use()
    with pytest.raises(IndexError):
        match.moves(1).choose(4)


def test_a_move_means_its_text_wherever_it_is_applied(take_away):
    match = take_away.match()
    for move in match.moves(1)[1:]:
        clone = match.clone()
        clone.moves(2)
        clone.apply(move)
        assert clone.evaluate("game.stones") == 10 - int(move.text[-1])
    with pytest.raises(cantrip.MisuseError, match="viewer 1"):
        match.apply(move, 2)
    match.apply(move)
    match.moves(2)
    with pytest.raises(cantrip.RefusedError):
        match.apply(move)


def test_aiming_and_ticks():
    match = cantrip.load("arena").match(seed=1)
    while not (moves := match.moves(1)):
        match.advance()
    move, clock = moves[0], match.clock
    aimed = match.aim(move, 3500, 8500)
    assert aimed.text.endswith("(3500,8500)")
    assert moves[0] == move != aimed
    assert match.aim(move, 3510, 8490) == aimed
    assert match.apply(aimed)
    assert "(3500,8500) ; ok" in match.journal()
    match.advance(30)
    assert match.clock == clock + 30
    with pytest.raises(cantrip.RefusedError):
        match.aim(cantrip.Move("dance", 1, 1), 0, 0)


def test_undo(bazaar):
    match = bazaar.match(history=10)
    start = match.checksum
    assert not match.can_undo()
    match.apply("spend 1", 1)
    assert match.can_undo(1)
    match.undo(1)
    assert match.checksum == start

    match.apply("display", 1)
    match.moves(1).choose(0)
    assert match.can_back_out()
    match.back_out()
    assert match.checksum == start

    match.apply("dig", 1)
    with pytest.raises(cantrip.RefusedError, match="hidden or random"):
        match.undo(1)
    match.undo()
    assert match.checksum == start


def test_bots(duel):
    match = duel.match(seed=1)
    (seat,) = {move.seat for move in match.moves()}
    assert cantrip.Bot("eager").pick(match, seat) in match.moves(seat)
    assert cantrip.Bot().pick(match, 3 - seat) is None
    one, same = cantrip.Bot(seed=5), cantrip.Bot(seed=5)
    picks = [one.pick(match, seat) for _ in range(20)]
    assert picks == [same.pick(match, seat) for _ in range(20)]
    assert len(set(picks)) > 1
    with pytest.raises(cantrip.InvalidError, match="eager"):
        cantrip.Bot("eagre").pick(match, seat)


def test_the_search_takes_the_last_stones(take_away):
    match = take_away.match(position="game { active p1; stones 2 }")
    search = cantrip.Search(match, 1, playouts=500, seed=1)
    assert [each.value for each in search.candidates] == [None] * 3
    assert search.step(10)
    assert search.playouts < 500
    assert search.run().text == "take 2"
    assert not search.step()
    best = max(search.candidates, key=lambda each: each.value)
    assert best.move == search.best
    assert best.value > 0.5
    assert sum(each.visits for each in search.candidates) == search.playouts
    assert match.apply(search.best)
    with pytest.raises(cantrip.MisuseError):
        cantrip.Search(match, 2, playouts=0)
