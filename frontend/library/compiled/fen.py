"""Reading a plain FEN: six fields, a possible position, and no castling right that would have to be dropped.

Any other FEN is refused, and goes to `rules/chess/fen.py`, whose results these kernels must equal.
"""

import numpy as np

from frontend.library.compiled.board import legal_en_passant, reset, toggle
from frontend.library.compiled.text import after_digits, byte_at, number_in
from frontend.library.compiled.verdicts import IS_SHUFFLED, MAY_BE_SHUFFLED, REFUSED
from frontend.pogon.compiled.chess.attacks import attackers, king_square
from frontend.pogon.compiled.chess.position import find_checks
from frontend.pogon.compiled.chess.state import BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK, State
from frontend.pogon.compiled.intrinsics import byte_swap, clear_lsb, lsb, popcount, shift_right
from frontend.pogon.compiled.kernel import Text, inlined, kernel

_A, _H, _K, _Q, _B, _W, _ZERO, _ONE, _EIGHT, _SLASH, _SPACE, _DASH, _QUOTE = b'ahkqbw018/ -"'
_SMALL_LETTER = 32
_PIECE_OF = np.array([b"PpNnBbRrQqKk".find(byte) for byte in range(256)], np.int8)
_BACK_RANKS = 255 | -1 << 56
_LIGHT_SQUARES = 0x55AA_55AA_55AA_55AA
_CORNERS = 0b1000_0001
_KINGS_FILE = 4
_MOST_DIGITS = 4


@inlined
def _read_placement(s: State, text: Text, at: int) -> int:
    """Returns where the next field begins, or `REFUSED`."""
    for square in range(64):
        s.board[square] = EMPTY
    for kind in range(6):
        s.kinds[kind] = s.colours[kind & 1] = 0
    for rank in range(7, -1, -1):
        file = 0
        while file < 8:
            byte = byte_at(text, at)
            if _PIECE_OF[byte] >= 0:
                s.board[8 * rank + file] = _PIECE_OF[byte]
                toggle(s, _PIECE_OF[byte], 8 * rank + file)
                file += 1
            elif _ONE <= byte <= _EIGHT and after_digits(text, at) == at + 1:
                file += byte - _ZERO
            else:
                return REFUSED
            at += 1
        if file > 8 or byte_at(text, at) != (_SLASH if rank else _SPACE):
            return REFUSED
        at += 1
    return at


@inlined
def _is_possible_army(s: State, side: int) -> bool:
    ours = s.colours[side & 1]
    promoted = max(0, popcount(s.kinds[QUEEN] & ours) - 1)
    promoted += max(0, popcount(s.kinds[ROOK] & ours) - 2) + max(0, popcount(s.kinds[KNIGHT] & ours) - 2)
    promoted += max(0, popcount(s.kinds[BISHOP] & ours & _LIGHT_SQUARES) - 1)
    promoted += max(0, popcount(s.kinds[BISHOP] & ours & ~_LIGHT_SQUARES) - 1)
    return popcount(s.kinds[KING] & ours) == 1 and popcount(s.kinds[PAWN] & ours) + promoted <= 8


@inlined
def _wing(s: State, side: int, is_short: bool) -> int:
    """Returns the squares on one side of the king, or none if it has left its first rank."""
    king = king_square(s, side)
    if king >> 3 != 7 * side:
        return 0
    return (254 << (king & 7) & 255 if is_short else (1 << (king & 7)) - 1) << 56 * side


@inlined
def _outer_rook(s: State, side: int, is_short: bool) -> int:
    """Returns the rook that K or Q stands for, as a bitboard."""
    rooks = s.kinds[ROOK] & s.colours[side & 1] & _wing(s, side, is_short)
    while is_short and clear_lsb(rooks):
        rooks = clear_lsb(rooks)
    return int(rooks ^ clear_lsb(rooks))


@kernel
def _add_right(s: State, letter: int) -> bool:
    """Takes the letters of both X-FEN and Shredder-FEN. Returns whether the right is a possible one, and new."""
    side, name = 1 if letter & _SMALL_LETTER else 0, letter | _SMALL_LETTER
    if name == _K or name == _Q:  # noqa: SIM109 (a tuple would be slower to compile)
        rook = _outer_rook(s, side, name == _K)
    elif _A <= name <= _H:
        rook = 1 << 56 * side + name - _A & s.kinds[ROOK] & s.colours[side]
    else:
        return False
    wing = _wing(s, side, bool(rook & _wing(s, side, True)))
    if not rook & wing or s.castling[0] & wing:
        return False
    s.castling[0] |= rook
    return True


