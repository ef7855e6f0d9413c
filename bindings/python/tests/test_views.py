"""Views: their values, steps, tooltips and expressions."""

import pickle

import pytest

import cantrip
from cantrip import StepSort


def test_a_seat_sees_its_own_secrets_alone(bazaar):
    match = bazaar.match()
    view = match.view(1)
    me, foe = view.player(1), view.player(2)
    assert sorted(card.definition for card in me["hand"]) == ["lamp", "rug"]
    assert [(card.hidden, card.definition, bool(card)) for card in foe["hand"]] == [(True, None, True)] * 2
    assert (me["luck"], foe.get("luck"), "luck" in foe) == (7, None, False)
    assert match.view(cantrip.HOST).player(2)["luck"] == 7
    assert "luck" not in match.view(cantrip.SPECTATOR).player(1)


def test_values_have_pythons_types(bazaar):
    view = bazaar.match().view(1)
    game, drum = view.game, view.player(1)["stall"][-1]
    assert game["vast"] == 2**53 + 1
    assert game["open_market"] is False
    assert (game["banner"], game.ordinal("banner"), game["banned"]) == ("blue", 2, [])
    assert (drum.type, drum["name"], drum["power"], drum.base("power")) == (cantrip.Type.ENTITY, "Drum", 5, 2)
    assert view.get(drum.handle) == drum != view.player(2)["stall"][0]
    assert view.get(12345) is None
    assert view.root["reason"] is None
    assert {"coins", "hand", "stall"} <= set(view.player(1))
    with pytest.raises(KeyError):
        game["nonsense"]
    with pytest.raises(IndexError):
        view.player(1)["stall"][1]
    for seat in 0, -1, 3, 98, 2**31 - 1:
        with pytest.raises(LookupError, match="seat"):
            view.player(seat)


def test_the_root_has_the_moves_and_the_choice(bazaar):
    match = bazaar.match()
    root = match.view(1).root
    assert [move["text"] for move in root["legal"]] == [move.text for move in match.moves(1)]
    (blocked,) = root["blocked"]
    assert (blocked["arguments"], blocked["reason"]) == ({"amount": 6}, "You cannot afford that.")
    assert blocked["reason"].arguments == {}

    match.apply("display", 1)
    view = match.view(1)
    assert view.root["choices"][0]["prompt"] == "Display which?"
    pick = view.root["legal"][0]["arguments"]["pick"]
    assert view.get(pick.handle).definition == pick.definition


def test_a_copy_of_a_value_outlasts_its_view(bazaar):
    with bazaar.match().view(1) as view:
        copy = view.root.copy()
    assert copy["table"][1]["stall"][0].definition == "drum"
    assert pickle.loads(pickle.dumps(copy)) == copy


def test_a_view_stays_as_it_is_until_it_is_updated(bazaar):
    match = bazaar.match()
    view = match.view(1)
    me = view.player(1)
    hand = me["hand"]
    match.apply("spend 1", 1)
    assert me["coins"] == 5
    view.update()
    assert view.player(1)["coins"] == 4
    for use in lambda: me["coins"], lambda: me.handle, lambda: len(hand), lambda: hand[0], hand.copy, lambda: list(me):
        with pytest.raises(cantrip.StaleError):
            use()
    assert all("stale" in repr(value) for value in (me, hand))
    with pytest.raises(cantrip.MisuseError, match="follow=True"):
        view.steps()


def test_steps_take_the_view_along(bazaar):
    match = bazaar.match()
    view = match.view(2, follow=True)
    match.apply("spend 1", 1)
    match.apply("spend 1", 1)
    seen = [
        (step["field"], step["old"], step["new"], view.player(1)["coins"])
        for step in view.steps()
        if step.sort == StepSort.CHANGED and step["field"] == "coins"
    ]
    assert seen == [("coins", 5, 4, 4), ("coins", 4, 3, 3)]
    assert list(view.steps()) == []

    match.apply("dig", 2)
    deck = view.player(2)["deck"]
    steps = list(view.steps())
    (moved,) = [step for step in steps if step.sort == StepSort.MOVED]
    assert (moved["from"].name, moved["to"]) == ("deck", cantrip.Place(view.player(2).handle, "hand"))
    assert "moved" in [step["type"] for step in steps if step.sort == StepSort.EVENT]
    with pytest.raises(cantrip.StaleError):
        len(deck)


def test_a_view_can_follow_the_set_up(bazaar):
    match = bazaar.match(start=False)
    view = match.view(cantrip.HOST, follow=True)
    match.start()
    created = [step for step in view.steps() if step.sort == StepSort.EVENT and step["type"] == "created"]
    assert len(created) == 2 * (2 + 9 + 1)


def test_a_tooltip(bazaar):
    view = bazaar.match().view(2)
    drum = view.player(1)["stall"][0]
    tip = view.explain(drum, "power")
    assert (tip.base, tip.value, tip.complete) == (2, 5, True)
    (line,) = tip.modifiers
    assert (line.source.handle, line.operation, line.amount, line.value) == (drum.handle, "+=", 3, 5)
    for field in "luck", "nonsense":
        with pytest.raises(cantrip.RefusedError):
            view.explain(view.player(1), field)


def test_expressions(bazaar):
    match = bazaar.match()
    view = match.view(1)
    assert view.evaluate("viewer.luck + count(p2.hand)") == 9
    with pytest.raises(cantrip.RefusedError):
        view.evaluate("p2.luck")
    with pytest.raises(cantrip.InvalidError, match="coins"):
        bazaar.expression("viewer.cons")

    double = bazaar.expression("2 * subject.power", "card")
    assert view.evaluate(double, view.player(1)["stall"][0]) == 10
    replayed = cantrip.Replay(match.journal()).run().view(1)
    assert replayed.evaluate(double, replayed.player(1)["stall"][0].handle) == 10


def test_references_and_words_compare_as_they_read(bazaar):
    match = bazaar.match()
    view = match.view(1, follow=True)
    owner = view.player(1)["hand"][0]["owner"]
    assert (owner == view.player(1), view.player(1) == owner, owner != view.player(2)) == (True, True, True)
    match.apply("spend 1", 1)
    assert any(step.sort == "changed" for step in view.steps())
    assert (match.phase == "playing", match.phase != "over", f"{match.phase}") == (True, True, "playing")
