"""What a shogi position is worth, in hundredths of a pawn: material, where pieces stand, and each king's safety."""

import functools

from frontend.rules.shogi.pieces import KINDS

GOTE = 16
SQUARES = 81
PAWN, KING = KINDS.index("P"), KINDS.index("K")
PROMOTED = KINDS.index("+P") - PAWN

_ON_THE_BOARD = {"P": 100, "L": 330, "N": 380, "S": 520, "G": 580, "B": 850, "R": 1000}
_ON_THE_BOARD |= {"+P": 560, "+L": 550, "+N": 560, "+S": 580, "+B": 1100, "+R": 1280}
_HAND_FACTOR = 1.12  # A piece in hand is worth more, because it can be dropped almost anywhere.

VALUES = [_ON_THE_BOARD.get(kind, 0) for kind in KINDS]
IN_HAND = [round(_HAND_FACTOR * _ON_THE_BOARD.get(kind[-1:], 0)) for kind in KINDS]
"""The value in hand, indexed by the kind that the piece had when it was captured."""

# The rows are the ranks from the king's own side, and the columns the files from the edge to the centre. A king is
# safest in its own corner, or in the enemy's camp.
_KING_PLACES = (
    (140, 180, 140, 50, -60),
    (140, 230, 170, 70, -40),
    (50, 80, 40, -30, -80),
    *[(-90, -100, -120, -140, -150)] * 2,
    (-40, -50, -70, -90, -100),
    *[(260, 260, 240, 220, 200)] * 3,
)
# Each piece has a bonus for each rank, counted from its own side.
_ADVANCE = {
    "P": (0, 0, 0, 10, 16, 26, 20, 10, 0),
    "L": (10, 0, -10, -15, -15, -15, -15, -30, 0),
    "N": (0, 0, 8, 0, 5, 15, -10, 0, 0),
    "S": (-20, 5, 22, 32, 32, 25, 20, 0, -20),
    "G": (-5, 10, 5, -15, -25, -25, -25, -35, -60),
    "R": (10, 10, -25, -20, -25, -25, 30, 45, 40),
    "+R": (-30, -30, -20, -10, -10, 0, 25, 35, 30),
}
_GOLDS = ("G", "+P", "+L", "+N", "+S")
# These bonuses are indexed by the distance from a king, in king's steps. The last holds for all greater distances.
_GUARDING = {"S": (0, 55, 38, 5, 0), "+B": (0, 70, 50, 20, 0), "R": (0, -50, -35, -10, 0), "N": (0, 12, 8, 0)}
_GUARDING |= {"L": (0, 10, 6, 0), "P": (0, 20, 14, 0)} | dict.fromkeys(_GOLDS, (0, 75, 45, 5, -20, -40))
_THREATENING = {"S": (0, 80, 100, 55, 20, 0, -10), "+R": (0, 90, 110, 70, 40, 10), "+B": (0, 80, 90, 60, 30, 0)}
_THREATENING |= {"P": (0, 45, 50, 25, 8, 0), "N": (0, 10, 40, 50, 30, 0), "L": (0, 20, 30, 30, 15, 0)}
_THREATENING |= dict.fromkeys(_GOLDS, (0, 100, 120, 60, 15, -20, -50))
_ONLY_FROM_THE_FRONT = "PLN"

MOBILITY = 4
"""The bonus for each square that a rook or a bishop reaches."""
DANGER = (14, 24, 32, 40, 46, 50)
"""The bonus for each attacked square beside a king, by the number of non-pawns in the attacker's hand."""


def _rank(side: int, square: int) -> int:
    return square % 9 if side else 8 - square % 9


def _pieces() -> list[tuple[int, str]]:
    """Returns the side and the kind of each piece number."""
    return [(piece // GOTE, (*KINDS, "")[piece % GOTE]) for piece in range(2 * GOTE)]


@functools.cache
def placements(material_only: bool) -> list[int]:
    """Returns the piece-square table from sente's view, indexed by 81 × piece + square."""

    def worth(side: int, kind: str, square: int) -> int:
        rank, file = _rank(side, square), square // 9
        place = _KING_PLACES[rank][min(file, 8 - file)] if kind == "K" else _ADVANCE.get(kind, (0,) * 9)[rank]
        return _ON_THE_BOARD.get(kind, 0) + (0 if material_only else place)

    return [worth(side, kind, square) * (-1 if side else 1) for side, kind in _pieces() for square in range(SQUARES)]


@functools.cache
def around_king(owner: int, king: int | None) -> list[int]:
    """Returns a table like that of `placements`, of how each piece guards or threatens one king."""
    if king is None:
        return [0] * (2 * GOTE * SQUARES)
    distances = [max(abs(square // 9 - king // 9), abs(square % 9 - king % 9)) for square in range(SQUARES)]
    is_behind = [_rank(owner, square) < _rank(owner, king) for square in range(SQUARES)]
    table = []
    for side, kind in _pieces():
        by_distance = (_GUARDING if side == owner else _THREATENING).get(kind, (0,))
        by_distance += by_distance[-1:] * 9
        is_directed = kind in _ONLY_FROM_THE_FRONT and side != owner
        table += [
            0 if is_directed and behind else by_distance[distance] * (-1 if side else 1)
            for distance, behind in zip(distances, is_behind, strict=True)
        ]
    return table


RINGS = [
    sum(1 << square for square in range(SQUARES) if max(abs(square // 9 - king // 9), abs(square % 9 - king % 9)) == 1)
    for king in range(SQUARES)
]
