"""Iterative deepening over any `Searcher`: several lines, the time to stop, and the level's choice of move."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from frontend.pogon.go import Go
from frontend.pogon.levels import Level
from frontend.pogon.options import Options
from frontend.pogon.scores import MATE_BOUND, moves_to_mate
from frontend.pogon.timing import SearchControl

MAX_DEPTH = 100
# The time for a move is multiplied by one of these, by the number of iterations for which the best move has not
# changed.
_STABILITY_FACTORS = (1.8, 1.4, 1.15, 1.0, 0.9, 0.8)
_FALLING_EVAL_MARGIN = 25
_FALLING_EVAL_FACTOR = 1.35
_LEVEL_OVERRUN, _LEVEL_RESERVE = 8, 10_000
_WINNING = 300


@dataclass(frozen=True, slots=True)
class Line:
    score: int
    moves: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Report:
    depth: int
    seldepth: int
    multipv: int
    line: Line
    nodes: int
    hashfull: int
    seconds: float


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


class Policy(Protocol):
    """A game, which knows how to play at a rating and how natural each move of its position looks."""

    def level(self, rating: int, mopping_up: bool) -> Level: ...

    def move_logits(self, ratings: Sequence[int]) -> list[dict[str, float]]: ...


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


class _ShortMates:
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


def think(
    searcher: Searcher,
    go: Go,
    control: SearchControl,
    options: Options,
    on_report: Callable[[Report], None],
    game: Policy | None = None,
) -> Line | None:
    """Searches ever deeper and returns the line to play, or `None` if there is no legal move.

    Without `game`, it plays at full strength.
    """
    moves = searcher.root_moves()
    moves = [move for move in moves if move in go.searchmoves] or moves
    if not moves:
        return None
    rating = None if go.mate else options.rating
    level = game.level(rating, searcher.is_mopping_up()) if rating and game else None
    wanted = min(len(moves), options.number("MultiPV"))
    last_depth = MAX_DEPTH if go.depth is None else min(max(go.depth, 1), MAX_DEPTH)
    settings = SearchSettings(control, go.nodes, bool(go.mate), level)

    lines: list[Line] = []
    stability, depth = 0, 0
    short_mates = None if level or go.mate else _ShortMates(searcher, moves, go.nodes)

    def report(multipv: int, line: Line) -> None:
        on_report(Report(depth, searcher.seldepth, multipv, line, searcher.nodes, searcher.hashfull(), control.elapsed))

    with searcher.running(settings):
        while depth < last_depth:
            depth += 1
            before = lines[0] if lines else None
            found = _iterate(searcher, depth, moves, lines, wanted)
            if len(found) == wanted or not lines:
                lines = found
            else:
                depth -= 1
            if lines and short_mates:
                lines = short_mates.added_to(lines)
            for multipv, line in enumerate(lines, 1):
                report(multipv, line)
            if searcher.aborted or _has_mate(lines[0], go, depth, control) or (level and searcher.nodes >= level.nodes):
                break
            stability = stability + 1 if before and before.moves[0] == lines[0].moves[0] else 0
            falling_eval = (
                _FALLING_EVAL_FACTOR if before and lines[0].score < before.score - _FALLING_EVAL_MARGIN else 1
            )
            if not control.may_deepen(_STABILITY_FACTORS[min(stability, len(_STABILITY_FACTORS) - 1)] * falling_eval):
                break
            if len(moves) == 1 and control.uses_clock:
                break
        if not lines:
            return Line(0, (moves[0],))
        chosen = lines[0]
        if rating and level and game and level.largest_loss and chosen.score < MATE_BOUND:
            logits = game.move_logits([rating])[0]
            chosen = _choose(searcher, depth, chosen, level, {move: logits.get(move, 0) for move in moves})
    if chosen is not lines[0]:
        report(1, chosen)
    return chosen


def _choose(searcher: Searcher, depth: int, best: Line, level: Level, logits: dict[str, float]) -> Line:
    """Returns the move whose appeal is highest once its loss is counted against it."""
    chosen, its_margin = best, 0.0
    for move, margin in level.alternatives(logits, best.moves[0]):
        if searcher.aborted or margin <= its_margin:
            break
        if line := searcher.search_above(depth, move, best.score - level.affordable_loss(margin - its_margin)):
            chosen, its_margin = line, margin - level.cost(best.score - line.score)
    return chosen


def _iterate(searcher: Searcher, depth: int, moves: list[str], earlier: list[Line], wanted: int) -> list[Line]:
    first = [line.moves[0] for line in earlier]
    left = first + [move for move in moves if move not in first]
    lines: list[Line] = []
    while len(lines) < wanted and not searcher.aborted:
        line = searcher.search(depth, left, earlier[len(lines)].score if len(lines) < len(earlier) else None)
        if line and (not searcher.aborted or wanted == 1 or not (earlier or lines)):
            lines.append(line)
            left.remove(line.moves[0])
    return sorted(lines, key=lambda line: -line.score)


def _has_mate(best: Line, go: Go, depth: int, control: SearchControl) -> bool:
    """Whether a mate has been found that a deeper search would not improve on."""
    mate = moves_to_mate(best.score)
    if go.mate:
        return (mate is not None and 0 < mate <= go.mate) or depth >= 2 * go.mate - 1
    return mate is not None and not control.is_endless and go.depth is None and depth >= 4 * abs(mate)
