"""What the network sees of a chess position.

Each side sees piece by square, turned so that it plays upwards with its king on the left. It has a set of
weights for each of four places of that king: in the corner, in the middle of the first rank, on the second, and beyond.
"""

import numpy as np

from frontend.pogon.compiled.chess.attacks import king_square
from frontend.pogon.compiled.chess.state import NO_PLACEMENT, SHAPE, State
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb, popcount
from frontend.pogon.compiled.kernel import inlined

FEATURES_A_PLACEMENT = 1
HAS_ATTACK_FEATURES = False

# A view is a mask, whose exclusive or with a placement turns the board, and above it the king bucket's first feature.
_MASK_BITS = 7
_KING_BUCKETS = np.array([0, 0, 1, 1, 1, 1, 0, 0, *[2] * 8, *[3] * 48], np.int32)
_FIRST_FEATURES = _KING_BUCKETS * NO_PLACEMENT << _MASK_BITS
_AS_BLACK = 64 + 56
_MIRRORED = 7
_BUCKETS = SHAPE.buckets


@inlined
def view_of(s: State, side: int) -> int:
    king = king_square(s, side)
    mask = (_AS_BLACK if side else 0) + (_MIRRORED if king & 4 else 0)
    return int(_FIRST_FEATURES[(king ^ mask) & 63] + mask)


@inlined
def feature(placement: int, view: int, part: int) -> int:
    return (placement ^ view & (1 << _MASK_BITS) - 1) + (view >> _MASK_BITS)


@inlined
def list_placements(s: State) -> int:
    occupied, count = s.colours[0] | s.colours[1], 0
    while occupied:
        s.placements[count & 63] = s.board[lsb(occupied) & 63] * 64 + lsb(occupied)
        occupied, count = clear_lsb(occupied), count + 1
    return count


@inlined
def list_attack_features(s: State) -> None:
    s.active_count[0] = s.active_count[1] = 0


@inlined
def output_bucket(s: State) -> int:
    return (popcount(s.colours[0] | s.colours[1]) - 1) * _BUCKETS // 32
