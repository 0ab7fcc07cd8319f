"""Replaying games from the usual start to find a placement or a manoeuvre. `indexing/patterns.py` explains the methods.

A board here is a number for each square, which is far quicker to keep than Pogon's bitboards.
"""

from frontend.library.compiled.verdicts import MISFITS, NOT_REACHED
from frontend.pogon.compiled.chess.state import CASTLING, EN_PASSANT, PROMOTION
from frontend.pogon.compiled.kernel import Moves, MovesOut, Numbers, NumbersOut, Offsets, entry, inlined

_PIECE_BITS = 5
_PIECE = (1 << _PIECE_BITS) - 1


@inlined
def _put(board: MovesOut, weights: Numbers, square: int, piece: int) -> int:
    """Returns what that adds to the sum of the weights."""
    first, old = (square & 63) << _PIECE_BITS, board[square & 63]
    board[square & 63] = piece
    return int(weights[first | piece & _PIECE] - weights[first | old & _PIECE])


@entry
def find_placement(
    moves: Moves,
    offsets: Offsets,
    rows: Numbers,
    start: Moves,
    weights: Numbers,
    first_sum: int,
    guards: int,
    board: MovesOut,
    found: NumbersOut,
) -> None:
    for place in range(len(rows)):
        begin, end = int(offsets[rows[place]]), min(int(offsets[rows[place] + 1]), len(moves))
        for square in range(64):
            board[square] = start[square]
        total, at = first_sum, begin
        while total & MISFITS and total & guards == guards and at < end:
            move = int(moves[at & 0xFFFF_FFFF])  # With the mask, the compiler knows that the index is not negative.
            origin, target, kind = move & 63, move >> 6 & 63, move >> 12
            piece = int(board[origin])
            total += _put(board, weights, origin, 0)
            if kind:
                if kind == CASTLING:
                    rook, corner, is_short = int(board[target]), origin & 56, target > origin
                    total += _put(board, weights, target, 0) + _put(board, weights, corner + 3 + 2 * is_short, rook)
                    target = corner + 2 + 4 * is_short
                elif kind == EN_PASSANT:
                    total += _put(board, weights, target ^ 8, 0)
                else:
                    piece += 2 * (kind - PROMOTION)
            total += _put(board, weights, target, piece)
            at += 1
        found[place] = NOT_REACHED if total & MISFITS else at - begin


@inlined
def _carry(board: NumbersOut, steps: Numbers, first: int, kind: int, origin: int, target: int) -> int:
    """Moves a piece, which has its set of bits above its number, and returns the new set."""
    piece = board[origin & 63] & _PIECE
    bits = (board[origin & 63] >> _PIECE_BITS | ((origin == first) & (piece >> 1 == kind))) << 1 & steps[target & 63]
    board[target & 63] = bits << _PIECE_BITS | piece
    return int(bits)


@entry
def find_manoeuvre(
    moves: Moves,
    offsets: Offsets,
    rows: Numbers,
    start: Moves,
    steps: Numbers,
    first: int,
    kind: int,
    last: int,
    board: NumbersOut,
    found: NumbersOut,
) -> None:
    """No move begins on an empty square, so a square that a piece has left need not be cleared."""
    for place in range(len(rows)):
        begin, end = int(offsets[rows[place]]), min(int(offsets[rows[place] + 1]), len(moves))
        for square in range(64):
            board[square] = start[square]
        bits, at = 0, begin
        while bits < last and at < end:
            move = int(moves[at & 0xFFFF_FFFF])
            origin, target, special = move & 63, move >> 6 & 63, move >> 12
            if special == CASTLING:
                corner, is_short = origin & 56, target > origin
                bits = _carry(board, steps, first, kind, target, corner + 3 + 2 * is_short)
                bits |= _carry(board, steps, first, kind, origin, corner + 2 + 4 * is_short)
            elif move:
                bits = _carry(board, steps, first, kind, origin, target)
                if special > PROMOTION:
                    board[target] += 2 * (special - PROMOTION)
            at += 1
        found[place] = at - begin if bits >= last else NOT_REACHED
