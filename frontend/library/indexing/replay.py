"""Confirms by replaying them which games reach a position or some material."""

from collections.abc import Callable, Sequence

import numpy as np

from frontend.game.rules import Position
from frontend.library import interruption
from frontend.library.compiled import loader
from frontend.library.compiled.verdicts import ENDS_HERE, NOT_REACHED
from frontend.library.filters import read_material
from frontend.library.indexing.index import candidates, is_usual_chess
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.chess_coding import material
from frontend.library.storing.games import UNREAD
from frontend.library.storing.lines import Starts, coding_of, is_of_family, positions
from frontend.library.storing.segment import line_of, moves_of
from frontend.rules.chess.position import board_of

_GAMES_LIKE_ONE_INDEXED = 10
"""Looking for a position in this many games costs the plain path about as much as indexing one."""
_MOST_REMEMBERED = 200_000


class _Node(dict[int, "_Node"]):
    """A position on the way to the target, with the moves that games have played from it."""

    __slots__ = ("position", "verdict")

    position: Position
    verdict: bool | None
    """Whether this is the target, or cannot lead to it. It is `None` if that is still open."""


class PositionFinder:
    def __init__(self, position: Position, starts: Starts) -> None:
        self.position = position
        self._coding = coding_of(position)
        self._key, self._identity = self._coding.index_key(position), self._coding.identity(position)
        self._family = position.rules.family
        self._starts = starts
        self._target: Array | None = None
        self._roots: dict[tuple[int, int], _Node] = {}
        self._remembered = 0

    def find(self, arrays: Arrays, allowed: Callable[[], Array | None] = lambda: None) -> tuple[Array, Array]:
        """Returns the rows that reach the position, and for each the next move's code or `ENDS_HERE`.

        `allowed` says which rows may be taken. It is asked only if the index has any.
        """
        rows = candidates(arrays, self._key)
        if len(rows) and (is_allowed := allowed()) is not None:
            rows = rows[is_allowed[rows]]
        if not len(rows):
            return rows, rows
        if self._family == "chess" and (kernels := loader.kernels(len(rows) // _GAMES_LIKE_ONE_INDEXED)):
            if self._target is None:
                self._target = kernels.target(self.position)
            is_usual = is_usual_chess(arrays, rows)
            codes = np.empty(len(rows), np.int64)
            codes[is_usual] = kernels.find_position(moves_of(arrays, rows), rows[is_usual], self._target)
            if not is_usual.all():
                codes[~is_usual] = self._walk(arrays, rows[~is_usual])
        else:
            codes = np.array(self._walk(arrays, rows))
        is_reached = codes != NOT_REACHED
        return rows[is_reached], codes[is_reached]

    def _node(self, position: Position) -> _Node:
        node = _Node()
        node.position, node.verdict = position, None
        if position.rules.family != self._family or not self._coding.may_reach(position, self.position):
            node.verdict = False
        elif position.side is self.position.side and self._coding.identity(position) == self._identity:
            node.verdict = True
        self._remembered += 1
        return node

    def _walk(self, arrays: Arrays, rows: Array) -> list[int]:
        """Games that begin alike share the work on those moves."""
        found = []
        for row, *start in zip(
            *(one.tolist() for one in (rows, arrays["game"][rows], arrays["start"][rows])), strict=True
        ):
            interruption.check()
            if self._remembered > _MOST_REMEMBERED:
                self._roots, self._remembered = {}, 0
            if (node := self._roots.get((start[0], start[1]))) is None:
                node = self._roots[start[0], start[1]] = self._node(self._starts.position(*start))
            for code in (*line_of(arrays, row).tolist(), ENDS_HERE):
                if node.verdict is not None or code == ENDS_HERE:
                    found.append(code if node.verdict else NOT_REACHED)
                    break
                if code not in node:
                    node[code] = self._node(self._coding.after(node.position, code))
                node = node[code]
        return found


class MaterialFinder:
    """Either side may have either army."""

    def __init__(self, text: str, starts: Starts) -> None:
        one, other = read_material(text)
        self._wanted = [*self._mask_and_value(one + other), *self._mask_and_value(other + one)]
        self._most_pieces = 2 + sum(10 if count is None else count for count in one + other)
        self._starts = starts

    @staticmethod
    def _mask_and_value(counts: Sequence[int | None]) -> tuple[int, int]:
        given = [(4 * place, count) for place, count in enumerate(counts) if count is not None]
        return sum(15 << shift for shift, _ in given), sum(count << shift for shift, count in given)

    def find(self, arrays: Arrays, rows: Array) -> Array:
        is_chess = is_of_family(arrays["game"][rows], "chess") & (arrays["flags"][rows] & UNREAD == 0)
        rows = rows[is_chess & (arrays["fewest_pieces"][rows] <= self._most_pieces)]
        found, is_left = np.zeros(len(rows), bool), np.ones(len(rows), bool)
        if kernels := loader.kernels(len(rows)):
            is_left = ~is_usual_chess(arrays, rows)
            found[~is_left] = kernels.find_material(arrays, rows[~is_left], self._wanted)
        found[is_left] = [self._has_it(arrays, row) for row in rows[is_left].tolist()]
        kept: Array = rows[found]
        return kept

    def _has_it(self, arrays: Arrays, row: int) -> bool:
        interruption.check()
        start, wanted = self._starts.position(arrays["game"][row], arrays["start"][row]), self._wanted
        counts = (material(board_of(one)) for one in positions(start, line_of(arrays, row).tolist()))
        return any(count & wanted[0] == wanted[1] or count & wanted[2] == wanted[3] for count in counts)
