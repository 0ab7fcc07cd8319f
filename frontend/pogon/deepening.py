"""Iterative deepening over any `Searcher`: several lines, the time to stop, and the level's choice of move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from frontend.pogon.go import Go
from frontend.pogon.levels import Level
from frontend.pogon.options import Options
from frontend.pogon.scores import MATE_BOUND, moves_to_mate
from frontend.pogon.searcher import MAX_DEPTH, Line, Searcher, SearchSettings
from frontend.pogon.short_mates import ShortMates
from frontend.pogon.timing import SearchControl

# The time for a move is multiplied by one of these, by the number of iterations for which the best move has not
# changed.
_STABILITY_FACTORS = (1.8, 1.4, 1.15, 1.0, 0.9, 0.8)
_FALLING_EVAL_MARGIN = 25
_FALLING_EVAL_FACTOR = 1.35


@dataclass(frozen=True, slots=True)
class Report:
    depth: int
    seldepth: int
    multipv: int
    line: Line
    nodes: int
    hashfull: int
    seconds: float


class Policy(Protocol):
    """A game, which knows how to play at a rating and how natural each move of its position looks."""

    def level(self, rating: int, mopping_up: bool) -> Level: ...

    def move_logits(self, ratings: Sequence[int]) -> list[dict[str, float]]: ...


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
    short_mates = None if level or go.mate else ShortMates(searcher, moves, go.nodes)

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
