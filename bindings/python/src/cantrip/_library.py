"""Loads the library and declares its functions, and converts arguments so that none is cut short on the way."""

from __future__ import annotations

import ctypes
import operator
import secrets
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import NoMemoryError

TEXT, JSON = 0, 1

_PATH = str(Path(__file__).with_name("libcantrip.so"))
_HOLDING_THE_GIL = ctypes.PyDLL(_PATH)
_RELEASING_THE_GIL = ctypes.CDLL(_PATH)


def declare(name: str, result: Any, *parameters: Any, releases_gil: bool = False) -> Any:
    """The function cantrip_NAME. The caller of one that releases the GIL must keep other threads off its arguments."""
    function = (_RELEASING_THE_GIL if releases_gil else _HOLDING_THE_GIL)["cantrip_" + name]
    function.restype, function.argtypes = result, parameters
    return function


def to_int(value: int, bits: int = 32) -> int:
    if type(value) is int and -0x10000 < value < 0x10000:
        return value
    number = operator.index(value)
    if not -1 << bits - 1 <= number < 1 << bits - 1:
        raise OverflowError(f"{number} does not fit in {bits} bits")
    return number


def to_seed(seed: int | None) -> int:
    """For None, a seed from the system."""
    number = secrets.randbits(64) if seed is None else operator.index(seed)
    if not 0 <= number < 1 << 64:
        raise OverflowError(f"a seed is from 0 to 2**64 - 1, not {number}")
    return number


def to_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError("the text has a NUL character")
    return text.encode(errors="surrogateescape")


def to_bytes(data: str | bytes) -> bytes:
    """For a function that also takes the length."""
    return data.encode(errors="surrogateescape") if isinstance(data, str) else bytes(memoryview(data))


def from_text(text: bytes | None) -> str:
    """For a function that returns NULL only when memory is short."""
    if text is None:
        raise NoMemoryError("out of memory")
    return text.decode(errors="replace")


Property = ctypes.PYFUNCTYPE(c_int, c_void_p, c_void_p)

version = declare("version", c_char_p)

bundle_add = declare("bundle_add", c_int, c_void_p, c_char_p)
bundle_add_copy = declare("bundle_add_copy", c_int, c_void_p, c_char_p, c_char_p, c_int)
bundle_add_file = declare("bundle_add_file", c_int, c_void_p, c_char_p, c_char_p, c_char_p, c_size_t, c_int)
bundle_file = declare("bundle_file", c_char_p, c_void_p, c_int, POINTER(c_char_p), POINTER(c_int))
bundle_for_play = declare("bundle_for_play", c_void_p, c_void_p, c_char_p)
bundle_has_journal = declare("bundle_has_journal", c_int, c_void_p)
bundle_pack_of = declare("bundle_pack_of", c_void_p, c_void_p)
bundle_path = declare("bundle_path", c_char_p, c_int)
bundle_use_native = declare("bundle_use_native", c_int, c_void_p)
bundle_write_native = declare("bundle_write_native", c_char_p, c_void_p, c_char_p)

pack_new = declare("pack_new", c_void_p, c_void_p, c_void_p)
pack_free = declare("pack_free", None, c_void_p)
pack_load = declare("pack_load", c_int, c_void_p, releases_gil=True)
pack_report = declare("pack_report", c_char_p, c_void_p, c_int)
pack_describe = declare("pack_describe", c_char_p, c_void_p)
pack_use_native = declare("pack_use_native", c_int, c_void_p, c_void_p)
pack_test_count = declare("pack_test_count", c_int, c_void_p)
pack_test_name = declare("pack_test_name", c_char_p, c_void_p, c_int)
pack_name = declare("pack_name", c_int64, c_void_p, c_char_p)

