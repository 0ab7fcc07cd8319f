"""How the library stores and indexes each game's moves and positions."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from itertools import accumulate

from frontend.game.rules import Position, Rules
from frontend.rules import rules_for


class Coding(ABC):
    @abstractmethod
    def code(self, position: Position, move: str) -> int:
        """A move as 16 bits. A null move is 0."""

    @abstractmethod
    def move(self, position: Position, code: int) -> str: ...

    @abstractmethod
    def after(self, position: Position, code: int) -> Position:
        """The next position. It may lack its notation and its parent, which saves time."""

    @abstractmethod
    def index_key(self, position: Position) -> int:
        """32 bits, under which the index lists the games that may have reached the position."""

    def index_keys(self, start: Position, codes: Iterable[int]) -> set[int]:
        """Returns the `index_key` of the start and of each position after it."""
        return set(map(self.index_key, accumulate(codes, self.after, initial=start)))

    def identity(self, position: Position) -> Hashable:
        """Returns a value that tells positions apart as `Position.key` does. Segments store a hash of its `repr`."""
        return position.key()

    def may_reach(self, position: Position, target: Position) -> bool:
        """It is false only if no moves can lead from `position` to `target`."""
        return True


def start_text(position: Position) -> str:
    """Returns the FEN of a start position, or nothing for the usual start. A shuffled game has no usual start."""
    rules = position.rules
    return "" if not rules.is_shuffled and position.fen() == rules.start().fen() else position.fen()


def start_position(game: str, text: str) -> Position:
    rules: Rules = rules_for(game)
    return rules.read_position(text) if text else rules.start()
