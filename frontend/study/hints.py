"""A hint comes in three steps, each of which gives more away."""

from enum import IntEnum

from frontend.game.rules import Position, Square
from frontend.message import Message
from frontend.required import required


class HintStep(IntEnum):
    NONE = 0
    IDEA = 1
    PIECE = 2
    MOVE = 3

    @property
    def next(self) -> "HintStep":
        return HintStep(min(self + 1, HintStep.MOVE))


def piece_hint(after: Position) -> tuple[Message, Square]:
    """Takes the position after a move, and returns the words for the piece that makes it and the square to mark."""
    grid, origin = after.rules.grid, required(after.last_span())[0]
    if origin in grid.hands:
        return Message("Drop a piece from your hand."), origin
    return Message("Move the piece on {square}.", square=grid.name(origin)), origin
