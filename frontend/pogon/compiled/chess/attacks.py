"""Which squares a piece attacks. A set of squares is a bitboard, with a1 as bit 0."""

from collections.abc import Iterable
from typing import Any

import chess
import numpy as np

from frontend.pogon.compiled.chess.state import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, State
from frontend.pogon.compiled.intrinsics import byte_swap, lsb, shift_right, wrapping_sub
from frontend.pogon.compiled.kernel import inlined


def _table(bitboards: Iterable[Any]) -> Any:
    return np.array(list(bitboards), np.uint64).view(np.int64)


def _line_masks(step: int) -> Any:
    """Returns, for each square, the other squares of the line that runs through it in steps of `step`."""

    def mask(square: int) -> int:
        near = (
            other
            for other in (square + step, square - step)
            if 0 <= other < 64 and chess.square_distance(square, other) == 1
        )
        return chess.ray(square, next(near, square)) & ~(1 << square)

    return _table(map(mask, range(64)))


A_FILE = chess.BB_FILE_A
KNIGHT_ATTACKS = _table(chess.BB_KNIGHT_ATTACKS)
KING_ATTACKS = _table(chess.BB_KING_ATTACKS)
PAWN_ATTACKS = _table(chess.BB_PAWN_ATTACKS[colour] for colour in (chess.WHITE, chess.BLACK))
LINE = _table(chess.BB_RAYS)
"""The whole line through two squares, from edge to edge."""
BETWEEN = _table([chess.between(first, second) for second in range(64)] for first in range(64))
_FILES, _DIAGONALS, _ANTIDIAGONALS = map(_line_masks, (8, 9, 7))
_ON_FIRST_RANK = np.array(
    [[chess.BB_RANK_ATTACKS[file][inner << 1 & chess.BB_RANK_MASKS[file]] for file in range(8)] for inner in range(64)],
    np.uint8,
)


@inlined
def ahead(squares: int, side: int) -> int:
    return shift_right(squares, 8) if side else squares << 8


@inlined
def pawn_targets(pawns: int, side: int) -> int:
    """Returns the squares that pawns of `side` on these squares attack."""
    advanced = ahead(pawns, side)
    return shift_right(advanced & ~A_FILE, 1) | advanced << 1 & ~A_FILE


@inlined
def _slide(square: int, occupied: int, line: int) -> int:
    """Returns a slider's attacks along one line, by the method called hyperbola quintessence.

    Subtracting the piece's bit borrows up to the first blocker above it. On the byte-swapped board, the same finds the
    blocker below. This needs 2 KB of tables where magic bitboards need 800, which leaves the processor's cache to the
    network.
    """
    blockers = occupied & line
    above = wrapping_sub(blockers, 1 << square)
    below = wrapping_sub(byte_swap(blockers), 1 << (square ^ 56))
    return (above ^ byte_swap(below)) & line


@inlined
def bishop_attacks(square: int, occupied: int) -> int:
    square &= 63
    return _slide(square, occupied, _DIAGONALS[square]) | _slide(square, occupied, _ANTIDIAGONALS[square])


@inlined
def rook_attacks(square: int, occupied: int) -> int:
    square &= 63
    rank = square & 56
    along_rank = int(_ON_FIRST_RANK[shift_right(occupied, rank + 1) & 63, square & 7]) << rank
    return _slide(square, occupied, _FILES[square]) | along_rank


@inlined
def piece_attacks(kind: int, square: int, occupied: int) -> int:
    """Returns the attacks of any piece but a pawn."""
    if kind == KNIGHT:
        return int(KNIGHT_ATTACKS[square & 63])
    if kind == KING:
        return int(KING_ATTACKS[square & 63])
    diagonal = bishop_attacks(square, occupied) if kind != ROOK else 0
    return diagonal | (rook_attacks(square, occupied) if kind != BISHOP else 0)


@inlined
def attackers(s: State, square: int, occupied: int) -> int:
    """Returns the pieces of both sides that attack a square."""
    kinds, square = s.kinds, square & 63
    pawns = PAWN_ATTACKS[1, square] & s.colours[0] | PAWN_ATTACKS[0, square] & s.colours[1]
    steppers = pawns & kinds[PAWN] | KNIGHT_ATTACKS[square] & kinds[KNIGHT] | KING_ATTACKS[square] & kinds[KING]
    diagonal = bishop_attacks(square, occupied) & (kinds[BISHOP] | kinds[QUEEN])
    return int(steppers | diagonal | rook_attacks(square, occupied) & (kinds[ROOK] | kinds[QUEEN]))


@inlined
def king_square(s: State, side: int) -> int:
    return lsb(s.kinds[KING] & s.colours[side & 1]) & 63
