"""Static exchange evaluation: what a move wins once all captures on its square have been made."""

import numpy as np

from frontend.pogon.compiled.chess.attacks import attackers, bishop_attacks, rook_attacks
from frontend.pogon.compiled.chess.state import BISHOP, KING, NORMAL, QUEEN, ROOK, State
from frontend.pogon.compiled.intrinsics import lsb
from frontend.pogon.compiled.kernel import kernel

VALUES = np.array([100, 320, 330, 500, 950, 0, 0], np.int64)
"""The values are indexed by kind. The last is that of an empty square."""


@kernel
def see_ge(s: State, move: int, threshold: int) -> bool:
    """Whether the move's exchange gains at least `threshold`.

    Each side captures with its cheapest piece, and stops as soon as the balance is on its side of the threshold.
    """
    if move >> 12 != NORMAL:
        return threshold <= 0
    origin, target = move & 63, move >> 6 & 63
    balance = VALUES[s.board[target] >> 1 & 7] - threshold
    if balance < 0:
        return False
    balance -= VALUES[s.board[origin] >> 1 & 7]
    if balance >= 0:
        return True
    occupied = (s.colours[0] | s.colours[1]) & ~(1 << origin | 1 << target)
    diagonal, straight = s.kinds[BISHOP] | s.kinds[QUEEN], s.kinds[ROOK] | s.kinds[QUEEN]
    attacking, side = attackers(s, target, occupied) & occupied, s.side & 1 ^ 1
    while attacking & s.colours[side]:
        kind = 0
        while not attacking & s.colours[side] & s.kinds[kind]:
            kind += 1
        if kind == KING and attacking & s.colours[side ^ 1]:
            break
        occupied ^= 1 << lsb(attacking & s.colours[side] & s.kinds[kind])
        attacking = (
            attacking | bishop_attacks(target, occupied) & diagonal | rook_attacks(target, occupied) & straight
        ) & occupied
        side ^= 1
        balance = -balance - 1 - VALUES[kind]
        if balance >= 0:
            break
    return bool(side != s.side)
