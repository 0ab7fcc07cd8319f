"""The checks for a mate in two or three, which run beside the usual search."""

from typing import NamedTuple

from frontend.pogon.scores import MATE_BOUND, moves_to_mate
from frontend.pogon.searcher import Line, Searcher

_WINNING = 300


class _MateCheck(NamedTuple):
    """A search for a mate in `length` moves. It begins once the usual search has used some nodes, by its score."""

    length: int
    most_nodes: int
    start_if_mating: int
    start_if_winning: int
    start_otherwise: int

    def start(self, score: int) -> int:
        if score >= MATE_BOUND:
            return self.start_if_mating
        return self.start_if_winning if score >= _WINNING else self.start_otherwise


_MATE_CHECKS = _MateCheck(2, 20_000, 0, 10_000, 400_000), _MateCheck(3, 400_000, 8_000, 400_000, 8_000_000)


class ShortMates:
    """Pruning can hide a short mate for long, above all one by zugzwang. So it is looked for once without pruning."""

    def __init__(self, searcher: Searcher, moves: list[str], node_limit: int | None) -> None:
        self._searcher, self._moves, self._node_limit = searcher, moves, node_limit
        self._checks = list(_MATE_CHECKS)
        self._mate: Line | None = None

    def added_to(self, lines: list[Line]) -> list[Line]:
        """Makes a check if one is due. Its mate stays first for as long as the usual search has nothing as good."""
        if self._checks and not (self._mate or self._searcher.aborted):
            self._check(lines[0].score)
        if (mate := self._mate) is None or mate.score <= lines[0].score:
            return lines
        return [mate, *(line for line in lines if line.moves[0] != mate.moves[0])][: len(lines)]

    def _check(self, score: int) -> None:
        if (used := self._searcher.nodes) < self._checks[0].start(score):
            return
        length, nodes, *_ = self._checks.pop(0)
        nodes = nodes if self._node_limit is None else min(nodes, self._node_limit - used)
        if nodes > 0 and not 0 < (moves_to_mate(score) or 0) <= length:
            self._mate = self._searcher.search_mate(2 * length - 1, self._moves, nodes)
