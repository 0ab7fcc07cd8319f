"""Principal variation search. It is one function because numba can cache only a function that calls itself directly.

Never pass a bare literal in a recursive call: numba would type it apart, and the cached code would crash when loaded.
"""

from frontend.pogon.compiled.kernel import entry, inlined, kernel
from frontend.pogon.compiled.state import MAX_PLY, NO_MOVE, NO_SCORE
from frontend.pogon.scores import INFINITE, MATE, MATE_BOUND

from . import history, move_picker, pruning, table
from .evaluation import corrected, evaluate, update_correction
from .game import (
    STALEMATE_LOSES,
    State,
    allows_null_move,
    find_threats,
    is_legal,
    is_quiet,
    list_legal_moves,
    make,
    plies_to_draw,
    score_by_rule,
    see_ge,
    squares_of,
    unmake,
)
from .quiescence import count_node, has_mate_in_one, quiesce

_PLIES_NEAR_A_DRAW = 10  # The table does not know how near a draw by move count is, so it is not trusted then.
_INTERNAL_REDUCTION_DEPTH = 4
_PROBCUT_REDUCTION = 4


@kernel
def _mate_or_draw_score(s: State) -> int:
    return int(s.ply - MATE) if (s.checkers[s.ply] or STALEMATE_LOSES) and not list_legal_moves(s) else 0


@kernel
def _is_root_move(s: State, move: int) -> bool:
    index = 0
    while index < s.root_count and s.root_moves[index] != move:
        index += 1
    return bool(index < s.root_count)


@inlined
def _update_pv(s: State, ply: int, move: int) -> None:
    s.pv[ply, 0], s.pv_length[ply] = move, s.pv_length[ply + 1] + 1
    for index in range(s.pv_length[ply + 1]):
        s.pv[ply, index + 1] = s.pv[ply + 1, index]


@kernel
def _store_result(s: State, best: int, best_move: int, depth: int, beta: int, on_pv: bool) -> None:
    """Stores a node's result in the table, and updates the correction history with the evaluation's error."""
    bound = table.LOWER_BOUND if best >= beta else table.EXACT if best_move else table.UPPER_BOUND
    table.save(s, best_move, best, depth, bound, on_pv)
    error = best - s.static_eval[s.ply]
    is_informative = bound & (table.LOWER_BOUND if error > 0 else table.UPPER_BOUND) and abs(best) < MATE_BOUND
    if s.static_eval[s.ply] != NO_SCORE and is_informative and (not best_move or is_quiet(s, best_move)):
        update_correction(s, error, depth)


