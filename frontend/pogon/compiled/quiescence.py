"""Playing out the captures, so that no position is judged in the middle of an exchange.

It leaves the transposition table alone: waiting for that memory takes longer than evaluating a position afresh.
"""

from frontend.pogon.compiled import picker
from frontend.pogon.compiled.evaluation import corrected, evaluate
from frontend.pogon.compiled.exchange import wins_at_least
from frontend.pogon.compiled.intrinsics import load
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.moves import is_legal
from frontend.pogon.compiled.position import is_drawn, make, unmake
from frontend.pogon.compiled.state import MAX_PLY, NO_MOVE, State
from frontend.pogon.scores import MATE, MATE_BOUND

_CAPTURE_MARGIN = 110  # a position this far below alpha is not saved by an even exchange


@inlined
def visit(s: State) -> bool:
    """Counts a node, and tells whether the search must end."""
    s.nodes += 1
    s.seldepth = max(s.seldepth, s.ply)
    if s.nodes >= s.node_limit or load(s.stop_address):
        s.aborted = 1
    return bool(s.aborted)


@kernel
def quiesce(s: State, alpha: int, beta: int) -> int:
    ply = s.ply & 255
    if visit(s) or is_drawn(s):
        return 0
    in_check = s.checkers[ply] != 0
    if ply >= MAX_PLY or (s.is_blind and not in_check):
        return evaluate(s)
    best, standing = ply - MATE, 0
    if not in_check:
        best = standing = corrected(s, evaluate(s))
        if best >= beta:
            return best
        alpha = max(alpha, best)

    row = 2 * ply
    picker.begin(s, row)
    while best < beta:
        is_mated = best < -MATE_BOUND  # so far; one escape is enough to end the search for quiet ones
        move = picker.pick(s, row, NO_MOVE, is_mated, is_mated)
        if not move:
            break
        if not is_legal(s, move) or (
            not in_check and not move >> 12 and standing + _CAPTURE_MARGIN <= alpha and not wins_at_least(s, move, 1)
        ):
            continue
        make(s, move)
        score = -quiesce(s, -beta, -alpha)
        unmake(s)
        if s.aborted:
            return 0
        best = max(best, score)
        alpha = max(alpha, score)
    return int(best)
