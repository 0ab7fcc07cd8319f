"""Finds what measurably differs between the line that was played and the best one, and lasts."""

from collections.abc import Iterator

from frontend.coach.features import FEATURES, Feature, Measure
from frontend.coach.plies import Ply, settled_levels
from frontend.coach.reasons import Reason, Start
from frontend.game.outcome import Side
from frontend.game.rules import Position

# The lines are compared at each settled ply from the first of these to the last.
_FIRST_PLY, _LAST_PLY = 3, 8
SHORTEST_LINE = _FIRST_PLY + 2


def _checkpoints(plies: list[Ply]) -> list[int]:
    return [index for index in settled_levels(plies) if _FIRST_PLY <= index <= _LAST_PLY]


def _difference(feature: Feature, side: Side, worse: list[Ply], better: list[Ply]) -> tuple[int, Measure] | None:
    """Returns the ply from which `side` stands worse in one line than in the other, and than at the start."""
    points = _checkpoints(worse)
    bad = [feature.measure(worse[index].after, side) for index in points]
    good = [feature.measure(better[index].after, side) for index in _checkpoints(better)]
    start = feature.measure(worse[0].before, side)
    if not (bad and good and start and all(bad) and all(good)):
        return None
    bar = max(start.fault + 1, *(one.fault + feature.least for one in good if one))
    if any(one.fault < bar or not one.squares for one in bad if one):
        return None
    # The line is shown only as far as the move that brings the difference about.
    found = None
    for index in reversed([index for index in settled_levels(worse) if index <= points[0]]):
        measure = feature.measure(worse[index].after, side)
        if measure is None or measure.fault < bar or not measure.squares:
            break
        new = tuple(at for at in measure.squares if at not in start.squares)
        found = index, measure._replace(squares=new or measure.squares) if feature.counts_pieces else measure
    return found


def lasting_differences(tried: Position, played: list[Ply], best: list[Ply], drop: float) -> Iterator[Reason]:
    """Both lines begin in the position before the move, which has lost `drop` centipawns."""
    mover = tried.side.other
    for feature in (one for one in FEATURES if drop <= one.most_centipawns):
        if found := _difference(feature, mover, played, best):
            (end, measure), line = found, [ply.position for ply in played[1 : _LAST_PLY + 1]]
            yield Reason(feature.motif, Start.AFTER, tried, line, end, measure.squares, measure.number)
        elif found := _difference(feature, mover.other, best, played):
            (end, measure), line = found, [ply.position for ply in best[: _LAST_PLY + 1]]
            yield Reason(feature.motif, Start.INSTEAD, tried, line, end + 1, measure.squares, measure.number)
