"""What a handout includes, and which way its boards face. It needs no Qt, so that the command line can read it."""

from enum import StrEnum
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position


class Bottom(StrEnum):
    """The side that is at the bottom of a diagram. The values are those of `--side`."""

    FIRST = "first"
    SECOND = "second"
    MOVER = "mover"

    def flips(self, position: Position) -> bool:
        """Says whether the second side is at the bottom in this position."""
        return self is Bottom.SECOND or (self is Bottom.MOVER and position.side is Side.SECOND)


class Choices(NamedTuple):
    bottom: Bottom = Bottom.FIRST
    comments: bool = True
    variations: bool = True
    verdicts: bool = True
    diagrams: bool = True
    arrows: bool = True
    solutions: bool = True
    """This and `tasks` apply to a worksheet."""
    tasks: bool = True


EVERYTHING = Choices()
