"""The history heuristics, which score a move by how often it has caused a cutoff elsewhere in the tree."""

from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import NO_SCORE

from .game import (
    HISTORY_SLOTS,
    State,
    history_slot,
    is_quiet,
    moved_placement,
    prefetch_history_row,
    squares_of,
    victim,
)

_LARGEST = 16_384
_LARGEST_GAIN_BONUS = 400


@inlined
def _slot(s: State, move: int) -> int:
    return history_slot(moved_placement(s, move))


@inlined
def _earlier_slot(s: State, plies: int) -> int:
    """Returns the slot for the piece and target square of the move that was made `plies` plies ago."""
    return history_slot(s.changes[s.ply + 1 - plies, 0]) if s.ply >= plies else HISTORY_SLOTS


@inlined
def quiet_history_score(s: State, move: int) -> int:
    """Adds up a quiet move's history by its squares, and its continuation history after each of the last two moves."""
    slot = _slot(s, move)
    continuations = (
        s.continuation_history[_earlier_slot(s, 1), slot] + s.continuation_history[_earlier_slot(s, 2), slot]
    )
    return int(s.quiet_history[s.side & 1, squares_of(s, move)] + continuations)


@inlined
def prefetch_continuations(s: State) -> None:
    """Prefetches two rows of continuation history, a table too large to stay in the cache."""
    for plies in range(1, 3):
        prefetch_history_row(s, s.continuation_history[_earlier_slot(s, plies)].ctypes.data)


@inlined
def capture_history_score(s: State, move: int) -> int:
    return int(s.capture_history[_slot(s, move), victim(s, move)])


@inlined
def _with_gravity(old: int, bonus: int) -> int:
    """Adds a bonus, which shrinks as the score nears its limit. So scores never overflow, and old results fade."""
    return old + bonus - old * abs(bonus) // _LARGEST


@kernel
def _add_bonus(s: State, move: int, bonus: int) -> None:
    slot = _slot(s, move)
    if not is_quiet(s, move):
        taken = victim(s, move)
        s.capture_history[slot, taken] = _with_gravity(s.capture_history[slot, taken], bonus)
        return
    squares = squares_of(s, move)
    s.quiet_history[s.side, squares] = _with_gravity(s.quiet_history[s.side, squares], bonus)
    for plies in range(1, 3):
        earlier = _earlier_slot(s, plies)
        if earlier != HISTORY_SLOTS:
            s.continuation_history[earlier, slot] = _with_gravity(s.continuation_history[earlier, slot], bonus)


@inlined
def _bonus(s: State, depth: int) -> int:
    return int(min(s.margins.bonus_per_ply * depth - 80, s.margins.largest_bonus))


@inlined
def _add_to_last_move(s: State, bonus: int) -> None:
    side, squares = s.side & 1 ^ 1, s.quiet_squares[s.ply - 1]
    s.quiet_history[side, squares] = _with_gravity(s.quiet_history[side, squares], bonus)


@inlined
def credit_change_of_evaluation(s: State) -> None:
    """Gives the last move a bonus for what it gained by the static evaluation, or a penalty for what it lost."""
    ply = s.ply
    if ply and s.quiet_squares[ply - 1] and s.static_eval[ply - 1] != NO_SCORE:
        gain = -(s.static_eval[ply] + s.static_eval[ply - 1]) + s.margins.tempo
        _add_to_last_move(s, max(-_LARGEST_GAIN_BONUS, min(_LARGEST_GAIN_BONUS, gain * s.margins.bonus_a_gain)))


@kernel
def credit_last_move(s: State, depth: int) -> None:
    """Gives a bonus to the last move, when no reply to it was good enough."""
    if s.ply and s.quiet_squares[s.ply - 1]:
        bonus, earlier, slot = (
            _bonus(s, depth) * s.margins.last_move_bonus // 1024,
            _earlier_slot(s, 2),
            _earlier_slot(s, 1),
        )
        _add_to_last_move(s, bonus)
        if earlier != HISTORY_SLOTS:
            s.continuation_history[earlier, slot] = _with_gravity(s.continuation_history[earlier, slot], bonus)


@kernel
def update_histories(s: State, row: int, best: int, depth: int) -> None:
    """Gives a bonus to the move that caused a cutoff, and a penalty to the moves that were searched before it."""
    penalty, quiet = min(s.margins.penalty_per_ply * depth - 80, s.margins.largest_penalty), is_quiet(s, best)
    _add_bonus(s, best, _bonus(s, depth))
    if quiet:
        s.killer[s.ply] = best
    for index in range(s.next[row]):
        move = s.moves[row, index]
        if move != best and s.move_scores[row, index] == 1 and (quiet or not is_quiet(s, move)):
            _add_bonus(s, move, -penalty)
