"""The scale of scores: centipawns from the mover's view, and mates beyond them."""

INFINITE = 32_000
MATE = 31_000
"""A mate scores this, minus the number of plies until it."""
MATE_BOUND = 30_000


def moves_to_mate(score: int) -> int | None:
    if abs(score) < MATE_BOUND:
        return None
    moves = (MATE - abs(score) + 1) // 2
    return moves if score > 0 else -moves
