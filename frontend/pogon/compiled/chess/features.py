"""What the network sees of a chess position.

Each side sees piece by square, turned so that it plays upwards with its king on the left.
"""

from frontend.pogon.compiled.chess.attacks import king_square
from frontend.pogon.compiled.chess.state import SHAPE, State
from frontend.pogon.compiled.intrinsics import clear_lsb, lsb, popcount
from frontend.pogon.compiled.kernel import inlined

FEATURES_A_PLACEMENT = 1
HAS_ATTACK_FEATURES = False

# A view is a mask. Its exclusive or with a placement gives the feature that one side sees.
_AS_BLACK = 64 + 56
_MIRRORED = 7
_BUCKETS = SHAPE.buckets


@inlined
def view_of(s: State, side: int) -> int:
    return (_AS_BLACK if side else 0) + (_MIRRORED if king_square(s, side) & 4 else 0)


@inlined
def feature(placement: int, view: int, part: int) -> int:
    return placement ^ view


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
