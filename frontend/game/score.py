"""An engine's evaluation of a position."""

from enum import IntEnum
from typing import NamedTuple

from frontend.game.outcome import Side

_MATE_VALUE = 100_000
UNKNOWN_LENGTH = 9999
"""The `value` of a mate whose length is not known. It ranks below every mate of a known length."""
DECIDED_LOGIT = 3.68208
"""No score counts for more than a winning percentage of 97.5, which in chess is ten pawns."""
BLUNDER_LOSS = 15
"""A move that loses this many points of winning percentage is a blunder."""


class Bound(IntEnum):
    UPPER = -1
    EXACT = 0
    LOWER = 1

    @property
    def sign(self) -> str:
        return {Bound.UPPER: "≤", Bound.EXACT: "", Bound.LOWER: "≥"}[self]


class Score(NamedTuple):
    """Centipawns, or with `mate` the number of moves to mate. Positive is good for the viewpoint's side."""

    value: int
    mate: bool = False
    bound: Bound = Bound.EXACT

    def seen_by(self, side: Side) -> "Score":
        """Converts between the first side's view and `side`'s, in either direction."""
        return Score(-self.value, self.mate, Bound(-self.bound)) if side else self

    def after_move_by(self, side: Side) -> "Score":
        """Takes a score from the first side's view. If `side` mates later, its move brings that mate nearer."""
        moves = self.seen_by(side).value
        if self.mate and 1 < moves < UNKNOWN_LENGTH:
            return self._replace(value=self.value - self.value // moves)
        return self

    @property
    def centipawns(self) -> int:
        """The score on one scale for both centipawns and mates, where a shorter mate is worth more."""
        if not self.mate:
            return self.value
        return (_MATE_VALUE if self.value > 0 else -_MATE_VALUE) - self.value

    @property
    def is_mate_of_unknown_length(self) -> bool:
        return self.mate and abs(self.value) == UNKNOWN_LENGTH

    def __str__(self) -> str:
        prefix = self.bound.sign
        if self.is_mate_of_unknown_length:
            return f"{prefix}#{'+' if self.value > 0 else '-'}"
        if self.mate:
            return f"{prefix}#{self.value}"
        return f"{prefix}{self.value / 100:+.2f}" if self.value else f"{prefix}0.00"
