"""What comes of reading a game from a file, whatever the format."""

from dataclasses import dataclass
from typing import NamedTuple

from frontend.game.tree import Game
from frontend.message import Message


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
    white: str = ""
    black: str = ""
    result: str = ""
    date: str = ""
    event: str = ""
    opening: str = ""
    round: str = ""
