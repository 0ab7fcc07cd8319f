"""Hands out moves best first, and generates each kind only when it is reached: most nodes stop after a move or two.

The order is the table's move, captures that lose nothing, the killer, quiet moves by their record, then the other
captures. A node has a row of its own. Moves handed out stay at its front, where the search sets a rank to 1 for those
that it tried.
"""

from frontend.pogon.compiled.exchange import VALUES, wins_at_least
from frontend.pogon.compiled.history import capture_record, quiet_record
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.moves import add_loud_moves, add_quiet_moves, is_plain_move, is_quiet
from frontend.pogon.compiled.state import NO_MOVE, PROMOTION, QUEEN, State

_HINT, _LOUD_TO_COME, _KILLER_TO_COME, _QUIET_TO_COME, _ALL_LISTED, _QUIET_DROPPED = range(6)
_GOOD = 1 << 24
_BAD = -(1 << 24)
_VICTIM_WEIGHT = 16


@inlined
def begin(s: State, row: int) -> None:
    s.stage[row], s.next[row], s.end[row] = _HINT, 0, 0


@inlined
def _list_loud_moves(s: State, row: int, hint: int) -> None:
    kept = s.end[row]
    hint_is_out = kept > 0
    for index in range(kept, add_loud_moves(s, kept)):
        move = s.moves[row, index]
        if move == hint and hint_is_out:
            continue
        if move == hint:
            rank = 2 * _GOOD
        elif PROMOTION < move >> 12 < PROMOTION + QUEEN:
            rank = _BAD
        else:
            gain = VALUES[s.board[move >> 6 & 63] >> 1] + (VALUES[QUEEN] if move >> 12 > PROMOTION else 0)
            rank = _GOOD + _VICTIM_WEIGHT * gain + capture_record(s, move) // 2
        s.moves[row, kept], s.ranks[row, kept] = move, rank
        kept += 1
    s.end[row] = kept


@inlined
def _list_quiet_moves(s: State, row: int, hint: int) -> None:
    kept, killer = s.end[row], s.killer_out[row]
    hint_out = hint if s.next[row] and s.moves[row, 0] == hint else NO_MOVE
    for index in range(kept, add_quiet_moves(s, kept)):
        move = s.moves[row, index & 511]
        s.moves[row, kept & 511] = move
        s.ranks[row, kept & 511] = 2 * _GOOD if move == hint else quiet_record(s, move)
        kept += move != hint_out and move != killer
    s.end[row] = kept


@inlined
def _add_killer(s: State, row: int, hint: int) -> None:
    """It often refutes this move as it did a sibling, and then no other quiet move need be generated."""
    killer, end = s.killer[s.ply], s.end[row]
    s.killer_out[row] = NO_MOVE
    if killer and killer != hint and is_quiet(s, killer) and is_plain_move(s, killer):
        s.moves[row, end], s.ranks[row, end], s.end[row], s.killer_out[row] = killer, 2 * _GOOD, end + 1, killer


@inlined
def _drop_quiet_moves(s: State, row: int) -> None:
    kept = s.next[row]
    for index in range(s.next[row], s.end[row]):
        if s.ranks[row, index & 511] < _BAD // 2:
            s.moves[row, kept], s.ranks[row, kept] = s.moves[row, index], s.ranks[row, index]
            kept += 1
    s.end[row], s.stage[row] = kept, _QUIET_DROPPED


@kernel
def pick(s: State, row: int, hint: int, wants_quiet: bool, wants_bad: bool) -> int:
    """The next move, which may yet be illegal, or `NO_MOVE`."""
    s.row = row = row & 511
    if s.stage[row] == _HINT:
        s.stage[row] = _LOUD_TO_COME
        if hint and is_plain_move(s, hint) and (wants_quiet or not is_quiet(s, hint)):
            s.moves[row, 0], s.ranks[row, 0], s.next[row], s.end[row] = hint, 0, 1, 1
            return hint
    if s.stage[row] == _LOUD_TO_COME:
        s.stage[row] = _KILLER_TO_COME
        _list_loud_moves(s, row, hint)
    if not wants_quiet and s.stage[row] == _ALL_LISTED:
        _drop_quiet_moves(s, row)
    while True:
        # With a move's place packed below its rank, the best is a plain maximum, which has no branch to mispredict.
        first = s.next[row] & 511
        packed = second = 2 * _BAD << 9
        for index in range(first, s.end[row]):
            one = s.ranks[row, index & 511] << 9 | index ^ 511
            packed, second = max(packed, one), max(second, min(packed, one))
        s.runner_up = s.moves[row, ~second & 511] if s.end[row] > first + 1 else NO_MOVE
        best, rank = ~packed & 511, packed >> 9
        if rank < _GOOD // 2 and wants_quiet and s.stage[row] < _ALL_LISTED:
            if s.stage[row] == _KILLER_TO_COME:
                _add_killer(s, row, hint)
            else:
                _list_quiet_moves(s, row, hint)
            s.stage[row] += 1
            continue
        if first == s.end[row] or (rank < _BAD // 2 and not wants_bad):
            return NO_MOVE
        move = s.moves[row, best]
        if _GOOD // 2 < rank < 2 * _GOOD and not wins_at_least(s, move, -20):
            s.ranks[row, best] += _BAD - _GOOD
            continue
        s.moves[row, best], s.ranks[row, best] = s.moves[row, first], s.ranks[row, first]
        s.moves[row, first], s.ranks[row, first], s.next[row] = move, 0, first + 1
        return int(move)
