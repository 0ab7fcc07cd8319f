"""Hands out moves best first, and generates each kind only when it is reached: most nodes stop after a move or two.

The order is the table's move, captures that lose nothing, quiet moves by their record, then the other captures. A node
has a row of its own. Moves handed out stay at its front, where the search sets a rank to 1 for those that it tried.
"""

from frontend.pogon.compiled.exchange import VALUES, wins_at_least
from frontend.pogon.compiled.history import capture_record, quiet_record
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.moves import add_loud_moves, add_quiet_moves, is_plain_move, is_quiet
from frontend.pogon.compiled.state import NO_MOVE, PROMOTION, QUEEN, State

_HINT, _LOUD_TO_COME, _QUIET_TO_COME, _ALL_LISTED, _QUIET_DROPPED = range(5)
_GOOD = 1 << 24
_KILLER = 1 << 20
_BAD = -(1 << 24)
_VICTIM_WEIGHT = 16


@inlined
def begin(s: State, row: int) -> None:
    s.stage[row], s.next[row], s.end[row] = _HINT, 0, 0


@kernel
def _rank_new_moves(s: State, row: int, end: int, hint: int) -> None:
    kept, hint_is_out = s.end[row], s.next[row] and s.moves[row, 0] == hint
    for index in range(s.end[row], end):
        move = s.moves[row, index]
        if move == hint and hint_is_out:
            continue
        if move == hint:
            rank = 2 * _GOOD
        elif is_quiet(s, move):
            rank = _KILLER if move == s.killer[s.ply] else quiet_record(s, move)
        elif PROMOTION < move >> 12 < PROMOTION + QUEEN:
            rank = _BAD
        else:
            gain = VALUES[s.board[move >> 6 & 63] >> 1] + (VALUES[QUEEN] if move >> 12 > PROMOTION else 0)
            rank = _GOOD + _VICTIM_WEIGHT * gain + capture_record(s, move) // 2
        s.moves[row, kept], s.ranks[row, kept] = move, rank
        kept += 1
    s.end[row] = kept


@kernel
def _drop_quiet_moves(s: State, row: int) -> None:
    kept = s.next[row]
    for index in range(s.next[row], s.end[row]):
        if not is_quiet(s, s.moves[row, index]):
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
        s.stage[row] = _QUIET_TO_COME
        _rank_new_moves(s, row, add_loud_moves(s, s.end[row]), hint)
    if not wants_quiet and s.stage[row] == _ALL_LISTED:
        _drop_quiet_moves(s, row)
    while True:
        first, best, rank = s.next[row] & 511, 0, 2 * _BAD
        for index in range(first, s.end[row]):
            if s.ranks[row, index & 511] > rank:
                best, rank = index & 511, s.ranks[row, index & 511]
        if rank < _GOOD // 2 and wants_quiet and s.stage[row] == _QUIET_TO_COME:
            s.stage[row] = _ALL_LISTED
            _rank_new_moves(s, row, add_quiet_moves(s, s.end[row]), hint)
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
