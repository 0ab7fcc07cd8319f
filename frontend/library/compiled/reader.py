"""Reading tidy PGN games: standard tags, one to a line, and then the move text."""

import numpy as np

from frontend.document.my_games import OWN_TAGS
from frontend.library.compiled.fen import set_up, shuffling, written_rights
from frontend.library.compiled.movetext import read_moves
from frontend.library.compiled.text import byte_at
from frontend.library.compiled.verdicts import CHESS_TAGS, FEN_TAG, IS_NOT_ASCII, REFUSED
from frontend.library.storing.chess_coding import MULTIPLIER
from frontend.pogon.compiled.chess.state import State
from frontend.pogon.compiled.intrinsics import shift_right, wrapping_mul
from frontend.pogon.compiled.kernel import MovesOut, Numbers, NumbersOut, Text, entry, inlined

_MOST_TAGS = 100
_LONGEST_NAME = 60
_LONGEST_GAME = 200_000
_WANTED = len(CHESS_TAGS)
_NAME_BITS = 2**50 - 1
_SMALL_LETTER = 32

_OPEN, _CLOSE, _SPACE, _QUOTE, _CR, _LF = b'[] "\r\n'
_IS_LETTER = np.array([bytes([byte]).isalpha() for byte in range(256)])
_IS_IN_NAME = np.array([bytes([byte]).isalnum() or byte == ord("_") for byte in range(256)])
_IS_IN_VALUE = np.array([byte >= _SPACE and byte not in b'"\\\x7f' for byte in range(256)])


def _name_hash(name: str, case_bit: int) -> int:
    total = 0
    for byte in name.encode():
        total = 131 * total + (byte | case_bit) & _NAME_BITS
    return total


# A game with one of the last names, or with a wanted one in other letters, is for the ordinary reader.
_ANY_CASE = np.array([_name_hash(name, _SMALL_LETTER) for name in (*CHESS_TAGS, *OWN_TAGS)])
_EXACT = np.array([_name_hash(name, 0) for name in CHESS_TAGS])


@inlined
def _value_number(text: Text, start: int, end: int, slots: NumbersOut, values: NumbersOut) -> int:
    """Equal values get one number. `values` has the start and the end of each, and first their count."""
    total, last = 0, len(slots) - 1
    for at in range(start, end):
        total = wrapping_mul(total ^ byte_at(text, at), MULTIPLIER)
    place = shift_right(total, 40) & last
    while slots[place]:
        other, at = values[2 * slots[place]], start
        if values[2 * slots[place] + 1] - other == end - start:
            while at < end and byte_at(text, at) == byte_at(text, other + at - start):
                at += 1
            if at == end:
                return int(slots[place])
        place = (place + 1) & last
    values[0] += 1
    slots[place], values[2 * values[0]], values[2 * values[0] + 1] = values[0], start, end
    return int(values[0])


@inlined
def _read_tags(
    s: State, text: Text, at: int, tags: NumbersOut, first: int, slots: NumbersOut, values: NumbersOut
) -> int:
    """Returns where the move text begins, or `REFUSED`. The names met so far are kept in `s.keys`."""
    count = 0
    while byte_at(text, at) == _OPEN:
        start = at = at + 1
        exact = any_case = 0
        while _IS_IN_NAME[byte_at(text, at)]:
            exact = 131 * exact + byte_at(text, at) & _NAME_BITS
            any_case = 131 * any_case + (byte_at(text, at) | _SMALL_LETTER) & _NAME_BITS
            at += 1
        if (
            not _IS_LETTER[byte_at(text, start)]
            or at - start > _LONGEST_NAME
            or byte_at(text, at) != _SPACE
            or byte_at(text, at + 1) != _QUOTE
        ):
            return REFUSED
        start = at = at + 2
        while _IS_IN_VALUE[byte_at(text, at)]:
            at += 1
        if byte_at(text, at) != _QUOTE or byte_at(text, at + 1) != _CLOSE or count == _MOST_TAGS:
            return REFUSED
        for earlier in range(count):
            if s.keys[earlier] == any_case:
                return REFUSED
        s.keys[count], count = any_case, count + 1
        for place in range(len(_ANY_CASE)):
            if _ANY_CASE[place] == any_case:
                if place >= _WANTED or _EXACT[place] != exact:
                    return REFUSED
                tags[first + place] = _value_number(text, start, at, slots, values)
        at += 3 if byte_at(text, at + 2) == _CR else 2
        if byte_at(text, at) != _LF:
            return REFUSED
        at += 1
    return at


@entry
def read_games(
    s: State,
    text: Text,
    bounds: Numbers,
    tags: NumbersOut,
    slots: NumbersOut,
    values: NumbersOut,
    moves: MovesOut,
    facts: NumbersOut,
) -> None:
    """Each game must end with a line end, and 16 more must follow the last game.

    `facts` gets four numbers for each game: its verdict, where its move text begins, where its moves end, and
    the `written_rights` of its FEN.
    """
    count = 0
    for game in range(len(bounds) - 1):
        start, end, read = bounds[game], bounds[game + 1], REFUSED
        body = _read_tags(s, text, start, tags, game * _WANTED, slots, values)
        rights = variant = 0
        if start < body < end < start + _LONGEST_GAME:
            value = tags[game * _WANTED + FEN_TAG]
            fen = values[2 * value] if value else 0
            before = set_up(s, text, fen)
            if before != REFUSED:
                if fen:
                    rights, variant = written_rights(s), shuffling(s, text, fen)
                read = read_moves(s, text, fen, before, body, end, moves, count)
        if read != REFUSED:
            bits = 0
            for at in range(np.uint64(start), np.uint64(end)):
                bits |= text[at]
            count, read = count + (read >> 8), read & 255 | variant | (IS_NOT_ASCII if bits > 127 else 0)
        facts[4 * game], facts[4 * game + 1], facts[4 * game + 2], facts[4 * game + 3] = read, body, count, rights
