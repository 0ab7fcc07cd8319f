"""What Pogon needs of each game that it plays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path

from frontend.config.paths import from_config
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.pogon.deepening import Searcher
from frontend.pogon.options import Options
from frontend.pogon.search import TranspositionTable
from frontend.pogon.timing import SearchControl
from frontend.rules.formats import open_book

DEEPEST_PERFT = 20


def no_position() -> PotezaError:
    return PotezaError("There is no valid position to search.")


class Game(ABC):
    no_move: str
    """What `bestmove` answers when there is no legal move."""
    counts_mate_in_plies: bool

    def __init__(self, options: Options, remark: Callable[[str], None]) -> None:
        self.options = options
        self.remark = remark
        self.table = TranspositionTable(options.number("Hash"))

    @property
    @abstractmethod
    def is_blacks_turn(self) -> bool: ...

    def new_game(self) -> None:
        self.table = TranspositionTable(self.options.number("Hash"))

    def get_ready(self) -> object:
        return None

    def on_option(self, name: str) -> None:
        if name in ("Hash", "Clear Hash", "Evaluation"):
            self.new_game()

    @abstractmethod
    def set_position(self, words: list[str]) -> None:
        """Obeys `position`. A bad command leaves no position, so that no move is sent for the previous one."""

    @abstractmethod
    def position(self) -> Position: ...

    @abstractmethod
    def searcher(self) -> Searcher: ...

    @abstractmethod
    def perft(self, depth: int, control: SearchControl) -> Iterator[tuple[str, int]]: ...

    def declaration(self) -> str | None:
        """Returns the answer that declares a win without a move, if the rules allow that here."""
        return None

    def solve_tsume(self, control: SearchControl) -> str:
        """Returns the answer to USI's `go mate`."""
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
