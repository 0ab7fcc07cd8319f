"""Playing through games of any length.

The state stays at ply 0. Its `rule50` is 0 after a move that may have changed the pawns or the material.
"""

import numpy as np

from frontend.library.storing.arrays import Array
from frontend.pogon.compiled.chess.attacks import PAWN_ATTACKS
from frontend.pogon.compiled.chess.moves import is_legal
from frontend.pogon.compiled.chess.state import (
    BISHOP,
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    NORMAL,
    PAWN,
    PROMOTION,
    QUEEN,
    ROOK,
    State,
)
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb, popcount
from frontend.pogon.compiled.kernel import inlined, kernel

_BACK_RANK = [ROOK, KNIGHT, BISHOP, QUEEN, KING, BISHOP, KNIGHT, ROOK]
_SQUARES = np.array(
    [2 * kind for kind in _BACK_RANK + [PAWN] * 8] + [EMPTY] * 32 + [2 * kind + 1 for kind in [PAWN] * 8 + _BACK_RANK],
    np.int8,
)


def _bitboard(is_on: Array) -> int:
    return int(np.packbits(is_on, bitorder="little").view("<i8")[0])


_KINDS = np.array([_bitboard(np.equal(_SQUARES >> 1, kind)) for kind in range(6)])
_WHITE, _BLACK = 0xFFFF, -1 << 48
_WHITE_HOME, _BLACK_HOME = 255 << 8, 255 << 48


@kernel
def reset(s: State) -> None:
    for square in range(64):
        s.board[square] = _SQUARES[square]
    for kind in range(6):
        s.kinds[kind] = _KINDS[kind]
    s.colours[0], s.colours[1] = _WHITE, _BLACK
    s.side = s.ply = s.en_passant[0] = s.checkers[0] = s.pinned[0] = s.rule50[0] = 0
    s.castling[0] = _KINDS[ROOK]


@inlined
def toggle(s: State, piece: int, square: int) -> None:
    s.kinds[piece >> 1 & 7] ^= 1 << square
    s.colours[piece & 1] ^= 1 << square


@inlined
def play_normal(s: State, move: int) -> None:
    """Makes a legal move of the kind `NORMAL`, by arithmetic in place of branches."""
    origin, target, side = move & 63, move >> 6 & 63, s.side & 1
    piece, victim = int(s.board[origin]), int(s.board[target])
    both, taken, kind = 1 << origin | 1 << target, np.int64(victim != EMPTY) << target, piece >> 1 & 7
    s.kinds[min(victim >> 1 & 7, KING)] ^= taken
    s.colours[victim & 1] ^= taken
    s.kinds[kind] ^= both
    s.colours[piece & 1] ^= both
    s.board[origin], s.board[target] = EMPTY, piece
    s.castling[0] &= ~(both | 255 << 56 * side & -np.int64(kind == KING))
    s.en_passant[0] = (target ^ 8) & -np.int64((kind == PAWN) & (origin ^ target == 16))
    s.side, s.rule50[0] = side ^ 1, (taken == 0) & (kind != PAWN)


@inlined
def play(s: State, move: int) -> None:
    """Makes a legal move. No move is taken back, and no search follows, so this does far less than Pogon's `make`."""
    origin, target, kind, side = move & 63, move >> 6 & 63, move >> 12, s.side & 1
    piece, victim = int(s.board[origin]), int(s.board[target])
    if kind == NORMAL and move and piece != EMPTY:
        play_normal(s, move)
        return
    s.side, s.en_passant[0], s.rule50[0] = side ^ 1, 0, 1
    if not move or piece == EMPTY:
        return
    s.castling[0] &= ~(1 << origin | 1 << target | (255 << 56 * side if piece >> 1 == KING else 0))
    s.rule50[0] = victim == EMPTY and piece >> 1 != PAWN
    toggle(s, piece, origin)
    s.board[origin] = s.board[target] = EMPTY
    if victim != EMPTY:
        toggle(s, victim, target)
    if kind == CASTLING:
        beside, target = (origin & 56) + (5 if target > origin else 3), (origin & 56) + (6 if target > origin else 2)
        toggle(s, 2 * ROOK + side, beside)
        s.board[beside] = 2 * ROOK + side
    elif kind == EN_PASSANT:
        toggle(s, piece ^ 1, target ^ 8)
        s.board[target ^ 8] = EMPTY
    elif kind > PROMOTION:
        piece = 2 * min(kind - PROMOTION, QUEEN) + side
    toggle(s, piece, target)
    s.board[target] = piece


@inlined
def legal_en_passant(s: State) -> int:
    square, side = s.en_passant[s.ply] & 63, s.side & 1
    pawns = PAWN_ATTACKS[side ^ 1, square] & s.kinds[PAWN] & s.colours[side] if square else 0
    while pawns:  # For en passant, `is_legal` needs neither checkers nor pins.
        if is_legal(s, lsb(pawns) | square << 6 | EN_PASSANT << 12):
            return int(square)
        pawns = clear_lsb(pawns)
    return 0


@inlined
def home_pawns(pawns: int, white: int) -> int:
    return pawns & (white & _WHITE_HOME | ~white & _BLACK_HOME)


@inlined
def piece_count(s: State) -> int:
    return popcount(s.colours[0] | s.colours[1])


@inlined
def material(s: State) -> int:
    total = 0
    for kind in range(KING):
        total += popcount(s.kinds[kind] & s.colours[0]) << 4 * kind
        total += popcount(s.kinds[kind] & s.colours[1]) << 4 * kind + 20
    return total
