"""A card is a position with the moves that are right in it."""

import hashlib
from enum import Enum, IntEnum
from typing import Any, NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.game.tree import Game
from frontend.message import mark
from frontend.rules import rules_for


class Kind(Enum):
    REPERTOIRE = "repertoire"
    MISTAKE = "mistake"
    PUZZLE = "puzzle"
    ENDGAME = "endgame"


KIND_NAMES = {
    Kind.REPERTOIRE: mark("Repertoire"),
    Kind.MISTAKE: mark("My mistakes"),
    Kind.PUZZLE: mark("Puzzles"),
    Kind.ENDGAME: mark("Endgames"),
}


class Grade(IntEnum):
    """These are FSRS's own numbers. Nothing is graded Easy."""

    AGAIN = 1
    HARD = 2
    GOOD = 3


class Card(NamedTuple):
    key: str
    """The kind and the position. Progress is stored under it, so it outlasts every edit of a file."""
    kind: Kind
    game: str
    fen: str
    answers: list[str]
    details: dict[str, Any]
    """For a mistake, the move that was played and its game. For an endgame, its name.

    For a puzzle it is the `Puzzle`, and under `book` the key, title and page of the book that it is from, if any.
    """
    due: float | None = None
    """It is `None` for a new card."""
    is_suspended: bool = False

    @staticmethod
    def of(kind: Kind, position: Position, answers: list[str], details: dict[str, Any] | None = None) -> "Card":
        return Card(card_key(kind, position.key()), kind, position.rules.name, position.fen(), answers, details or {})

    @property
    def position(self) -> Position:
        return rules_for(self.game).read_position(self.fen)


def card_key(kind: Kind, position: str) -> str:
    return f"{kind.value} {position}"


def game_key(game: Game, side: Side) -> str:
    """It is the same for a game that was played here and for that game once it has been synced."""
    moves = [node.position.move for node in game.main_line]
    facts = side.value, game.tags.get("Date", "")[:10], game.root.position.key(), moves
    return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()[:24]
