"""What the library answers with."""

import functools
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from frontend.game.files import Entry
from frontend.game.outcome import RESULTS, UNFINISHED
from frontend.game.tree import Game
from frontend.library.dates import certain_part
from frontend.message import Message, mark

MY_GAMES = mark("My games")
"""The collection that mirrors the folder `games/`."""
DEFAULT_COLLECTION = "Imported"
RECOVERED_COLLECTION = "Recovered"
"""It gets the games of a file that no longer says which collection they were in."""
ME = mark("me")
LONGEST_LINE = 600
SITES = {"lichess": "Lichess", "chesscom": "Chess.com"}

RESULT_CODES = (*RESULTS.values(), UNFINISHED)
"""A result is stored as its place here."""
FIRST_WINS, SECOND_WINS, DRAW, NO_RESULT = range(4)
SPEEDS = {
    "bullet": mark("Bullet"),
    "blitz": mark("Blitz"),
    "rapid": mark("Rapid"),
    "classical": mark("Classical"),
    "correspondence": mark("Correspondence"),
}


class Order(Enum):
    """What a list is sorted by. Each value names a field of `Row`."""

    NUMBER = "id"
    FIRST = "first"
    FIRST_RATING = "first_rating"
    SECOND = "second"
    SECOND_RATING = "second_rating"
    RESULT = "result"
    LENGTH = "plies"
    DATE = "date"
    OPENING = "opening"
    EVENT = "event"


class Row(NamedTuple):
    """A game as a list shows it."""

    id: int
    first: str
    first_rating: int
    second: str
    second_rating: int
    result: str
    plies: int
    date: int
    """Such as 19970511, with zeros for what is unknown."""
    opening: str
    event: str
    game: str
    is_damaged: bool
    is_draft: bool = False
    """Whether it is one of My games that has neither a result nor a player's name yet."""


class Line(NamedTuple):
    """A game's main line, up to `LONGEST_LINE` plies."""

    game: str
    start: str
    moves: tuple[str, ...]
    moment: int | None = None
    """It is as in `Place`."""

    @staticmethod
    def of(game: Game) -> "Line":
        moves = tuple(node.position.move for node in game.main_line[1 : LONGEST_LINE + 1])
        return Line(game.rules.name, game.root.position.fen(), moves)


def plain_name(text: str) -> str:
    """Returns a name with the usual spacing, so that "Novak,Ana" equals "Novak, Ana"."""
    return " ".join(text.replace(",", ", ").split()).replace(" ,", ",")


def players_of(game: Game) -> tuple[str, str]:
    first, second = (game.tags.get(side, "") for side in game.rules.side_names)
    return first, second


class Place(NamedTuple):
    """Where a tab can open a game."""

    path: Path
    entry: Entry
    moment: int | None = None
    """The ply at which the game has the pattern, the pawns or the manoeuvre that was searched for."""


class Tally(NamedTuple):
    games: int
    first_wins: int
    draws: int
    second_wins: int


class MoveTally(NamedTuple):
    move: str
    tally: Tally
    rating: int
    """The mean rating of those who played the move, or 0."""
    last_year: int


class Exploration(NamedTuple):
    total: Tally
    """This includes the games that end in the position."""
    moves: list[MoveTally]
    top_games: list[Row]


class Collection(NamedTuple):
    name: str
    games: int
    account: tuple[str, str] | None = None
    """The site and the user name that it is synced from."""


class Overview(NamedTuple):
    collections: list[Collection]
    games: tuple[str, ...]
    """Which of chess, Chess960 and shogi there are."""
    can_undo: bool
    uuid: str = ""


class PlayerPage(NamedTuple):
    names: list[tuple[str, int]]
    """Each name that was found, with its number of games."""
    person: str
    """The player that these names have been joined as, if any."""
    game: str
    tallies: tuple[Tally, ...]
    """For each side that the player had."""
    openings: tuple[list[tuple[str, Tally]], ...]
    ratings: list[tuple[float, int]]
    """The year with its fraction, and the rating then."""


class Double(NamedTuple):
    """Two games that are probably one."""

    games: tuple[Row, Row]
    differences: list[tuple[Message, str, str]]
    """What differs, with its value in the first game and in the second."""


class ImportReport(NamedTuple):
    collection: str
    added: int = 0
    duplicates: int = 0
    doubles: int = 0
    damaged: int = 0
    has_problems: bool = False
    finished: int = 0
    """How many of the added games have replaced their unfinished selves."""

    @property
    def message(self) -> Message:
        if self.finished:
            return Message(
                "{collection}. Added: {added}, of which {finished} replace unfinished games. Duplicates: {duplicates}."
                " Probable doubles: {doubles}. Damaged: {damaged}.",
                **self._asdict(),
            )
        return Message(
            "{collection}. Added: {added}. Duplicates: {duplicates}. Probable doubles: {doubles}. Damaged: {damaged}.",
            **self._asdict(),
        )


@functools.lru_cache(20_000)
def date_of(tag: str) -> int:
    """A date tag as a `Row` has it."""
    return certain_part(tag)


def year_of(date: int) -> float:
    """A `Row`'s date as a year with its fraction."""
    month, day = date // 100 % 100, date % 100
    return date // 10_000 + ((month - 1 + (day or 16) / 32) / 12 if month else 0.5)


def opening_family(opening: str) -> str:
    """The main name of a `Row`'s opening, without its code and its line."""
    has_code = opening[1:3].isdigit() and " " in opening
    return (opening.partition(" ")[2] if has_code else opening).partition(":")[0].strip()
