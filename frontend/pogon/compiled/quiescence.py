"""The quiescence search plays out the captures, so that no position is judged in the middle of an exchange.

It does not use the transposition table, because waiting for that memory takes longer than evaluating a position.
"""

from frontend.pogon.compiled import move_picker
from frontend.pogon.compiled.evaluation import corrected, evaluate
from frontend.pogon.compiled.intrinsics import load
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.moves import is_legal
from frontend.pogon.compiled.position import is_drawn, make, unmake
from frontend.pogon.compiled.see import see_ge
from frontend.pogon.compiled.state import MAX_PLY, NO_MOVE, State
from frontend.pogon.scores import MATE, MATE_BOUND

_FUTILITY_MARGIN = 110  # An even exchange does not save a position that is this far below alpha.


@inlined
def count_node(s: State) -> bool:
    """Counts a node, and tells whether the search must end."""
    s.nodes += 1
    s.seldepth = max(s.seldepth, s.ply)
    if s.nodes >= s.node_limit or load(s.stop_address):
        s.aborted = 1
    return bool(s.aborted)


@kernel
def quiesce(s: State, alpha: int, beta: int) -> int:
    ply = s.ply & 255
    if count_node(s) or is_drawn(s):
        return 0
    in_check = s.checkers[ply] != 0
    if ply >= MAX_PLY or (s.skips_quiescence and not in_check):
        return evaluate(s)
    best, stand_pat = ply - MATE, 0
    if not in_check:
        best = stand_pat = corrected(s, evaluate(s))
        if best >= beta:
            return best
        alpha = max(alpha, best)

    row = 2 * ply
    move_picker.begin(s, row)
    while best < beta:
        # In check, quiet moves and losing captures are tried only until one move escapes mate.
        is_mated = best < -MATE_BOUND
        move = move_picker.next_move(s, row, NO_MOVE, is_mated, is_mated)
        if not move:
            break
        if not is_legal(s, move) or (
            not in_check and not move >> 12 and stand_pat + _FUTILITY_MARGIN <= alpha and not see_ge(s, move, 1)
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
