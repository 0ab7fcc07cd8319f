"""All that the Insights page and `poteza insights` show."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from frontend.insights.figures import Figure, Played, figures_of
from frontend.insights.weaknesses import LEAST_GAMES, costliest, weaknesses
from frontend.training.mining import PlayerGame


class Report(NamedTuple):
    player: str
    family: str
    """Chess and shogi are never added up."""
    games: int
    """The games that the figures are from."""
    figures: list[Figure]
    rating: int | None
    """The mean rating of the people with whom the games were compared."""
    accuracy: float | None
    earlier: int
    """So many of the games were analysed by an earlier version, which kept no positions."""
    waiting: list[PlayerGame] = []  # noqa: RUF012 (It is never changed.)
    """The games that have yet to be analysed or compared, the newest first."""
    recent: int = 0
    """So many of the waiting games are the user's own and recent, and are analysed unasked."""
    others: dict[str, int] = {}  # noqa: RUF012
    """The number of the player's games of each other family."""

    @staticmethod
    def of(player: str, family: str, games: Sequence[Played]) -> "Report":
        """Takes the games from the oldest on."""
        mined = [game.mined for game in games]
        ratings = [game.expected.rating for game in mined if game.expected]
        accuracies = [game.accuracy for game in mined if game.accuracy is not None]
        rating, accuracy = round(fmean(ratings)) if ratings else None, fmean(accuracies) if accuracies else None
        earlier = sum(game.course is None for game in mined)
        return Report(player, family, len(games), figures_of(games), rating, accuracy, earlier)

    @property
    def compared(self) -> int:
        return self.figures[0].compared if self.figures else 0

    @property
    def is_early(self) -> bool:
        """Whether the games are too few for any weakness to be named."""
        return self.compared < LEAST_GAMES

    @property
    def weaknesses(self) -> list[Figure]:
        return weaknesses(self.figures)

    @property
    def suggestions(self) -> list[Figure]:
        return costliest(self.figures, self.weaknesses)
