"""Static exchange evaluation: what a move wins once all captures on its square have been made."""

import numpy as np

from frontend.pogon.compiled.attacks import attackers, bishop_attacks, rook_attacks
from frontend.pogon.compiled.intrinsics import lowest
from frontend.pogon.compiled.kernel import kernel
from frontend.pogon.compiled.state import BISHOP, KING, NORMAL, QUEEN, ROOK, State

VALUES = np.array([100, 320, 330, 500, 950, 0, 0], np.int64)
"""By kind; the last is an empty square's."""


@kernel
def wins_at_least(s: State, move: int, threshold: int) -> bool:
    """Each side takes with its cheapest piece, and stops as soon as that gets it to its side of the threshold."""
    if move >> 12 != NORMAL:
        return threshold <= 0
    origin, target = move & 63, move >> 6 & 63
    surplus = VALUES[s.board[target] >> 1 & 7] - threshold
    if surplus < 0:
        return False
    surplus -= VALUES[s.board[origin] >> 1 & 7]
    if surplus >= 0:
        return True
    occupied = (s.colours[0] | s.colours[1]) & ~(1 << origin | 1 << target)
    diagonal, straight = s.kinds[BISHOP] | s.kinds[QUEEN], s.kinds[ROOK] | s.kinds[QUEEN]
    takers, side = attackers(s, target, occupied) & occupied, s.side & 1 ^ 1
    while takers & s.colours[side]:
        kind = 0
        while not takers & s.colours[side] & s.kinds[kind]:
            kind += 1
        if kind == KING and takers & s.colours[side ^ 1]:
            break
        occupied ^= 1 << lowest(takers & s.colours[side] & s.kinds[kind])
        takers = (
            takers | bishop_attacks(target, occupied) & diagonal | rook_attacks(target, occupied) & straight
        ) & occupied
        side ^= 1
        surplus = -surplus - 1 - VALUES[kind]
        if surplus >= 0:
            break
    return bool(side != s.side)
