"""The network's evaluation. Its sums follow the moves, but only once a position is really evaluated."""

from frontend.pogon.compiled.attacks import king_square
from frontend.pogon.compiled.intrinsics import activated_dot, combine_rows, lowest, popcount, without_lowest
from frontend.pogon.compiled.kernel import inlined
from frontend.pogon.compiled.shape import BUCKETS, HIDDEN_ONE, OUTPUT_ONE, SCORE_SCALE
from frontend.pogon.compiled.state import NOWHERE, State

# A view turns a placement into a feature by exclusive or.
_AS_BLACK = 64 + 56
_MIRRORED = 7
_FURTHEST_CATCH_UP = 8  # beyond this many plies, summing all pieces afresh is cheaper


@inlined
def _bring_up_to_date(s: State, side: int) -> None:
    view = (_AS_BLACK if side else 0) + (_MIRRORED if king_square(s, side) & 4 else 0)
    here, rows, side = s.ply & 255, s.features, side & 1
    known = here
    while known >= 0 and here - known <= _FURTHEST_CATCH_UP and s.views[known, side] != view:
        known -= 1
    if known < 0 or here - known > _FURTHEST_CATCH_UP:
        out, nothing, occupied = s.sums[here, side], rows[NOWHERE], s.colours[0] | s.colours[1]
        combine_rows(out, s.bias, nothing, nothing, nothing, nothing)
        while occupied:
            square = lowest(occupied)
            combine_rows(out, out, rows[s.board[square] * 64 + square ^ view], nothing, nothing, nothing)
            occupied = without_lowest(occupied)
        s.views[here, side] = view
        return
    for ply in range(known + 1, here + 1):
        placed, placed_too, lifted, taken = s.changes[ply, 0], s.changes[ply, 1], s.changes[ply, 2], s.changes[ply, 3]
        before, after = s.sums[ply - 1, side], s.sums[ply, side]
        combine_rows(
            after, before, rows[placed ^ view], rows[placed_too ^ view], rows[lifted ^ view], rows[taken ^ view]
        )
        s.views[ply, side] = view


@inlined
def network_score(s: State) -> int:
    bucket = (popcount(s.colours[0] | s.colours[1]) - 1) * BUCKETS // 32
    total = 0
    for view in range(2):
        side = s.side & 1 ^ view
        _bring_up_to_date(s, side)
        total += activated_dot(s.sums[s.ply & 255, side], s.output[bucket, view])
    return int((total // HIDDEN_ONE + s.output_bias[bucket]) * SCORE_SCALE // (HIDDEN_ONE * OUTPUT_ONE))
