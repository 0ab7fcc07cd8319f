"""Opening books, whatever their format."""

import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Generic, TypeVar

from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Game

BOOK_PLIES = 24

Key = TypeVar("Key", bound=Hashable)


class Book(ABC):
    """An opening book. Its file may be replaced at any time while the book is open."""

    path: Path
    max_weight: int

    @abstractmethod
    def moves(self, position: Position) -> list[tuple[str, int]]:
        """Legal moves and their weights, heaviest first."""

    @abstractmethod
    def with_weight(self, position: Position, move: str, weight: int | None) -> bytes:
        """The whole book with one move added, changed or, for `None`, removed."""

    def choose(self, position: Position, rng: random.Random | None = None) -> str | None:
        playable = {move: weight for move, weight in self.moves(position) if weight}
        return (rng or random).choices(list(playable), list(playable.values()))[0] if playable else None


class BookBuilder(ABC, Generic[Key]):
    """A move's weight is 3 for each game that its side won, 2 for a draw or no result, and 1 for a loss.

    The result says nothing of a variation, so its moves get 1.
    """

    def __init__(self) -> None:
        self.weights: Counter[Key] = Counter()

    def add(self, game: Game) -> None:
        winner = game.outcome.winner if game.outcome else None
        waiting = list(game.root.children)
        while waiting:
            node = waiting.pop()
            before, move = node.position.parent, node.position.move
            if before is not None and move != NULL_MOVE and node.ply <= BOOK_PLIES:
                points = 2 if winner is None else 3 if winner is before.side else 1
                self.weights[self.key(before, move)] += points if game.is_main(node) else 1
                waiting += node.children

    @abstractmethod
    def key(self, position: Position, move: str) -> Key: ...

    @abstractmethod
    def contents(self) -> bytes: ...
