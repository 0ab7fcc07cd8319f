"""Principal variation search. It is one function because numba can cache only a function that calls itself directly.

Never pass a bare literal in a recursive call: numba would type it apart, and the cached code would crash when loaded.
"""

from frontend.pogon.compiled import history, picker, selectivity, table
from frontend.pogon.compiled.evaluation import corrected, evaluate, learn_correction
from frontend.pogon.compiled.kernel import entry, inlined, kernel
from frontend.pogon.compiled.moves import is_legal, is_quiet, list_legal_moves
from frontend.pogon.compiled.position import has_pieces, is_drawn, make, unmake
from frontend.pogon.compiled.quiescence import quiesce, visit
from frontend.pogon.compiled.state import MAX_PLY, NO_MOVE, NO_SCORE, State
from frontend.pogon.scores import INFINITE, MATE, MATE_BOUND

_SINGULAR_DEPTH = 7
_VERY_SINGULAR = 25
_DEPTH_WORTH_A_HINT = 4


@kernel
def _mate_or_nothing(s: State) -> int:
    return int(s.ply - MATE) if s.checkers[s.ply] and not list_legal_moves(s) else 0


@kernel
def _is_root_move(s: State, move: int) -> bool:
    index = 0
    while index < s.root_count and s.root_moves[index] != move:
        index += 1
    return bool(index < s.root_count)


@inlined
def _extend_line(s: State, ply: int, move: int) -> None:
    s.lines[ply, 0], s.line_length[ply] = move, s.line_length[ply + 1] + 1
    for index in range(s.line_length[ply + 1]):
        s.lines[ply, index + 1] = s.lines[ply + 1, index]


@kernel
def _conclude(s: State, best: int, best_move: int, depth: int, beta: int) -> None:
    """Tells the table what a node has found, and the evaluation how wrong it was."""
    bound = table.AT_LEAST if best >= beta else table.EXACT if best_move else table.AT_MOST
    table.record(s, best_move, best, depth, bound)
    error = best - s.standing[s.ply]
    is_informative = bound & (table.AT_LEAST if error > 0 else table.AT_MOST) and abs(best) < MATE_BOUND
    if s.standing[s.ply] != NO_SCORE and is_informative and (not best_move or is_quiet(s, best_move)):
        learn_correction(s, error, depth)


