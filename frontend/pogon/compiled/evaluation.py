"""The static evaluation from the view of the side to move, by whichever method is chosen."""

import numpy as np

from frontend.pogon import evaluation as plain
from frontend.pogon.compiled.attacks import king_square
from frontend.pogon.compiled.intrinsics import popcount, shift_right, wrapping_mul
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.network import network_score
from frontend.pogon.compiled.state import (
    BISHOP,
    CORRECTIONS,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    USES_NETWORK,
    USES_TABLES,
    State,
)
from frontend.pogon.evaluation import CENTRE_BONUS, CLOSING_IN_BONUS, DECISIVE_LEAD, ENDING_PIECES

_EDGE_DISTANCE = np.array(plain.EDGE_DISTANCE, np.int64)
_LARGEST = 20_000
_KNOWN_WIN = 2000
_CORNER_BONUS = 40
_DARK_SQUARES = 0xAA55AA55AA55AA55 - 2**64
# A score shrinks as the fifty-move rule draws near, at a rate that would reach zero after this many plies.
_RULE50_SCALE = 220
_MIXERS = 0x2545F4914F6CDD1D, 0x1B03738712FAD5C9
_CORRECTION_GRAIN = 256
_LARGEST_CORRECTION = 64 * _CORRECTION_GRAIN


@inlined
def _pressure(winner: int, loser: int) -> int:
    """Returns the bonus for having the kings close together, and the losing king near the edge."""
    apart = abs((winner & 7) - (loser & 7)) + abs((winner >> 3) - (loser >> 3))
    return int(CLOSING_IN_BONUS * (14 - apart) + CENTRE_BONUS * (6 - _EDGE_DISTANCE[loser]))


@kernel
def _table_ending(s: State) -> int:
    """Computes the same as the plain search's `Evaluation.ending`, from White's view."""
    if popcount((s.colours[0] | s.colours[1]) & ~s.kinds[PAWN] & ~s.kinds[KING]) > ENDING_PIECES:
        return 0
    white, black, total = king_square(s, 0), king_square(s, 1), s.psq_score[s.ply]
    score = CENTRE_BONUS * (_EDGE_DISTANCE[white] - _EDGE_DISTANCE[black])
    score -= s.psq_table[2 * KING * 64 + white] + s.psq_table[(2 * KING + 1) * 64 + black]
    if abs(total) > DECISIVE_LEAD:
        score += _pressure(white, black) if total > 0 else -_pressure(black, white)
    return int(score)


@kernel
def _against_bare_king(s: State, winner: int) -> int:
    """Scores an ending against a bare king, or returns 0 if the material may not be enough to mate.

    The network has seen few such positions and calls them all won, which does not lead the search towards the mate.
    """
    bishops, loser = s.kinds[BISHOP], king_square(s, winner ^ 1)
    has_both_bishops = bishops & _DARK_SQUARES and bishops & ~_DARK_SQUARES
    score = _KNOWN_WIN + abs(s.psq_score[s.ply]) + 2 * _pressure(king_square(s, winner), loser)
    if s.kinds[QUEEN] | s.kinds[ROOK] or has_both_bishops:
        return int(score)
    if bishops and s.kinds[KNIGHT]:  # The mate is possible only in a corner of the bishop's colour.
        file = loser & 7 if bishops & _DARK_SQUARES else 7 - (loser & 7)
        return int(score + _CORNER_BONUS * abs(7 - file - (loser >> 3)))
    return 0


@kernel
def evaluate(s: State) -> int:
    if s.evaluation != USES_NETWORK:
        score = s.psq_score[s.ply] + (_table_ending(s) if s.evaluation == USES_TABLES else 0)
        return int(max(-_LARGEST, min(_LARGEST, -score if s.side else score)))
    for winner in range(2):
        if popcount(s.colours[winner ^ 1]) == 1 and _against_bare_king(s, winner):
            return _against_bare_king(s, winner) * (1 if winner == s.side else -1)
    return max(-_LARGEST, min(_LARGEST, network_score(s)))


@inlined
def _pawn_slot(s: State) -> int:
    pawns = s.kinds[PAWN]
    mixed = wrapping_mul(pawns & s.colours[0], _MIXERS[0]) ^ wrapping_mul(pawns & s.colours[1], _MIXERS[1])
    return shift_right(mixed, 48) & CORRECTIONS - 1


@inlined
def corrected(s: State, score: int) -> int:
    """Applies the correction history, which is the network's past error in positions with these pawns."""
    if s.evaluation != USES_NETWORK:
        return score
    scaled = score * (_RULE50_SCALE - min(s.rule50[s.ply], 100)) // _RULE50_SCALE
    return int(scaled + s.corrections[s.side & 1, _pawn_slot(s)] // _CORRECTION_GRAIN)


@kernel
def update_correction(s: State, error: int, depth: int) -> None:
    weight, slot = min(depth + 1, 16), _pawn_slot(s)
    old = s.corrections[s.side & 1, slot]
    new = old + weight * max(-200, min(200, error))
    s.corrections[s.side & 1, slot] = max(-_LARGEST_CORRECTION, min(_LARGEST_CORRECTION, new))
