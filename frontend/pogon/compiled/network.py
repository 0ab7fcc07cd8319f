"""The network's evaluation. Its accumulators are updated incrementally, and only when a position is evaluated."""

from frontend.pogon.compiled.attacks import king_square
from frontend.pogon.compiled.intrinsics import activated_dot, clear_lsb, combine_rows, lsb, popcount
from frontend.pogon.compiled.kernel import inlined
from frontend.pogon.compiled.shape import BUCKETS, HIDDEN_ONE, OUTPUT_ONE, SCORE_SCALE
from frontend.pogon.compiled.state import NO_PLACEMENT, State

# A view is a mask. Its exclusive or with a placement gives the feature that one side sees.
_AS_BLACK = 64 + 56
_MIRRORED = 7
_MOST_INCREMENTAL_PLIES = 8  # Beyond this, summing all the pieces again is cheaper.


@inlined
def _update_accumulator(s: State, side: int) -> None:
    view = (_AS_BLACK if side else 0) + (_MIRRORED if king_square(s, side) & 4 else 0)
    here, rows, side = s.ply & 255, s.features, side & 1
    known = here
    while known >= 0 and here - known <= _MOST_INCREMENTAL_PLIES and s.views[known, side] != view:
        known -= 1
    if known < 0 or here - known > _MOST_INCREMENTAL_PLIES:
        out, nothing, occupied = s.accumulators[here, side], rows[NO_PLACEMENT], s.colours[0] | s.colours[1]
        combine_rows(out, s.bias, nothing, nothing, nothing, nothing)
        while occupied:
            square = lsb(occupied)
            combine_rows(out, out, rows[s.board[square] * 64 + square ^ view], nothing, nothing, nothing)
            occupied = clear_lsb(occupied)
        s.views[here, side] = view
        return
    for ply in range(known + 1, here + 1):
        added, added_rook, removed, captured = (
            s.changes[ply, 0],
            s.changes[ply, 1],
            s.changes[ply, 2],
            s.changes[ply, 3],
        )
        before, after = s.accumulators[ply - 1, side], s.accumulators[ply, side]
        combine_rows(
            after, before, rows[added ^ view], rows[added_rook ^ view], rows[removed ^ view], rows[captured ^ view]
        )
        s.views[ply, side] = view


@inlined
def network_score(s: State) -> int:
    bucket = (popcount(s.colours[0] | s.colours[1]) - 1) * BUCKETS // 32
    total = 0
    for view in range(2):
        side = s.side & 1 ^ view
        _update_accumulator(s, side)
        total += activated_dot(s.accumulators[s.ply & 255, side], s.output[bucket, view])
    return int((total // HIDDEN_ONE + s.output_bias[bucket]) * SCORE_SCALE // (HIDDEN_ONE * OUTPUT_ONE))
