"""The quiescence search plays out the captures, so that no position is judged in the middle of an exchange.

It does not use the transposition table, because waiting for that memory takes longer than evaluating a position.
"""

from frontend.pogon.compiled.intrinsics import load
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import MAX_PLY, NO_MOVE, NO_SCORE
from frontend.pogon.scores import MATE, MATE_BOUND

from . import move_picker
from .evaluation import corrected, evaluate
from .game import State, find_threats, is_legal, is_plain_capture, make, mating_move, score_by_rule, see_ge, unmake

_MOST_MOVES = 3


@inlined
def count_node(s: State) -> bool:
    """Counts a node, and tells whether the search must end."""
    s.nodes += 1 - s.aborted
    s.seldepth = max(s.seldepth, s.ply)
    if s.nodes >= s.node_limit or load(s.stop_address):
        s.aborted = 1
    return bool(s.aborted)


@inlined
def has_mate_in_one(s: State) -> bool:
    """Whether the game's quick test finds a mate. If so, that move becomes this node's line."""
    move = mating_move(s)
    if move:
        s.pv[s.ply, 0], s.pv_length[s.ply] = move, 1
    return move != NO_MOVE


@kernel
def quiesce(s: State, alpha: int, beta: int) -> int:
    ply = s.ply & 255
    if count_node(s):
        return 0
    by_rule = score_by_rule(s)
    if by_rule != NO_SCORE:
        return by_rule
    in_check = s.checkers[ply] != 0
    if ply >= MAX_PLY:
        return evaluate(s)
    best, stand_pat = ply - MATE, 0
    if in_check:
        find_threats(s)
    else:
        if has_mate_in_one(s):
            return int(MATE - ply - 1)
        best = stand_pat = corrected(s, evaluate(s))
        if best >= beta:
            return best
        alpha = max(alpha, best)

    row, searched = 2 * ply, 0
    move_picker.begin(s, row)
    while best < beta:
        # In check, quiet moves and losing captures are tried only until one move escapes mate.
        is_mated = best < -MATE_BOUND
        move = move_picker.next_move(s, row, NO_MOVE, is_mated, is_mated)
        if not move or (searched >= _MOST_MOVES and not is_mated):
            break
        if not is_legal(s, move) or (
            not in_check
            and is_plain_capture(move)
            and stand_pat + s.margins.quiescence_futility <= alpha
            and not see_ge(s, move, 1)
        ):
            continue
        searched += 1
        make(s, move)
        score = -quiesce(s, -beta, -alpha)
        unmake(s)
        if s.aborted:
            return 0
        best = max(best, score)
        alpha = max(alpha, score)
    return int(best)
