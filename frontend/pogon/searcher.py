"""What the plain and the compiled search both offer, so that one loop can deepen either."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from frontend.pogon.levels import Level
from frontend.pogon.timing import SearchControl

MAX_DEPTH = 100
_LEVEL_OVERRUN, _LEVEL_RESERVE = 8, 10_000


@dataclass(frozen=True, slots=True)
class Line:
    score: int
    moves: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SearchSettings:
    """The settings that hold for all iterations of one search."""

    control: SearchControl
    nodes: int | None = None
    seeks_mate: bool = False
    """Whether the search is for a mate, so that nothing may be pruned."""
    level: Level | None = None

    def node_limit(self, depth: int) -> int | None:
        """`nodes` always holds. A level's own limit is for an iteration past the first that gets out of hand."""
        own = round(self.level.nodes * _LEVEL_OVERRUN) + _LEVEL_RESERVE if self.level and depth > 1 else None
        return min((limit for limit in (self.nodes, own) if limit is not None), default=None)


class Searcher(Protocol):
    """A search of one position."""

    @property
    def nodes(self) -> int: ...

    @property
    def seldepth(self) -> int: ...

    @property
    def aborted(self) -> bool: ...

    def hashfull(self) -> int: ...

    def root_moves(self) -> list[str]: ...

    def is_lost(self) -> bool:
        """Whether the side to move loses if it has no legal move."""

    def is_mopping_up(self) -> bool: ...

    def running(self, settings: SearchSettings) -> AbstractContextManager[None]: ...

    def search(self, depth: int, moves: list[str], expected: int | None) -> Line | None:
        """Returns the best of `moves`, tried in order. If aborted, it returns the best that was searched in full."""

    def search_above(self, depth: int, move: str, floor: int) -> Line | None:
        """Returns the move's line if it scores more than `floor`. It is quick to find that it does not."""

    def search_mate(self, depth: int, moves: list[str], nodes: int) -> Line | None:
        """Returns a mate that it finds without pruning. Running out of `nodes` does not abort the searcher."""
