"""What Pogon needs of each game that it plays."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from frontend.config.paths import from_config
from frontend.evaluation.forecast import OWN
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.pogon.compiled_loader import CompiledLoader
from frontend.pogon.levels import Level, level_for, plain_rating
from frontend.pogon.options import Options
from frontend.pogon.search import Board, PlainSearch, TranspositionTable
from frontend.pogon.searcher import Searcher
from frontend.pogon.timing import SearchControl
from frontend.rules.formats import open_book

if TYPE_CHECKING:
    from frontend.pogon.compiled.memory import Root, SearchMemory
    from frontend.pogon.compiled.searcher import CompiledSearch

_DEEPEST_PERFT = 20


def no_position() -> PotezaError:
    return PotezaError("There is no valid position to search.")


class Game(ABC):
    name: str
    no_move: str
    """What `bestmove` answers when there is no legal move."""
    counts_mate_in_plies: bool

    def __init__(self, options: Options, remark: Callable[[str], None]) -> None:
        self.options = options
        self.remark = remark
        self.table = TranspositionTable(options.number("Hash"))
        self._loader = CompiledLoader(self.name, remark)
        self._memory: SearchMemory | None = None

    @property
    @abstractmethod
    def is_blacks_turn(self) -> bool: ...

    def new_game(self) -> None:
        self.table = TranspositionTable(self.options.number("Hash"))
        if self._memory:
            self._memory.clear()

    def get_ready(self) -> None:
        """Changes to the compiled search if it is available, and applies the options."""
        options, self._memory = self.options, None
        if options["Search"] != "Plain" and (memory := self._loader.memory(required=options["Search"] == "Compiled")):
            memory.configure(options.number("Threads"), options.number("Hash"))
            self._memory = memory

    def wait_for_compiled_search(self) -> None:
        """If compiling fails, the plain search remains."""
        with contextlib.suppress(PotezaError):
            self._loader.memory(required=True)

    def on_option(self, name: str) -> None:
        if name in ("Hash", "Clear Hash", "Evaluation"):
            self.new_game()

    @abstractmethod
    def set_position(self, words: list[str]) -> None:
        """Obeys `position`. A bad command leaves no position, so that no move is sent for the previous one."""

    @abstractmethod
    def position(self) -> Position: ...

    @property
    def is_compiled(self) -> bool:
        return self._memory is not None

    def model(self) -> str:
        """Returns the name of the model that says how natural the moves look."""
        return OWN

    def level(self, rating: int, mopping_up: bool) -> Level:
        level = level_for(rating if self._memory else plain_rating(rating, self.name), self.name, self.model())
        return level.mopping_up() if mopping_up else level

    @abstractmethod
    def move_logits(self, ratings: Sequence[int], model: str | None = None) -> list[dict[str, float]]:
        """Returns each legal move's logit at each rating. A logit higher by 1 means a move played e times as often."""

    @abstractmethod
    def _root(self) -> "Root | None":
        """Returns the position for the compiled search, or `None` if it is one for the plain search."""

    @abstractmethod
    def _plain_board(self) -> Board[Any]: ...

    @abstractmethod
    def _plain_perft(self, depth: int, control: SearchControl) -> Iterator[tuple[str, int]]: ...

    def _compiled_search(self) -> "CompiledSearch | None":
        self.get_ready()
        if not self._memory or not (root := self._root()):
            return None
        from frontend.pogon.compiled.searcher import CompiledSearch

        return CompiledSearch(self._memory, root)

    def searcher(self) -> Searcher:
        return self._compiled_search() or PlainSearch(self._plain_board(), self.table)

    def perft(self, depth: int, control: SearchControl) -> Iterator[tuple[str, int]]:
        if 0 < depth <= _DEEPEST_PERFT:
            compiled = self._compiled_search()
            yield from compiled.perft(depth, control) if compiled else self._plain_perft(depth, control)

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
