"""All that the library and the repertoire say about one player's games with one side."""

from enum import Enum
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.rules import rules_for

FEW_GAMES = 10
"""A figure from fewer games than this is marked as a small sample."""

Moves = tuple[str, ...]


class Figures(NamedTuple):
    games: int
    score: float | None
    """The player's share of the points, in the games that have a result."""
    expected: float | None
    """The share that the ratings predict. It is `None` unless at least half of those games have both ratings."""
    last_year: int
    recent: int
    """So many of the games are among the report's recent ones."""

    @property
    def is_small(self) -> bool:
        return self.games < FEW_GAMES


class Line(NamedTuple):
    moves: Moves
    figures: Figures
    """They are about the games that reach the line's last position, by any order of moves."""
    played: int
    """So many games came to that position by the line's last move."""
    opening: str
    is_transposition: bool = False
    """Whether another line has the same position, and goes on from it."""


class Kind(Enum):
    GAP = "gap"
    """The repertoire has no answer to the player's last move."""
    END = "end"
    """The repertoire ends here, and the player's games go on."""
    UNMET = "unmet"
    """The player has never faced the repertoire's next move."""
    CURRENT = "current"
    NEW = "new"
    """The line is only in recent games."""
    RISING = "rising"
    FADING = "fading"
    WEAK = "weak"


class Finding(NamedTuple):
    kind: Kind
    line: Line
    move: str = ""
    """The player's usual move at the repertoire's end, or the user's move that they have not faced."""
    shares: tuple[float, float] = (0, 0)
    """How often the player chose the line's last move earlier, and how often in recent games."""


class Report(NamedTuple):
    names: list[str]
    """The player's names, as the games spell them, with the commonest first."""
    side: Side
    game: str
    start: str
    """The FEN from which the lines begin."""
    total: Figures
    first_year: int
    recent_since: int
    """The date of the oldest game that counts as recent."""
    other_games: int
    """So many games are left out, because they are of another kind, such as shogi among chess."""
    lines: list[Line]
    """Each line comes after the one that it continues by a move."""
    current: list[Finding]
    weak: list[Finding]
    meetings: list[Finding] | None
    """Where the repertoire meets the player's games, with the gaps first. It is `None` without a repertoire."""


class Positions(dict[Moves, Position]):
    """The position after each line of a report, which is worked out when it is first wanted."""

    def __init__(self, report: Report) -> None:
        super().__init__({(): rules_for(report.game).read_position(report.start)})

    def __missing__(self, moves: Moves) -> Position:
        self[moves] = self[moves[:-1]].after(moves[-1])
        return self[moves]

    def along(self, moves: Moves, first: int = 0) -> list[Position]:
        """Returns the position after each move but the `first` few."""
        return [self[moves[: ply + 1]] for ply in range(first, len(moves))]
