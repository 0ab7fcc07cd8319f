"""What Pogon needs of each game that it plays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path

from frontend.config.paths import from_config
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.pogon.deepening import Searcher
from frontend.pogon.options import Options
from frontend.pogon.search import Table
from frontend.pogon.timing import Control
from frontend.rules.formats import open_book

DEEPEST_PERFT = 20


def no_position() -> PotezaError:
    return PotezaError("There is no valid position to search.")


class Game(ABC):
    no_move: str
    """The answer where there is no legal move."""
    counts_mate_in_plies: bool

    def __init__(self, options: Options, remark: Callable[[str], None]) -> None:
        self.options = options
        self.remark = remark
        self.table = Table(options.number("Hash"))

    @property
    @abstractmethod
    def is_blacks_turn(self) -> bool: ...

    def new_game(self) -> None:
        self.table = Table(self.options.number("Hash"))

    def get_ready(self) -> object:
        return None

    def on_option(self, name: str) -> None:
        if name in ("Hash", "Clear Hash", "Evaluation"):
            self.new_game()

    @abstractmethod
    def set_position(self, words: list[str]) -> None:
        """After a bad command there is no position: a move for the one before would only do harm."""

    @abstractmethod
    def position(self) -> Position: ...

    @abstractmethod
    def searcher(self) -> Searcher: ...

    @abstractmethod
    def perft(self, depth: int, control: Control) -> Iterator[tuple[str, int]]: ...

    def claim(self) -> str | None:
        """An answer that wins without a move."""
        return None

    def solve(self, control: Control) -> str:
        """The answer to USI's `go mate`."""
        return "notimplemented"

    def book_move(self) -> str | None:
        position, chosen = self.position(), self.options["BookFile"]
        rules = position.rules
        path = from_config(chosen, Path.cwd()) if chosen.lower().endswith(rules.book_suffix) else rules.shipped_book
        try:
            return open_book(rules, path).choose(position) if path and self.options.is_on("OwnBook") else None
        except PotezaError as error:
            self.remark(f"ERROR: {error}")
            return None
