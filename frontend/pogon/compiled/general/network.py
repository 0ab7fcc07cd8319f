"""The network's evaluation. Its accumulators are updated incrementally, and only when a position is evaluated.

The accumulators hold the features of the placements. Features of attacks change with almost every move, so they are
added afresh.
"""

from frontend.pogon.compiled.kernel import inlined
from frontend.pogon.compiled.rows import make_activated_dot, make_combine_rows, make_sum_rows
from frontend.pogon.compiled.shape import HIDDEN_ONE, OUTPUT_ONE

from .game import (
    FEATURES_A_PLACEMENT,
    HAS_ATTACK_FEATURES,
    NO_PLACEMENT,
    SHAPE,
    State,
    feature,
    list_attack_features,
    list_placements,
    output_bucket,
    view_of,
)

_MOST_INCREMENTAL_PLIES = 8  # Beyond this, summing all the pieces again is cheaper.
_SCORE_SCALE = SHAPE.score_scale
_combine_rows = make_combine_rows(SHAPE.width)
_sum_rows = make_sum_rows(SHAPE.width)
_activated_dot = make_activated_dot(SHAPE.width)


@inlined
def add_placement_features(s: State, side: int, count: int) -> int:
    """Adds the features of all placements to the side's row of `s.active`, from `count` on. Returns the new count."""
    view = view_of(s, side)
    for index in range(list_placements(s)):
        for part in range(FEATURES_A_PLACEMENT):
            s.active[side & 1, count & 127] = feature(s.placements[index & 63], view, part)
            count += 1
    return count


@inlined
def _update_accumulator(s: State, side: int) -> None:
    view, here, rows, side = view_of(s, side), s.ply & 255, s.features, side & 1
    known = here
    while known >= 0 and here - known <= _MOST_INCREMENTAL_PLIES and s.views[known, side] != view:
        known -= 1
    if known < 0 or here - known > _MOST_INCREMENTAL_PLIES:
        _sum_rows(s.accumulators[here, side], s.bias, rows, s.active[side], add_placement_features(s, side, 0))
        s.views[here, side] = view
        return
    for ply in range(known + 1, here + 1):
        for part in range(FEATURES_A_PLACEMENT):
            changes, out = s.changes[ply], s.accumulators[ply, side]
            base = s.accumulators[ply if part else ply - 1, side]
            added, removed = rows[feature(changes[0], view, part)], rows[feature(changes[2], view, part)]
            if changes[1] != NO_PLACEMENT:
                also_added, captured = rows[feature(changes[1], view, part)], rows[feature(changes[3], view, part)]
                _combine_rows(out, (base, added, also_added), (removed, captured))
            elif changes[3] != NO_PLACEMENT:
                _combine_rows(out, (base, added), (removed, rows[feature(changes[3], view, part)]))
            else:
                _combine_rows(out, (base, added), (removed,))
        s.views[ply, side] = view


@inlined
def network_score(s: State) -> int:
    bucket, total = output_bucket(s), 0
    for side in range(2):
        _update_accumulator(s, side)
    if HAS_ATTACK_FEATURES:
        list_attack_features(s)
    for turn in range(2):
        side = s.side & 1 ^ turn
        if HAS_ATTACK_FEATURES:
            _sum_rows(s.units, s.accumulators[s.ply & 255, side], s.features, s.active[side], s.active_count[side])
            total += _activated_dot(s.units, s.output[bucket, turn])
        else:
            total += _activated_dot(s.accumulators[s.ply & 255, side], s.output[bucket, turn])
    return int((total // HIDDEN_ONE + s.output_bias[bucket]) * _SCORE_SCALE // (HIDDEN_ONE * OUTPUT_ONE))
