"""File formats, and what comes of reading a game from any of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from frontend.game.tree import Game
from frontend.message import Message

MOST_REPORTS = 50
"""Of the damage in one game."""


class Format(ABC):
    name: str
    """As in `--to`."""
    suffixes: tuple[str, ...]
    separator = ""
    """Between two games."""

    @abstractmethod
    def lines(self, game: Game) -> Iterator[str]:
        """One at a time and without their line ends, so that a large game can be written between frames.

        A game that the format's reader would refuse raises a `PotezaError`.
        """

    def write(self, game: Game) -> str:
        return "\n".join([*self.lines(game), ""])

    def omission(self, game: Game) -> Message | None:
        """What of this game the format has no room for."""
        return None


class RecordFormat(Format):
    """One that a match can be kept in: a game that was cut off can be told from a whole one."""

    marker: bytes
    """Begins a game's first line, and no other."""

    @abstractmethod
    def head(self, event: str) -> bytes:
        """How every game of this event begins."""

    @abstractmethod
    def finished_tags(self, record: bytes) -> dict[str, str]:
        """At least the round, result, ending and seed of one game; nothing if its end is missing."""

    def has_final_blank_line(self, record: bytes) -> bool:
        """Whether the bytes end with the blank line that is written after a game."""
        return record.endswith(b"\n\n")


@dataclass(frozen=True, slots=True)
class Reading:
    game: Game | None
    """As much as could be read."""
    damage: tuple[tuple[int, Message], ...] = ()
    """Line numbers and what is wrong there."""
    skipped: tuple[str, ...] = ()
    """Prose around the game that is no part of it."""
    is_game: bool = True


class Entry(NamedTuple):
    """A game's place in its file, and what a list shows of it."""

    number: int
    start: int
    end: int
    line: int
    first: str = ""
    second: str = ""
    result: str = ""
    date: str = ""
    event: str = ""
    opening: str = ""
    round: str = ""