match_new = declare("match_new", c_void_p, c_void_p)
match_free = declare("match_free", None, c_void_p)
match_set_players = declare("match_set_players", c_int, c_void_p, c_int)
match_set_seed = declare("match_set_seed", c_int, c_void_p, c_uint64)
match_set_option = declare("match_set_option", c_int, c_void_p, c_char_p, c_char_p)
match_set_position = declare("match_set_position", c_int, c_void_p, c_char_p, c_size_t)
match_record = declare("match_record", c_int, c_void_p)
match_start = declare("match_start", c_int, c_void_p)
match_clone = declare("match_clone", c_void_p, c_void_p)
match_message = declare("match_message", c_char_p, c_void_p)
match_list_moves = declare("match_list_moves", c_int, c_void_p, c_int, POINTER(c_int))
match_move_seat = declare("match_move_seat", c_int, c_void_p, c_int)
match_move_text = declare("match_move_text", c_char_p, c_void_p, c_int)
match_aim = declare("match_aim", c_int, c_void_p, c_int, c_int64, c_int64)
match_choose = declare("match_choose", c_int, c_void_p, c_int)
match_apply = declare("match_apply", c_int, c_void_p, c_int, c_char_p)
match_advance = declare("match_advance", c_int, c_void_p, c_int)
match_suggest = declare("match_suggest", c_int, c_void_p, c_int, c_char_p, POINTER(c_uint64), POINTER(c_int))
match_phase = declare("match_phase", c_int, c_void_p)
match_players = declare("match_players", c_int, c_void_p)
match_clock = declare("match_clock", c_int64, c_void_p)
match_won = declare("match_won", c_int, c_void_p, c_int)
match_resigned = declare("match_resigned", c_int, c_void_p, c_int)
match_ending = declare("match_ending", c_int, c_void_p)
match_evaluate = declare("match_evaluate", c_int, c_void_p, c_char_p, POINTER(c_char_p))
match_position = declare("match_position", c_int, c_void_p, POINTER(c_char_p))
match_journal = declare("match_journal", c_char_p, c_void_p)
match_checksum = declare("match_checksum", c_uint64, c_void_p)
match_check = declare("match_check", c_int, c_void_p)
match_test = declare("match_test", c_int, c_void_p, c_int)
match_keep_history = declare("match_keep_history", c_int, c_void_p, c_int)
match_undo = declare("match_undo", c_int, c_void_p, c_int)
match_back_out = declare("match_back_out", c_int, c_void_p, c_int)
match_can_undo = declare("match_can_undo", c_int, c_void_p, c_int)
match_can_back_out = declare("match_can_back_out", c_int, c_void_p, c_int)
match_save = declare("match_save", c_int, c_void_p, POINTER(c_void_p), POINTER(c_size_t))
match_save_image = declare("match_save_image", c_int, c_void_p, POINTER(c_void_p), POINTER(c_size_t))
match_restore = declare("match_restore", c_int, c_void_p, c_char_p, c_size_t)
match_restore_trusted = declare("match_restore_trusted", c_int, c_void_p, c_char_p, c_size_t)
match_imagine = declare("match_imagine", c_int, c_void_p, c_int, c_uint64, POINTER(c_void_p))

value_type = declare("value_type", c_int, c_void_p)
value_integer = declare("value_integer", c_int64, c_void_p)
value_text = declare("value_text", c_char_p, c_void_p)
value_count = declare("value_count", c_int, c_void_p)
value_at = declare("value_at", c_void_p, c_void_p, c_int)
value_member = declare("value_member", c_void_p, c_void_p, c_int64)
value_key = declare("value_key", c_char_p, c_void_p)
value_base = declare("value_base", c_void_p, c_void_p)

view_new = declare("view_new", c_int, c_void_p, c_int, POINTER(c_void_p))
view_free = declare("view_free", None, c_void_p)
view_update = declare("view_update", c_int, c_void_p)
view_get = declare("view_get", c_void_p, c_void_p, c_int)
view_follow = declare("view_follow", c_int, c_void_p, c_void_p, c_void_p)
view_next = declare("view_next", c_int, c_void_p, POINTER(c_void_p))
view_explain = declare("view_explain", c_int, c_void_p, c_int, c_int64, POINTER(c_void_p))
view_evaluate = declare("view_evaluate", c_int, c_void_p, c_void_p, c_int, POINTER(c_void_p))

expression_new = declare("expression_new", c_void_p, c_void_p)
expression_free = declare("expression_free", None, c_void_p)
expression_compile = declare("expression_compile", c_int, c_void_p, c_char_p, c_char_p)
expression_message = declare("expression_message", c_char_p, c_void_p)

search_new = declare("search_new", c_int, c_void_p, c_int, c_int, c_uint64, POINTER(c_void_p))
search_free = declare("search_free", None, c_void_p)
search_run = declare("search_run", c_int, c_void_p, c_int, releases_gil=True)
search_playouts = declare("search_playouts", c_int, c_void_p)
search_move_count = declare("search_move_count", c_int, c_void_p)
search_best = declare("search_best", c_int, c_void_p)
search_visits = declare("search_visits", c_int, c_void_p, c_int)
search_value = declare("search_value", c_double, c_void_p, c_int)
search_move_text = declare("search_move_text", c_char_p, c_void_p, c_int)

replay_new = declare("replay_new", c_void_p, c_void_p, c_void_p)
replay_free = declare("replay_free", None, c_void_p)
replay_set_rules = declare("replay_set_rules", c_int, c_void_p, c_void_p)
replay_open = declare("replay_open", c_int, c_void_p, c_char_p, c_char_p, c_size_t)
replay_pack = declare("replay_pack", c_void_p, c_void_p)
replay_match = declare("replay_match", c_void_p, c_void_p)
replay_step = declare("replay_step", c_int, c_void_p)
replay_migrate = declare("replay_migrate", c_int, c_void_p, c_void_p)
replay_command = declare("replay_command", c_char_p, c_void_p)
replay_outcome = declare("replay_outcome", c_int, c_void_p)
replay_message = declare("replay_message", c_char_p, c_void_p)

explorer_new = declare("explorer_new", c_void_p, c_void_p)
explorer_free = declare("explorer_free", None, c_void_p)
explorer_add_property = declare("explorer_add_property", c_int, c_void_p, c_char_p, Property, c_void_p)
explorer_skip = declare("explorer_skip", c_int, c_void_p, c_char_p)
explorer_run = declare("explorer_run", c_int, c_void_p, c_int, releases_gil=True)
explorer_report = declare("explorer_report", c_char_p, c_void_p, c_int)
explorer_journal = declare("explorer_journal", c_char_p, c_void_p, c_int)
