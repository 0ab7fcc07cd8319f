"""What people of a rating are expected to play in a position."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from frontend.game.rules import Position
from frontend.game.score import Score

MAIA, OWN = "Maia", "Own"
"""The names of the two models, which are also values of Pogon's option `Model`."""


class Choice(NamedTuple):
    move: str
    share: float
    """The part of all people of the rating who play this move."""
    score: Score
    """What a quick search by Pogon makes of the move, from the mover's view. It is no substitute for the engine's."""


class Forecast(NamedTuple):
    position: Position
    rating: int
    model: str
    choices: tuple[Choice, ...]
    """Every legal move, the likeliest first. Their shares add up to 1."""
    blunder_risk: float
    """The chance that a player of the rating blunders here."""
    is_provisional: bool = False
    """Whether Pogon's search was still being compiled, so that the forecast is rougher and is not to be stored."""

    @property
    def likeliest(self) -> str | None:
        return self.choices[0].move if self.choices else None

    def share_of(self, moves: Iterable[str]) -> float:
        """Returns the part of all people of the rating who play any of these moves."""
        wanted = set(moves)
        return sum(choice.share for choice in self.choices if choice.move in wanted)


class Question(NamedTuple):
    """Asks for a position's forecast at each of these ratings. One search serves them all."""

    position: Position
    ratings: Sequence[int]
