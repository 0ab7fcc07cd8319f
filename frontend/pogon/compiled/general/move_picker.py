"""The move picker returns moves best first, and generates them in stages, since most nodes stop after a move or two.

The order is the table's move, captures that lose nothing, the killer, quiet moves by their history, and then the other
captures. Each node has a row of its own in `s.moves`. The moves already returned stay at the start of that row, where
the search sets the score to 1 for those that it has searched.
"""

from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import NO_MOVE

from .game import (
    MAX_MOVES,
    State,
    add_quiet_moves,
    add_tactical_moves,
    escapes,
    is_pseudo_legal,
    is_quiet,
    is_underpromotion,
    material_gain,
    see_ge,
)
from .history import capture_history_score, quiet_history_score

_TT_MOVE, _GENERATE_TACTICAL, _TRY_KILLER, _GENERATE_QUIET, _ALL_GENERATED, _QUIET_SKIPPED = range(6)
_GOOD = 1 << 24
_BAD = -(1 << 24)
_LAST = MAX_MOVES - 1  # Masking an index with this spares numba's test for a negative one.
_INDEX_BITS = _LAST.bit_length()


@inlined
def begin(s: State, row: int) -> None:
    s.stage[row], s.next[row], s.end[row] = _TT_MOVE, 0, 0


@inlined
def _generate_tactical_moves(s: State, row: int, tt_move: int) -> None:
    kept = s.end[row]
    has_tried_tt_move = kept > 0
    for index in range(kept, add_tactical_moves(s, kept)):
        move = s.moves[row, index]
        if move == tt_move and has_tried_tt_move:
            continue
        if move == tt_move:
            score = 2 * _GOOD
        elif is_underpromotion(move):
            score = _BAD
        else:
            score = _GOOD + s.margins.victim_weight * material_gain(s, move) + capture_history_score(s, move) // 2
        s.moves[row, kept], s.move_scores[row, kept] = move, score
        kept += 1
    s.end[row] = kept


@inlined
def _generate_quiet_moves(s: State, row: int, tt_move: int) -> None:
    kept, killer = s.end[row], s.tried_killer[row]
    tried_tt_move = tt_move if s.next[row] and s.moves[row, 0] == tt_move else NO_MOVE
    for index in range(kept, add_quiet_moves(s, kept)):
        move = s.moves[row, index & _LAST]
        s.moves[row, kept & _LAST] = move
        score = quiet_history_score(s, move) + s.margins.escape_bonus * escapes(s, move)
        s.move_scores[row, kept & _LAST] = 2 * _GOOD if move == tt_move else score
        kept += move != tried_tt_move and move != killer
    s.end[row] = kept


@inlined
def _add_killer(s: State, row: int, tt_move: int) -> None:
    """The killer often causes a cutoff here as it did in a sibling node. Then no quiet moves need be generated."""
    killer, end = s.killer[s.ply], s.end[row]
    s.tried_killer[row] = NO_MOVE
    if killer and killer != tt_move and is_quiet(s, killer) and is_pseudo_legal(s, killer):
        s.moves[row, end], s.move_scores[row, end], s.end[row], s.tried_killer[row] = killer, 2 * _GOOD, end + 1, killer


@inlined
def _skip_quiet_moves(s: State, row: int) -> None:
    kept = s.next[row]
    for index in range(s.next[row], s.end[row]):
        if s.move_scores[row, index & _LAST] < _BAD // 2:
            s.moves[row, kept], s.move_scores[row, kept] = s.moves[row, index], s.move_scores[row, index]
            kept += 1
    s.end[row], s.stage[row] = kept, _QUIET_SKIPPED


@kernel
def next_move(s: State, row: int, tt_move: int, wants_quiet: bool, wants_bad: bool) -> int:
    """Returns the next pseudo-legal move, or `NO_MOVE` if there is none."""
    s.row = row = row & 511
    if s.stage[row] == _TT_MOVE:
        s.stage[row] = _GENERATE_TACTICAL
        if tt_move and is_pseudo_legal(s, tt_move) and (wants_quiet or not is_quiet(s, tt_move)):
            s.moves[row, 0], s.move_scores[row, 0], s.next[row], s.end[row] = tt_move, 0, 1, 1
            return tt_move
    if s.stage[row] == _GENERATE_TACTICAL:
        s.stage[row] = _TRY_KILLER
        _generate_tactical_moves(s, row, tt_move)
    if not wants_quiet and s.stage[row] == _ALL_GENERATED:
        _skip_quiet_moves(s, row)
    while True:
        # Each move's index is packed below its score, so finding the best is a maximum with no branch to mispredict.
        first = s.next[row] & _LAST
        packed = 2 * _BAD << _INDEX_BITS
        for index in range(first, s.end[row]):
            packed = max(packed, s.move_scores[row, index & _LAST] << _INDEX_BITS | index ^ _LAST)
        best, score = ~packed & _LAST, packed >> _INDEX_BITS
        if score < _GOOD // 2 and wants_quiet and s.stage[row] < _ALL_GENERATED:
            if s.stage[row] == _TRY_KILLER:
                _add_killer(s, row, tt_move)
            else:
                _generate_quiet_moves(s, row, tt_move)
            s.stage[row] += 1
            continue
        if first == s.end[row] or (score < _BAD // 2 and not wants_bad):
            return NO_MOVE
        move = s.moves[row, best]
        if _GOOD // 2 < score < 2 * _GOOD and not see_ge(s, move, -20):
            s.move_scores[row, best] += _BAD - _GOOD
            continue
        s.moves[row, best], s.move_scores[row, best] = s.moves[row, first], s.move_scores[row, first]
        s.moves[row, first], s.move_scores[row, first], s.next[row] = move, 0, first + 1
        return int(move)
