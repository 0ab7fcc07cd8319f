"""The history heuristics, which score a move by how often it has caused a cutoff elsewhere in the tree."""

from frontend.pogon.compiled.intrinsics import prefetch
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.moves import is_quiet
from frontend.pogon.compiled.state import NO_PLACEMENT, State

_LARGEST = 16_384
_BONUS_PER_PLY = 170
_LARGEST_BONUS = 1700
_BYTES_A_PIECE = 128


@inlined
def _placement(s: State, move: int) -> int:
    return int(s.board[move & 63] * 64 + (move >> 6 & 63)) & 1023


@inlined
def _earlier_placement(s: State, plies: int) -> int:
    """Returns the piece and target square of the move that was made `plies` plies ago."""
    return int(s.changes[s.ply + 1 - plies, 0]) & 1023 if s.ply >= plies else NO_PLACEMENT


@inlined
def quiet_history_score(s: State, move: int) -> int:
    """Adds up a quiet move's history by its squares, and its continuation history after each of the last two moves."""
    placement = _placement(s, move)
    continuations = (
        s.continuation_history[_earlier_placement(s, 1), placement]
        + s.continuation_history[_earlier_placement(s, 2), placement]
    )
    return int(s.quiet_history[s.side & 1, move & 4095] + continuations)


@inlined
def prefetch_continuations(s: State) -> None:
    """Prefetches the mover's part of two rows of continuation history, a table too large to stay in the cache."""
    for plies in range(1, 3):
        row = s.continuation_history[_earlier_placement(s, plies)].ctypes.data + (s.side & 1) * _BYTES_A_PIECE
        for kind in range(6):
            prefetch(row + 2 * kind * _BYTES_A_PIECE)
            prefetch(row + 2 * kind * _BYTES_A_PIECE + _BYTES_A_PIECE // 2)


@inlined
def capture_history_score(s: State, move: int) -> int:
    return int(s.capture_history[_placement(s, move), s.board[move >> 6 & 63] >> 1 & 7])


@inlined
def _with_gravity(old: int, bonus: int) -> int:
    """Adds a bonus, which shrinks as the score nears its limit. So scores never overflow, and old results fade."""
    return old + bonus - old * abs(bonus) // _LARGEST


@kernel
def _add_bonus(s: State, move: int, bonus: int) -> None:
    placement = _placement(s, move)
    if not is_quiet(s, move):
        victim = s.board[move >> 6 & 63] >> 1
        s.capture_history[placement, victim] = _with_gravity(s.capture_history[placement, victim], bonus)
        return
    s.quiet_history[s.side, move & 4095] = _with_gravity(s.quiet_history[s.side, move & 4095], bonus)
    for plies in range(1, 3):
        earlier = _earlier_placement(s, plies)
        if earlier != NO_PLACEMENT:
            s.continuation_history[earlier, placement] = _with_gravity(
                s.continuation_history[earlier, placement], bonus
            )


@kernel
def update_histories(s: State, row: int, best: int, depth: int) -> None:
    """Gives a bonus to the move that caused a cutoff, and a penalty to the moves that were searched before it."""
    bonus, quiet = min(_BONUS_PER_PLY * depth - 80, _LARGEST_BONUS), is_quiet(s, best)
    _add_bonus(s, best, bonus)
    if quiet:
        s.killer[s.ply] = best
    for index in range(s.next[row]):
        move = s.moves[row, index]
        if move != best and s.move_scores[row, index] == 1 and (quiet or not is_quiet(s, move)):
            _add_bonus(s, move, -bonus)
