"""Which positions and moves deserve less depth, or none. Margins are centipawns."""

import math

import numpy as np

from frontend.pogon.compiled.exchange import wins_at_least
from frontend.pogon.compiled.history import capture_record, quiet_record
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.moves import is_quiet
from frontend.pogon.compiled.state import NO_SCORE, State

GRAIN = 1024
"""Reductions are summed in this fraction of a ply."""

_REDUCTIONS = np.array(
    [[GRAIN * (0.8 + math.log(max(d, 1)) * math.log(max(n, 1)) / 2.5) for n in range(64)] for d in range(64)], np.int32
)
_SAFE_MARGIN_PER_PLY = 65
_SAFE_DEPTH = 8
_FUTILITY_BASE, _FUTILITY_PER_PLY = 110, 80
_FUTILITY_DEPTH = 7
_POOR_RECORD_PER_PLY = -3500
_QUIET_LOSS_PER_PLY_SQUARED = -25
_CAPTURE_LOSS_PER_PLY = -100
_RECORD_PER_PLY = 9000


@inlined
def is_improving(s: State) -> bool:
    """Whether the mover stands better than at its last turn. Then a fail high is likelier, and a fail low less so."""
    ply = s.ply
    return bool(s.standing[ply] != NO_SCORE and (ply < 2 or s.standing[ply] > s.standing[ply - 2]))


@inlined
def is_safely_above(estimate: int, beta: int, depth: int, improving: bool) -> bool:
    """So far ahead that the few plies left are unlikely to change it."""
    return depth <= _SAFE_DEPTH and estimate - _SAFE_MARGIN_PER_PLY * max(depth - improving, 0) - 10 >= beta


@inlined
def pass_reduction(estimate: int, beta: int, depth: int) -> int:
    return 4 + depth // 4 + min((estimate - beta) // 160, 3)


@inlined
def _base_reduction(depth: int, count: int) -> int:
    return int(_REDUCTIONS[min(depth, 63) & 63, min(count, 63) & 63])


@inlined
def _reduced(depth: int, count: int) -> int:
    return max(0, depth - _base_reduction(depth, count) // GRAIN)


@inlined
def are_quiet_moves_futile(s: State, depth: int, count: int, alpha: int, improving: bool) -> bool:
    """From the `count`th move on: it comes too late in the order, or the mover is too far behind."""
    reduced = _reduced(depth, count)
    is_late = count > (4 + depth * depth) >> (not improving)
    is_behind = reduced <= _FUTILITY_DEPTH and s.standing[s.ply] + _FUTILITY_BASE + _FUTILITY_PER_PLY * reduced <= alpha
    return bool(not s.checkers[s.ply] and (is_late or is_behind))


@inlined
def is_worth_searching(s: State, move: int, depth: int, count: int) -> bool:
    """Not if it gives too much away, or has a poor record."""
    if not is_quiet(s, move):
        return wins_at_least(s, move, _CAPTURE_LOSS_PER_PLY * depth)
    if depth <= 4 and quiet_record(s, move) < _POOR_RECORD_PER_PLY * depth:
        return False
    reduced = _reduced(depth, count)
    return wins_at_least(s, move, _QUIET_LOSS_PER_PLY_SQUARED * reduced * reduced)


@kernel
def reduction(s: State, move: int, depth: int, count: int, doubts: int) -> int:
    """How much less deep to try a late move first, in `GRAIN`s. Each doubt about the node adds a ply."""
    base = _base_reduction(depth, count) + doubts * GRAIN
    if is_quiet(s, move):
        return base - quiet_record(s, move) * GRAIN // _RECORD_PER_PLY - (GRAIN if move == s.killer[s.ply] else 0)
    return base - GRAIN - capture_record(s, move) * GRAIN // _RECORD_PER_PLY