@entry
def search(s: State, depth: int, alpha: int, beta: int, cut_node: bool) -> int:
    """With `s.seeks_mate` it looks only for mates. Then nothing is pruned, and every other position scores 0."""
    ply, is_pv, selective = s.ply & 255, beta - alpha > 1, not s.seeks_mate
    s.pv_length[ply] = 0
    if depth <= 0 and selective:
        return quiesce(s, alpha, beta)
    if count_node(s):
        return 0
    by_rule = score_by_rule(s) if ply else NO_SCORE
    if by_rule != NO_SCORE:
        return by_rule
    if depth <= 0 or ply >= MAX_PLY or (ply and plies_to_draw(s) <= 0):
        return _mate_or_draw_score(s)
    if ply:  # No line from here can beat a shorter mate that is already known.
        alpha, beta = max(alpha, ply - MATE), min(beta, MATE - ply - 1)
        if alpha >= beta:
            return alpha

    # The evaluation comes first, while the table's entry is still on its way from memory.
    excluded, in_check = s.excluded[ply], s.checkers[ply] != 0
    if depth > 4:
        table.prefetch_entry(s, NO_MOVE)
    static_eval = corrected(s, evaluate(s)) if selective and not in_check else NO_SCORE
    tt_data = table.probe(s)
    tt_move, tt_score = table.move_of(tt_data) if ply else s.root_moves[0], table.score_of(tt_data, ply)
    if (
        not is_pv
        and not excluded
        and table.depth_of(tt_data) >= depth
        and table.bound_allows_cutoff(tt_data, tt_score, beta)
        and plies_to_draw(s) > _PLIES_NEAR_A_DRAW
    ):
        return tt_score
    if selective and ply and not in_check and not excluded and has_mate_in_one(s):
        return int(MATE - ply - 1)

    estimate = s.static_eval[ply] = static_eval
    if (
        static_eval != NO_SCORE
        and abs(tt_score) < MATE_BOUND
        and table.bound_allows_cutoff(tt_data, tt_score, estimate)
    ):
        estimate = tt_score
    improving, on_pv = pruning.is_improving(s), is_pv or table.was_on_pv(tt_data)
    s.killer[ply + 1], s.cutoffs[ply + 1] = NO_MOVE, 0
    if static_eval != NO_SCORE and not excluded:
        history.credit_change_of_evaluation(s)
        depth = pruning.depth_in_hindsight(s, depth)

    if static_eval != NO_SCORE and not is_pv and not excluded and abs(beta) < MATE_BOUND:
        if pruning.is_reverse_futile(s, estimate, beta, depth, improving):
            return (estimate + beta) // 2
        if pruning.is_hopeless(s, estimate, alpha, depth):
            score = quiesce(s, alpha, beta)
            if score <= alpha:
                return score
        # Null-move pruning cuts off a node that fails high even if the opponent moves twice.
        if depth >= 3 and estimate >= beta and s.plies_from_null[ply] and allows_null_move(s):
            s.quiet_squares[ply] = NO_MOVE
            make(s, NO_MOVE)
            score = -search(
                s, depth - pruning.null_move_reduction(s, estimate, beta, depth), -beta, 1 - beta, not cut_node
            )
            unmake(s)
            if score >= beta and not s.aborted:
                return score if score < MATE_BOUND else beta
        # ProbCut: a capture that wins far more than is needed in a shallow search would very likely do in a full one.
        high = beta + s.margins.probcut
        is_refuted = table.depth_of(tt_data) >= depth - 3 and tt_score < high
        move_picker.begin(s, 2 * ply)
        while pruning.tries_probcut(s, depth) and not is_refuted and not s.aborted:
            move = move_picker.next_move(s, 2 * ply, NO_MOVE, False, False)
            if not move:
                break
            if is_legal(s, move) and see_ge(s, move, high - static_eval):
                s.quiet_squares[ply] = NO_MOVE
                make(s, move)
                score = -quiesce(s, -high, 1 - high)
                if score >= high:
                    score = -search(s, depth - _PROBCUT_REDUCTION, -high, 1 - high, not cut_node)
                unmake(s)
                if score >= high and not s.aborted:
                    table.save(s, move, score, depth - 3, table.LOWER_BOUND, on_pv)
                    return score - s.margins.probcut if score < MATE_BOUND else score
    if selective and depth >= _INTERNAL_REDUCTION_DEPTH and not tt_move and (is_pv or cut_node):
        # Without a move from the table, the ordering is poor and the node is costly. The next visit will have one.
        depth -= 1

    row, best, best_move, move_count, wants_quiet = 2 * ply + (excluded != NO_MOVE), -INFINITE, NO_MOVE, 0, True
    move_picker.begin(s, row)
    history.prefetch_continuations(s)
    find_threats(s)
    node_reduction = pruning.node_reduction(s, cut_node, improving, on_pv, tt_move)
    while alpha < beta:
        may_prune = selective and ply and best > -MATE_BOUND and allows_null_move(s)
        if may_prune and wants_quiet:
            wants_quiet = not pruning.are_quiet_moves_futile(s, depth, move_count + 1, alpha, improving, is_pv)
        move = move_picker.next_move(s, row, tt_move, wants_quiet, True)
        if not move:
            break
        if move == excluded or not is_legal(s, move) or not (ply or _is_root_move(s, move)):
            continue
        move_count += 1
        if may_prune and not pruning.is_worth_searching(s, move, depth, move_count):
            continue
        if depth > 1:
            table.prefetch_entry(s, move)

        # A singular move, which is far better than all others, is extended because the result depends on it.
        new_depth = depth - 1
        is_tt_reliable = (
            table.bound_of(tt_data) & table.LOWER_BOUND
            and table.depth_of(tt_data) >= depth - 3
            and abs(tt_score) < MATE_BOUND
        )
        if (
            selective
            and move == tt_move
            and depth >= s.margins.singular_depth
            and is_tt_reliable
            and not excluded
            and 0 < ply < 2 * s.root_depth
        ):
            singular_beta = tt_score - depth * s.margins.singular_per_16_plies // 16
            s.excluded[ply] = move
            score = search(s, new_depth // 2, singular_beta - 1, singular_beta, cut_node)
            s.excluded[ply] = NO_MOVE
            if score < singular_beta:
                new_depth += (
                    2 if not is_pv and score < singular_beta - s.margins.double_extension and ply < s.root_depth else 1
                )
            elif singular_beta >= beta:
                return int(singular_beta)  # Another move fails high too, which is a multi-cut.
            elif tt_score >= beta or cut_node:
                new_depth -= 2

        reduction = 0
        if selective and depth >= 2 and move_count > 1 + (not ply):
            reduction = node_reduction + pruning.late_move_reduction(s, move, depth, move_count)
        s.move_scores[row, s.next[row] - 1], s.quiet_squares[ply] = (
            1,
            squares_of(s, move) if is_quiet(s, move) else NO_MOVE,
        )
        make(s, move)
        if selective and s.checkers[ply + 1]:
            reduction -= s.margins.reduction_check
            # A check at the horizon gets a full search of the replies.
            new_depth = max(new_depth, 1 if ply < 2 * s.root_depth else 0)
        reduced_depth = max(min(new_depth, 1), new_depth - max(reduction, 0) // pruning.GRAIN)
        score = INFINITE
        if move_count > 1 or not is_pv:  # A null window asks only whether the move is better, which is cheap.
            s.reduced_by[ply] = new_depth - reduced_depth
            score = -search(s, reduced_depth, -alpha - 1, -alpha, reduced_depth < new_depth or not cut_node)
            s.reduced_by[ply] = 0
            if score > alpha and reduced_depth < new_depth:
                new_depth += (score > best + s.margins.deeper_search + 2 * new_depth) - (score < best + new_depth)
                if reduced_depth < new_depth:
                    score = -search(s, new_depth, -alpha - 1, -alpha, not cut_node)
        if is_pv and (move_count == 1 or score > alpha):
            score = -search(s, new_depth, -beta, -alpha, not is_pv)
        unmake(s)
        if s.aborted:
            return 0

        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            _update_pv(s, ply, move)
            s.root_score = s.root_score if ply else score

    if not move_count:
        return alpha if excluded else ply - MATE if in_check or STALEMATE_LOSES else 0
    if best >= beta:
        s.cutoffs[ply] += 1
        history.update_histories(s, row, best_move, depth + (best > beta + s.margins.clear_cutoff))
    elif not best_move and not excluded and (is_pv or cut_node):
        history.credit_last_move(s, depth)
    if ply and not excluded:
        _store_result(s, best, best_move, depth, beta, on_pv)
    return best
