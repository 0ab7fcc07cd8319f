"""Tables of how the pieces move, and of what they are worth."""

import numpy as np

from frontend.pogon.compiled.shogi.codes import BISHOP, EMPTY, GOLD, KING, LANCE, LETTERS, PAWN, ROOK, SQUARES, WALL
from frontend.rules.shogi import pieces

PIECES = range(EMPTY)
DIRECTIONS = np.array([-11, -10, -9, -1, 1, 9, 10, 11])
NOBODY, OUTSIDE = 2, 3
OWNERS = np.array(
    [piece & 1 if piece < EMPTY else OUTSIDE if piece == WALL else NOBODY for piece in range(32)], np.int8
)


def offsets(table: dict[str, tuple[tuple[int, int], ...]], piece: int) -> list[int]:
    """Returns a piece's steps or slides as differences between squares."""
    sign = 1 if piece & 1 else -1
    return [sign * (10 * right + forwards) for right, forwards in table.get(LETTERS[piece >> 1], ())]


def ranks_to_go(side: int, square: int) -> int:
    return 9 - square % 10 if side else square % 10 - 1


def _padded(table: dict[str, tuple[tuple[int, int], ...]], length: int) -> np.ndarray:
    """Each piece's row ends with at least one zero."""
    return np.array(
        [(offsets(table, piece) + [0] * length)[:length] if piece < EMPTY else [0] * length for piece in range(32)],
        np.int8,
    )


STEPS = _padded(pieces.STEPS, 9)
SLIDES = _padded(pieces.SLIDES, 5)
SLIDES_ALONG = np.array(
    [[bool(step) and step in row for step in (*range(16), *range(-16, 0))] for row in SLIDES.tolist()]
)
"""Whether a piece slides in a direction, which is masked with 31."""


def _lines() -> np.ndarray:
    lines, on_board = np.zeros((128, 128), np.int8), set(SQUARES)
    for origin in SQUARES:
        for step in DIRECTIONS.tolist():
            target = origin + step
            while target in on_board:
                lines[origin, target] = step
                target += step
    return lines


LINES = _lines()
"""The direction that leads from one square to another, or 0 if none does."""
IN_ZONE = np.array([[ranks_to_go(side, square) < 3 for square in range(128)] for side in range(2)], np.int8)
FILE_BITS = np.array([1 << square // 10 for square in range(128)])

MAY_PROMOTE, SHOULD_STAY, MAY_STAY = 1, 2, 4


def _choices(piece: int, starts_in_zone: int, target: int) -> int:
    kind, to_go = piece >> 1, ranks_to_go(piece & 1, target)
    may_promote = kind < GOLD and (starts_in_zone or to_go < 3)
    may_stay = to_go >= {"P": 1, "L": 1, "N": 2}.get(LETTERS[kind], 0)
    # Promoting these loses nothing, so staying unpromoted is worth searching only to avoid a mate by a pawn's drop.
    only_gains = may_promote and (kind in (PAWN, BISHOP, ROOK) or (kind == LANCE and to_go < 2))
    return MAY_PROMOTE * bool(may_promote) + MAY_STAY * may_stay + SHOULD_STAY * (may_stay and not only_gains)


CHOICES = np.zeros((32, 2, 128), np.int8)
"""What a piece may do on a square, by whether its move starts in the promotion zone."""
CHOICES[:EMPTY, :, SQUARES] = [[[_choices(piece, zone, at) for at in SQUARES] for zone in range(2)] for piece in PIECES]

_WORTH = {"P": 90, "L": 315, "N": 405, "S": 495, "B": 855, "R": 990, "K": 0, "+B": 1080, "+R": 1395}
VALUES = np.array([_WORTH.get(letters, 540) for letters in LETTERS] + [0, 0])
"""The values are indexed by kind. Every other kind moves as a gold does."""
CAPTURE_VALUES = np.array([VALUES[kind] + VALUES[kind & KING] for kind in range(len(LETTERS))] + [0, 0])
"""A capture takes a piece from one side, and gives it to the other unpromoted."""
