"""The parts of chess's evaluation that are not the network."""

import numpy as np

from frontend.pogon import evaluation as plain
from frontend.pogon.compiled.chess.attacks import A_FILE, king_square, piece_attacks
from frontend.pogon.compiled.chess.state import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    State,
)
from frontend.pogon.compiled.intrinsics import lsb, popcount, shift_right, wrapping_mul
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import NO_SCORE, USES_NETWORK, USES_TABLES
from frontend.pogon.evaluation import CENTRE_BONUS, CLOSING_IN_BONUS, DECISIVE_LEAD, ENDING_PIECES

CORRECTION_KEYS = 3

_EDGE_DISTANCE = np.array(plain.EDGE_DISTANCE, np.int64)
_KNOWN_WIN = 2000
_CORNER_BONUS = 400
_PRESSURE_WEIGHT = 4
_DARK_SQUARES = 0xAA55AA55AA55AA55 - 2**64
# A score shrinks as the fifty-move rule draws near, at a rate that would reach zero after this many plies.
_RULE50_SCALE = 220
_MIXERS = 0x2545F4914F6CDD1D, 0x1B03738712FAD5C9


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


@inlined
def _holds_the_corner(s: State, winner: int) -> bool:
    """Whether all pawns are on one rook's file, and the bare king is at a corner from which no bishop can drive it."""
    file = lsb(s.kinds[PAWN]) & 7
    corner = file if winner else 56 + file
    corner_colour = _DARK_SQUARES if _DARK_SQUARES >> corner & 1 else ~_DARK_SQUARES
    is_near = (piece_attacks(KING, corner, 0) | 1 << corner) & s.colours[winner ^ 1]
    is_on_one_edge = (file == 0 or file == 7) and not s.kinds[PAWN] & ~(A_FILE << file)
    return bool(is_on_one_edge and is_near and not s.kinds[KNIGHT] and not s.kinds[BISHOP] & corner_colour)


@kernel
def _against_bare_king(s: State, winner: int) -> int:
    """Scores an ending against a bare king, or returns `NO_SCORE` if that depends on the pawns.

    The network has seen few such positions and calls them all won, which does not lead the search towards the mate.
    """
    bishops, loser = s.kinds[BISHOP], king_square(s, winner ^ 1)
    has_both_bishops = bishops & _DARK_SQUARES and bishops & ~_DARK_SQUARES
    pressure = _pressure(king_square(s, winner), loser)
    if s.kinds[QUEEN] | s.kinds[ROOK] or has_both_bishops:
        return int(_KNOWN_WIN + abs(s.psq_score[s.ply]) + _PRESSURE_WEIGHT * pressure)
    if bishops and s.kinds[KNIGHT]:  # The mate is possible only in a corner of the bishop's colour.
        file = loser & 7 if bishops & _DARK_SQUARES else 7 - (loser & 7)
        return int(_KNOWN_WIN + pressure + _CORNER_BONUS * abs(7 - file - (loser >> 3)))
    is_drawn = _holds_the_corner(s, winner) if s.kinds[PAWN] else popcount(s.kinds[KNIGHT]) < 3
    return 0 if is_drawn else NO_SCORE


@inlined
def score_without_network(s: State) -> int:
    """Returns the mover's score, or `NO_SCORE` if the network is to judge."""
    if s.evaluation != USES_NETWORK:
        score = s.psq_score[s.ply] + (_table_ending(s) if s.evaluation == USES_TABLES else 0)
        return int(-score if s.side else score)
    for winner in range(2):
        if popcount(s.colours[winner ^ 1]) == 1:
            score = _against_bare_king(s, winner)
            return score if winner == s.side or score == NO_SCORE else -score
    return NO_SCORE


@inlined
def damped(s: State, score: int) -> int:
    return int(score * (_RULE50_SCALE - min(s.rule50[s.ply], 100)) // _RULE50_SCALE)


@inlined
def correction_key(s: State, kind: int) -> int:
    """The network is likely to err alike in positions with the same pawns, or with the same pieces of one side."""
    kinds = s.kinds
    if kind < 2:
        first, second = (kinds[KNIGHT] | kinds[ROOK] | kinds[KING]), (kinds[BISHOP] | kinds[QUEEN] | kinds[KING])
        first, second = first & s.colours[kind & 1], second & s.colours[kind & 1]
    else:
        first, second = kinds[PAWN] & s.colours[0], kinds[PAWN] & s.colours[1]
    mixed = wrapping_mul(first, _MIXERS[0]) ^ wrapping_mul(second, _MIXERS[1])
    return shift_right(wrapping_mul(mixed ^ shift_right(mixed, 32), _MIXERS[0]), 48)
