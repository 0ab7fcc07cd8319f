"""Playing one game for its positions, whichever game it is and whoever searches."""

import random
import struct
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

Move = TypeVar("Move")

LABEL = struct.Struct("<hBb")
"""What follows the position in a record: the first player's score, the side to move, and the first player's result."""

_RANDOM_MOVE_RATE = 0.015  # Blunders lead to the lopsided positions that a search meets all the time.
_PLIES_AFTER_DECISION = 10


class Plan(NamedTuple):
    position_bytes: int
    opening_plies: tuple[int, int]
    longest_game: int
    decisive_score: int
    highest_score: int
    """A position with a higher score is not recorded."""


def record_type(plan: Plan) -> np.dtype[Any]:
    return np.dtype([("position", "u1", plan.position_bytes), ("score", "<i2"), ("side", "u1"), ("result", "i1")])


class Board(Protocol[Move]):
    """A game in progress, and the engine that plays both sides."""

    @property
    def side(self) -> int: ...

    def restart(self, rng: random.Random) -> None: ...

    def is_over(self) -> bool: ...

    def legal_moves(self) -> list[Move]: ...

    def search(self) -> tuple[Move, int]:
        """Returns the best move, and the score from the mover's view."""

    def is_quiet(self, best: Move) -> bool:
        """Whether the position can be judged as it stands, with no check to answer and no capture to make."""

    def packed(self) -> bytes: ...

    def push(self, move: Move) -> None: ...


def play_game(board: Board[Move], plan: Plan, rng: random.Random) -> bytes:
    """Returns the records of the game's quiet positions."""
    board.restart(rng)
    opening, decided_for, score, samples = rng.randint(*plan.opening_plies), 0, 0, []
    for ply in range(plan.longest_game):
        if decided_for >= _PLIES_AFTER_DECISION or board.is_over():
            break
        if ply < opening or rng.random() < _RANDOM_MOVE_RATE:
            move = rng.choice(board.legal_moves())
        else:
            move, score = board.search()
            score = -score if board.side else score
            decided_for = decided_for + 1 if abs(score) > plan.decisive_score else 0
            if abs(score) < plan.highest_score and board.is_quiet(move):
                samples.append((board.packed(), score, board.side))
        board.push(move)
    result = 0 if abs(score) < plan.decisive_score / 2 else 1 if score > 0 else -1
    return b"".join(position + LABEL.pack(score, side, result) for position, score, side in samples)