@inlined
def _set_en_passant(s: State, file: int, rank: int) -> bool:
    """Keeps the square only if a pawn can capture there. Returns whether a pawn can just have passed it."""
    if not 0 <= file < 8 or rank != (2 if s.side else 5):
        return False
    square = 8 * rank + file
    if s.board[square ^ 8] != 2 * PAWN + (s.side ^ 1) or s.board[square] != EMPTY or s.board[square ^ 24] != EMPTY:
        return False
    s.en_passant[0] = square
    s.en_passant[0] = legal_en_passant(s)
    return not (s.en_passant[0] and s.checkers[0])


@kernel
def set_up(s: State, text: Text, at: int) -> int:
    """Sets up the FEN that begins at `at` and ends with a quote, or the usual start if `at` is 0.

    Returns the number of plies before the position, by its move number, or `REFUSED`.
    """
    reset(s)
    if not at:
        return 0
    at = _read_placement(s, text, at)
    if at == REFUSED or s.kinds[PAWN] & _BACK_RANKS or not (_is_possible_army(s, 0) and _is_possible_army(s, 1)):
        return REFUSED
    s.side, s.castling[0] = byte_at(text, at) == _B, 0
    if byte_at(text, at) != (_B if s.side else _W) or byte_at(text, at + 1) != _SPACE:
        return REFUSED
    find_checks(s)
    attacking = attackers(s, king_square(s, s.side ^ 1), s.colours[0] | s.colours[1]) & s.colours[s.side & 1]
    if attacking or clear_lsb(s.checkers[0]):
        return REFUSED
    start = at = at + 2
    while _add_right(s, byte_at(text, at)):
        at += 1
    at += at == start and byte_at(text, at) == _DASH
    if at == start or byte_at(text, at) != _SPACE:
        return REFUSED
    if byte_at(text, at + 1) == _DASH:
        at += 2
    elif _set_en_passant(s, byte_at(text, at + 1) - _A, byte_at(text, at + 2) - _ONE):
        at += 3
    else:
        return REFUSED
    for _ in range(2):
        start = at + 1
        if byte_at(text, at) != _SPACE:
            return REFUSED
        at = after_digits(text, start)
        if not 0 < at - start <= _MOST_DIGITS:
            return REFUSED
    return 2 * max(0, number_in(text, start, at) - 1) + s.side if byte_at(text, at) == _QUOTE else REFUSED


@kernel
def written_rights(s: State) -> int:
    """Returns the castling and en passant fields as Poteza writes them, with the first letter in the lowest byte."""
    letters = count = 0
    for right in range(4):
        side, is_short = right >> 1, right & 1 == 0
        rook = s.castling[0] & _wing(s, side, is_short)
        if rook:
            name = (_K if is_short else _Q) if rook == _outer_rook(s, side, is_short) else _A + (lsb(rook) & 7)
            letters, count = letters | (name if side else name - _SMALL_LETTER) << 8 * count, count + 1
    if not count:
        letters, count = _DASH, 1
    square = s.en_passant[0]
    passed = _A + (square & 7) | _ONE + (square >> 3) << 8 if square else _DASH
    return int(letters | (_SPACE | passed << 8) << 8 * count)


@kernel
def shuffling(s: State, text: Text, at: int) -> int:
    """Says what the rights of the FEN at `at`, which has just been set up, tell of the variant."""
    rights, odd = s.castling[0], 0
    for side in range(2):
        own = shift_right(rights, 56 * side) & 255
        odd |= own & ~_CORNERS if king_square(s, side) & 7 == _KINGS_FILE else own
    if not odd:
        return 0
    while byte_at(text, at) != _SPACE:
        at += 1
    at += 3
    while byte_at(text, at) | _SMALL_LETTER > _H:
        at += 1
    names_a_file = byte_at(text, at) != _SPACE
    is_mirrored = byte_swap(rights) == rights and king_square(s, 0) ^ king_square(s, 1) == 56
    return IS_SHUFFLED if names_a_file or (is_mirrored and popcount(rights) == 4) else MAY_BE_SHUFFLED
