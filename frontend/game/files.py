"""File formats, and the result of reading a game from any of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from frontend.game.tree import Game
from frontend.message import Message

MOST_REPORTS = 50
"""At most this many problems are reported for one game."""


class Format(ABC):
    name: str
    """The format's name, as given to `--to`."""
    suffixes: tuple[str, ...]
    separator = ""
    """The text that is written between two games."""

    @abstractmethod
    def lines(self, game: Game) -> Iterator[str]:
        """Yields the lines one at a time, without line ends, so that a large game can be written between frames.

        A game that the format's reader would refuse raises a `PotezaError`.
        """

    def write(self, game: Game) -> str:
        return "\n".join([*self.lines(game), ""])

    def omission(self, game: Game) -> Message | None:
        """Returns a message about the parts of this game that the format cannot store, if there are any."""
        return None


class RecordFormat(Format):
    """A format that can store a match, because a game that was cut off can be told from a complete one."""

    marker: bytes
    """The first line of a game begins with these bytes, and no other line does."""
    line_ends_after_game = 2

    @abstractmethod
    def head(self, event: str) -> bytes:
        """Returns the bytes with which every game of this event begins."""

    @abstractmethod
    def finished_tags(self, record: bytes) -> dict[str, str]:
        """Returns a game's tags, at least its round, result, ending and seed, or none if the game was cut off."""

    def looks_complete(self, record: bytes) -> bool:
        """Whether the bytes end as a whole game does, which is usually with a blank line."""
        return record.endswith(b"\n\n")


@dataclass(frozen=True, slots=True)
class Reading:
    game: Game | None
    """As much of the game as could be read."""
    damage: tuple[tuple[int, Message], ...] = ()
    """Line numbers and what is wrong there."""
    skipped: tuple[str, ...] = ()
    """Prose around the game that is no part of it."""
    is_game: bool = True
    left_out: tuple[str, ...] = ()
    """For each thing in a database's game that PGN cannot hold, its kind, such as "videos", marked for translation."""


class Entry(NamedTuple):
    """A game's place in its file. `start` and `end` count bytes."""

    number: int
    start: int
    end: int
    line: int