@entry
def search(s: State, depth: int, alpha: int, beta: int, expects_cut: bool) -> int:
    """With `s.is_exact` it looks for mates alone: nothing is pruned, and every other position counts as 0."""
    ply, is_pv, selective = s.ply & 255, beta - alpha > 1, not s.is_exact
    s.line_length[ply] = 0
    if depth <= 0 and selective:
        return quiesce(s, alpha, beta)
    if visit(s) or (ply and is_drawn(s)):
        return 0
    if depth <= 0 or ply >= MAX_PLY or (ply and s.fifty[ply] >= 100):
        return _mate_or_nothing(s)
    if ply:  # no line from here can beat a shorter mate that is already known
        alpha, beta = max(alpha, ply - MATE), min(beta, MATE - ply - 1)
        if alpha >= beta:
            return alpha

    # The evaluation comes first, while the table's entry is still on its way from memory.
    excluded, in_check = s.excluded[ply], s.checkers[ply] != 0
    if depth > 4:
        table.expect_probe(s, NO_MOVE)
    standing = corrected(s, evaluate(s)) if selective and not in_check else NO_SCORE
    data = table.probe(s)
    hint, known = table.move_of(data) if ply else s.root_moves[0], table.score_of(data, ply)
    if (
        not is_pv
        and not excluded
        and table.depth_of(data) >= depth
        and table.settles(data, known, beta)
        and s.fifty[ply] < 90
    ):
        return known

    if depth > 1:
        table.expect_probe(s, hint)
    estimate = s.standing[ply] = standing
    if standing != NO_SCORE and abs(known) < MATE_BOUND and table.settles(data, known, estimate):
        estimate = known
    improving, s.killer[ply + 1] = selectivity.is_improving(s), NO_MOVE

    if standing != NO_SCORE and not is_pv and not excluded and abs(beta) < MATE_BOUND:
        if selectivity.is_safely_above(estimate, beta, depth, improving):
            return (estimate + beta) // 2
        # Still ahead after giving the opponent a free move? With only pawns, having to move may be the whole problem.
        if depth >= 3 and estimate >= beta and s.since_pass[ply] and has_pieces(s):
            make(s, NO_MOVE)
            score = -search(
                s, depth - selectivity.pass_reduction(estimate, beta, depth), -beta, 1 - beta, not expects_cut
            )
            unmake(s)
            if score >= beta and not s.aborted:
                return score if score < MATE_BOUND else beta
    if selective and depth >= _DEPTH_WORTH_A_HINT and not hint and (is_pv or expects_cut):
        depth -= 1  # badly ordered nodes are dear; the next visit will have a hint

    row, best, best_move, count, wants_quiet = 2 * ply + (excluded != NO_MOVE), -INFINITE, NO_MOVE, 0, True
    picker.begin(s, row)
    history.expect_quiet_moves(s)
    while alpha < beta:
        may_prune = selective and ply and best > -MATE_BOUND and has_pieces(s)
        if may_prune and wants_quiet:
            wants_quiet = not selectivity.are_quiet_moves_futile(s, depth, count + 1, alpha, improving)
        move = picker.pick(s, row, hint, wants_quiet, True)
        if not move:
            break
        if move == excluded or not is_legal(s, move) or not (ply or _is_root_move(s, move)):
            continue
        count += 1
        if depth > 1:
            table.expect_probe(s, move)
            table.expect_probe(s, s.runner_up)
        if may_prune and not selectivity.is_worth_searching(s, move, depth, count):
            continue

        # A move that is far better than all others is searched deeper, since everything hangs on it.
        full = depth - 1
        is_trusted = (
            table.bound_of(data) & table.AT_LEAST and table.depth_of(data) >= depth - 3 and abs(known) < MATE_BOUND
        )
        if (
            selective
            and move == hint
            and depth >= _SINGULAR_DEPTH
            and is_trusted
            and not excluded
            and 0 < ply < 2 * s.root_depth
        ):
            bar = known - depth - depth // 2
            s.excluded[ply] = move
            score = search(s, full // 2, bar - 1, bar, expects_cut)
            s.excluded[ply] = NO_MOVE
            if score < bar:
                full += 2 if not is_pv and score < bar - _VERY_SINGULAR and ply < s.root_depth else 1
            elif bar >= beta:
                return bar  # another move is good enough too
            elif known >= beta or expects_cut:
                full -= 1

        cut = 0
        if selective and depth >= 3 and count > 1 + is_pv:
            cut = selectivity.reduction(s, move, depth, count, expects_cut + (not improving) - is_pv)
        s.ranks[row, s.next[row] - 1] = 1
        make(s, move)
        if selective and s.checkers[ply + 1]:
            cut -= selectivity.GRAIN
            full = max(full, 1 if ply < 2 * s.root_depth else 0)  # a check at the horizon is answered in full
        reduced = max(min(full, 1), full - max(cut, 0) // selectivity.GRAIN)
        score = INFINITE
        if count > 1 or not is_pv:  # a null window asks only whether the move is better, which is cheap
            score = -search(s, reduced, -alpha - 1, -alpha, reduced < full or not expects_cut)
            if score > alpha and reduced < full:
                score = -search(s, full, -alpha - 1, -alpha, not expects_cut)
        if is_pv and (count == 1 or score > alpha):
            score = -search(s, full, -beta, -alpha, not is_pv)
        unmake(s)
        if s.aborted:
            return 0

        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            _extend_line(s, ply, move)
            s.root_score = s.root_score if ply else score

    if not count:
        return alpha if excluded else ply - MATE if in_check else 0
    if best >= beta:
        history.reward(s, row, best_move, depth)
    if ply and not excluded:
        _conclude(s, best, best_move, depth, beta)
    return best
