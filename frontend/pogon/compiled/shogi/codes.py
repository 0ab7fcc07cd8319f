"""The codes for shogi's pieces, squares and moves. This module does not need numba."""

from rsshogi.core import Board

from frontend.rules.shogi.pieces import COLOURS, KINDS

PAWN, LANCE, KNIGHT, SILVER, BISHOP, ROOK, GOLD, KING = range(8)
PROMOTED = 8
"""A promoted kind is this much more than the plain one."""
EMPTY, WALL = 28, 30
"""A piece is twice its kind, plus 1 if it is gote's. Walls surround the board, so no move needs a test for its edge."""
LETTERS = KINDS[1:]

# A square is 10 × file + rank, as KIF writes it.
SQUARES = tuple(10 * file + rank for file in range(1, 10) for rank in range(1, 10))
CELLS = 112

# A move is origin | target << 7 | `PROMOTES`. A drop's origin is `DROP` plus the kind.
DROP = CELLS
PROMOTES = 1 << 14


def packed_pieces(board: Board) -> bytes:
    """Returns the piece on each of the 81 squares, and then the number in hand of each of the 14 plain pieces."""
    packed = bytearray([EMPTY] * len(SQUARES))
    for square, piece in board.iter_pieces():
        packed[int(square)] = 2 * ((int(piece) & 15) - 1) + (int(piece) >> 4)
    hands = [board.hand_counts(colour) for colour in COLOURS]
    return bytes(packed) + bytes(hand.get(letter, 0) for letter in LETTERS[:KING] for hand in hands)


def _square_name(square: int) -> str:
    return f"{square // 10}{' abcdefghi'[square % 10]}"


_SQUARE_CODES = {_square_name(square): square for square in SQUARES}
_ORIGIN_CODES = _SQUARE_CODES | {f"{LETTERS[kind]}*": DROP + kind for kind in range(KING)}
_NAMES = {code: name for name, code in _ORIGIN_CODES.items()}


def encode(move: str) -> int:
    return _ORIGIN_CODES[move[:2]] | _SQUARE_CODES[move[2:4]] << 7 | (PROMOTES if move[4:] else 0)


def move_name(move: int) -> str:
    return _NAMES[move & 127] + _NAMES[move >> 7 & 127] + ("+" if move & PROMOTES else "")
