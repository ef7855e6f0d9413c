"""Plays, observes and replays a whole match through ctypes. usage: ffi.py LIBRARY RULES"""

import json
import sys
import unittest
from ctypes import CDLL, CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path

OK, CANCELLED, REFUSED, END = 0, 1, 3, 6
OVER = 3
HOST = 0
JSON = 1

Observer = CFUNCTYPE(None, c_void_p, c_void_p)

# The result of each function, and then its parameters.
SIGNATURES = {
    "pack_new": (c_void_p, c_void_p, c_void_p),
    "pack_add": (c_int, c_void_p, c_char_p, c_char_p, c_size_t),
    "pack_load": (c_int, c_void_p),
    "pack_free": (None, c_void_p),
    "match_new": (c_void_p, c_void_p),
    "match_record": (c_int, c_void_p),
    "match_observe": (c_int, c_void_p, c_int, c_int, Observer, c_void_p),
    "match_start": (c_int, c_void_p),
    "match_list_moves": (c_int, c_void_p, c_int, POINTER(c_int)),
    "match_move_text": (c_char_p, c_void_p, c_int),
    "match_apply": (c_int, c_void_p, c_int, c_char_p),
    "match_message": (c_char_p, c_void_p),
    "match_evaluate": (c_int, c_void_p, c_char_p, POINTER(c_char_p)),
    "match_phase": (c_int, c_void_p),
    "match_won": (c_int, c_void_p, c_int),
    "match_journal": (c_char_p, c_void_p),
    "match_checksum": (c_uint64, c_void_p),
    "match_free": (None, c_void_p),
    "event_text": (c_char_p, c_void_p),
    "replay_new": (c_void_p, c_void_p, c_void_p),
    "replay_open": (c_int, c_void_p, c_char_p, c_char_p, c_size_t),
    "replay_step": (c_int, c_void_p),
    "replay_match": (c_void_p, c_void_p),
    "replay_free": (None, c_void_p),
}


class Library:
    """The library's functions, without their prefix."""

    def __init__(self, path):
        library = CDLL(path)
        for name, (result, *parameters) in SIGNATURES.items():
            function = getattr(library, "cantrip_" + name)
            function.restype = result
            function.argtypes = parameters
            setattr(self, name, function)


class TakeAway(unittest.TestCase):
    def setUp(self):
        pack = cantrip.pack_new(None, None)
        self.addCleanup(cantrip.pack_free, pack)
        self.assertEqual(cantrip.pack_add(pack, b"take_away.rules", rules, len(rules)), OK)
        self.assertEqual(cantrip.pack_load(pack), OK)
        self.match = cantrip.match_new(pack)
        self.addCleanup(cantrip.match_free, self.match)
        self.events = []
        self.observer = Observer(lambda user, event: self.events.append(json.loads(cantrip.event_text(event))))
        self.assertEqual(cantrip.match_observe(self.match, HOST, JSON, self.observer, None), OK)
        self.assertEqual(cantrip.match_record(self.match), OK)
        self.assertEqual(cantrip.match_start(self.match), OK)

    def stones(self):
        value = c_char_p()
        self.assertEqual(cantrip.match_evaluate(self.match, b"game.stones", byref(value)), OK)
        return json.loads(value.value)

    def moves(self, seat):
        count = c_int()
        self.assertEqual(cantrip.match_list_moves(self.match, seat, byref(count)), OK)
        return [cantrip.match_move_text(self.match, index) for index in range(count.value)]

    def take(self, seat, amount):
        return cantrip.match_apply(self.match, seat, b"take %d" % amount)

    def play_to_the_end(self):
        """The first player always leaves a multiple of four, which wins."""
        for seat, amount in [(1, 2), (2, 1), (1, 3), (2, 3), (1, 1)]:
            self.assertIn(b"take %d" % amount, self.moves(seat))
            self.assertEqual(self.take(seat, amount), OK)

    def test_a_match_is_played_to_its_end(self):
        self.play_to_the_end()
        self.assertEqual(cantrip.match_phase(self.match), OVER)
        self.assertEqual([cantrip.match_won(self.match, seat) for seat in (1, 2)], [1, 0])
        amounts = [event["fields"]["amount"] for event in self.events if event["type"] == "on_take"]
        self.assertEqual(amounts, [2, 1, 3, 3, 1])

    def test_a_move_out_of_turn_is_refused(self):
        self.assertEqual(self.moves(2), [])
        self.assertEqual(self.take(2, 1), REFUSED)
        self.assertEqual(self.stones(), 10)

    def test_a_vetoed_move_gives_its_reason(self):
        for seat in (1, 2, 1):
            self.assertEqual(self.take(seat, 3), OK)
        self.assertNotIn(b"take 2", self.moves(2))
        self.assertEqual(self.take(2, 2), CANCELLED)
        self.assertIn(b"There are not that many stones.", cantrip.match_message(self.match))
        self.assertEqual(self.stones(), 1)

    def test_the_journal_replays_to_the_same_state(self):
        self.play_to_the_end()
        journal = cantrip.match_journal(self.match)
        replay = cantrip.replay_new(None, None)
        self.addCleanup(cantrip.replay_free, replay)
        self.assertEqual(cantrip.replay_open(replay, b"journal", journal, len(journal)), OK)
        # The start, and five moves.
        self.assertEqual([cantrip.replay_step(replay) for _ in range(7)], [OK] * 6 + [END])
        self.assertEqual(cantrip.match_checksum(cantrip.replay_match(replay)), cantrip.match_checksum(self.match))


if __name__ == "__main__":
    cantrip = Library(sys.argv[1])
    rules = Path(sys.argv[2]).read_bytes()
    unittest.main(argv=sys.argv[:1], verbosity=2)
