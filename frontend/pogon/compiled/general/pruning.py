"""Pruning and reductions: which positions and moves get less depth, or none."""

import numpy as np

from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import NO_SCORE

from . import margins
from .game import State, is_quiet, see_ge
from .history import capture_history_score, quiet_history_score

GRAIN = 1024
"""Reductions are summed in this fraction of a ply."""

_LOGARITHMS = np.log(np.maximum(np.arange(64), 1))
_REDUCTIONS = (
    GRAIN * (margins.REDUCTION_BASE + np.outer(_LOGARITHMS, _LOGARITHMS) / margins.REDUCTION_DIVISOR)
).astype(np.int32)
_REVERSE_FUTILITY_DEPTH = 8
_FUTILITY_DEPTH = 7
_RAZORING_DEPTH = 3
_HISTORY_THRESHOLD_PER_PLY = -3500
_HISTORY_PER_PLY = 9000


@inlined
def is_improving(s: State) -> bool:
    """Whether the mover stands better than at its last turn. Then a fail high is likelier, and a fail low less so."""
    ply = s.ply
    return bool(s.static_eval[ply] != NO_SCORE and (ply < 2 or s.static_eval[ply] > s.static_eval[ply - 2]))


@inlined
def is_reverse_futile(estimate: int, beta: int, depth: int, improving: bool) -> bool:
    """Whether the score is so far above beta that the few plies left are unlikely to change that."""
    return (
        depth <= _REVERSE_FUTILITY_DEPTH
        and estimate - margins.REVERSE_FUTILITY_PER_PLY * max(depth - improving, 0) - 10 >= beta
    )


@inlined
def is_hopeless(estimate: int, alpha: int, depth: int) -> bool:
    """Whether the score is so far below alpha that only a capture could help. Checking that is called razoring."""
    return depth <= _RAZORING_DEPTH and estimate + margins.RAZORING_PER_PLY * depth < alpha


@inlined
def depth_in_hindsight(s: State, depth: int) -> int:
    """Gives back a ply if the last move was much reduced, and the evaluation now says that it was a good one."""
    ply = s.ply
    if not ply or s.reduced_by[ply - 1] < 3 or s.static_eval[ply - 1] == NO_SCORE:
        return depth
    return depth + int(s.static_eval[ply] + s.static_eval[ply - 1] < 0)


@inlined
def null_move_reduction(estimate: int, beta: int, depth: int) -> int:
    return 4 + depth // 4 + min((estimate - beta) // margins.NULL_MOVE_SCORE_PER_PLY, 3)


@inlined
def _base_reduction(depth: int, move_count: int) -> int:
    return int(_REDUCTIONS[min(depth, 63) & 63, min(move_count, 63) & 63])


@inlined
def _reduced_depth(depth: int, move_count: int) -> int:
    return max(0, depth - _base_reduction(depth, move_count) // GRAIN)


@inlined
def are_quiet_moves_futile(s: State, depth: int, move_count: int, alpha: int, improving: bool) -> bool:
    """Whether to skip the remaining quiet moves, because they come late or the score is far below alpha."""
    reduced = _reduced_depth(depth, move_count)
    is_late = move_count > (margins.LATE_MOVES_BASE + depth * depth) >> (not improving)
    is_behind = (
        reduced <= _FUTILITY_DEPTH
        and s.static_eval[s.ply] + margins.FUTILITY_BASE + margins.FUTILITY_PER_PLY * reduced <= alpha
    )
    return bool(not s.checkers[s.ply] and (is_late or is_behind))


@inlined
def is_worth_searching(s: State, move: int, depth: int, move_count: int) -> bool:
    """A move is not worth searching if it loses too much in the exchange, or has a poor history."""
    if not is_quiet(s, move):
        return see_ge(s, move, margins.CAPTURE_SEE_PER_PLY * depth)
    if depth <= 4 and quiet_history_score(s, move) < _HISTORY_THRESHOLD_PER_PLY * depth:
        return False
    reduced = _reduced_depth(depth, move_count)
    return see_ge(s, move, margins.QUIET_SEE_PER_PLY_SQUARED * reduced * reduced)


@kernel
def late_move_reduction(s: State, move: int, depth: int, move_count: int, extra_plies: int) -> int:
    """Returns how much less deep a late move is searched at first, in units of 1/`GRAIN` ply."""
    base = _base_reduction(depth, move_count) + extra_plies * GRAIN
    if is_quiet(s, move):
        return (
            base - quiet_history_score(s, move) * GRAIN // _HISTORY_PER_PLY - (GRAIN if move == s.killer[s.ply] else 0)
        )
    return base - GRAIN - capture_history_score(s, move) * GRAIN // _HISTORY_PER_PLY
