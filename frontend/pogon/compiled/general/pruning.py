"""Pruning and reductions: which positions and moves get less depth, or none."""

import numpy as np

from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import NO_MOVE, NO_SCORE

from .game import State, escapes, is_quiet, see_ge
from .history import capture_history_score, quiet_history_score

GRAIN = 1024
"""Reductions are summed in this fraction of a ply."""

_LOGARITHMS = np.log(np.maximum(np.arange(64), 1))
_LATENESS = (GRAIN * np.outer(_LOGARITHMS, _LOGARITHMS)).astype(np.int16)
_REVERSE_FUTILITY_DEPTH = 8
_FUTILITY_DEPTH = 7
_RAZORING_DEPTH = 3
_PROBCUT_DEPTH = 5
_MANY_CUTOFFS = 3  # When more moves than this have been refuted, the next is likely to be refuted too.


@inlined
def is_improving(s: State) -> bool:
    """Whether the mover stands better than at its last turn. Then a fail high is likelier, and a fail low less so."""
    ply = s.ply
    return bool(s.static_eval[ply] != NO_SCORE and (ply < 2 or s.static_eval[ply] > s.static_eval[ply - 2]))


@inlined
def is_reverse_futile(s: State, estimate: int, beta: int, depth: int, improving: bool) -> bool:
    """Whether the score is so far above beta that the few plies left are unlikely to change that."""
    margin = s.margins.reverse_futility_per_ply * depth - s.margins.reverse_futility_improving * improving
    margin += s.margins.reverse_futility_correction * abs(s.correction[s.ply]) // GRAIN
    return bool(depth <= _REVERSE_FUTILITY_DEPTH and estimate - margin - s.margins.reverse_futility_base >= beta)


@inlined
def is_hopeless(s: State, estimate: int, alpha: int, depth: int) -> bool:
    """Whether the score is so far below alpha that only a capture could help. Checking that is called razoring."""
    return bool(depth <= _RAZORING_DEPTH and estimate + s.margins.razoring_per_ply * depth < alpha)


@inlined
def depth_in_hindsight(s: State, depth: int) -> int:
    """Gives back a ply if the last move was much reduced, and the evaluation now says that it was a good one."""
    ply = s.ply
    if not ply or s.reduced_by[ply - 1] < 3 or s.static_eval[ply - 1] == NO_SCORE:
        return depth
    return depth + int(s.static_eval[ply] + s.static_eval[ply - 1] < 0)


@inlined
def null_move_reduction(s: State, estimate: int, beta: int, depth: int) -> int:
    plies = (s.margins.null_move_reduction + depth * s.margins.null_move_reduction_per_ply) // GRAIN
    return int(plies + min((estimate - beta) // s.margins.null_move_score_per_ply, 3))


@inlined
def tries_probcut(s: State, depth: int) -> bool:
    return bool(s.margins.probcut and depth >= _PROBCUT_DEPTH)


@inlined
def _base_reduction(s: State, depth: int, move_count: int) -> int:
    lateness = _LATENESS[min(depth, 63) & 63, min(move_count, 63) & 63]
    return int(s.margins.reduction_base + lateness * s.margins.reduction_scale // GRAIN)


@inlined
def _reduced_depth(s: State, depth: int, move_count: int) -> int:
    return max(0, depth - _base_reduction(s, depth, move_count) // GRAIN)


@inlined
def are_quiet_moves_futile(s: State, depth: int, move_count: int, alpha: int, improving: bool, is_pv: bool) -> bool:
    """Whether to skip the remaining quiet moves, because they come late or the score is far below alpha.

    On the principal variation no move is too late, or a shallow search could miss the one that saves a piece.
    """
    reduced = _reduced_depth(s, depth, move_count)
    most = s.margins.late_moves_base + depth * depth * s.margins.late_moves_weight // GRAIN
    is_late = move_count > most >> (not improving) and not is_pv
    is_behind = (
        reduced <= _FUTILITY_DEPTH
        and s.static_eval[s.ply] + s.margins.futility_base + s.margins.futility_per_ply * reduced <= alpha
    )
    return bool(not s.checkers[s.ply] and (is_late or is_behind))


@inlined
def is_worth_searching(s: State, move: int, depth: int, move_count: int) -> bool:
    """A move is not worth searching if it loses too much in the exchange, or has a poor history."""
    if not is_quiet(s, move):
        return see_ge(
            s,
            move,
            s.margins.capture_see_per_ply * depth
            - capture_history_score(s, move) * s.margins.capture_see_history // GRAIN,
        )
    history = quiet_history_score(s, move)
    if depth <= 4 and history < s.margins.history_threshold_per_ply * depth:
        return False
    reduced = _reduced_depth(s, depth, move_count)
    allowance = max(history, 0) * s.margins.quiet_see_history // GRAIN
    return see_ge(s, move, s.margins.quiet_see_per_ply_squared * reduced * reduced - allowance)


@inlined
def node_reduction(s: State, cut_node: bool, improving: bool, on_pv: bool, tt_move: int) -> int:
    """Returns the part of a late move's reduction that is the same for all moves of a node."""
    margins = s.margins
    reduction = margins.reduction_cut_node * cut_node + margins.reduction_not_improving * (not improving)
    reduction += margins.reduction_table_capture * (tt_move != NO_MOVE and not is_quiet(s, tt_move))
    unsureness = 0 if s.checkers[s.ply] else abs(s.correction[s.ply])
    return int(reduction - margins.reduction_on_pv * on_pv - margins.reduction_correction * unsureness)


@kernel
def late_move_reduction(s: State, move: int, depth: int, move_count: int) -> int:
    """Returns how much less deep a late move is searched at first, in units of 1/`GRAIN` ply."""
    margins = s.margins
    base = _base_reduction(s, depth, move_count) + margins.reduction_many_cutoffs * (
        s.cutoffs[s.ply + 1] > _MANY_CUTOFFS
    )
    if is_quiet(s, move):
        base -= margins.reduction_killer * (move == s.killer[s.ply]) + margins.reduction_escape * escapes(s, move)
        return int(base - quiet_history_score(s, move) * margins.reduction_history // GRAIN)
    return int(
        base - margins.reduction_capture - capture_history_score(s, move) * margins.reduction_capture_history // GRAIN
    )
