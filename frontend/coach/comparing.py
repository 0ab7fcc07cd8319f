"""Finds what measurably differs between the line that was played and the best one, and lasts."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_high

from frontend.coach.features import FEATURES, Feature, Measure
from frontend.coach.plies import PIECE, Ply, settled_levels
from frontend.coach.reasons import Motif, Reason, Start
from frontend.coach.tactics import kept_material
from frontend.game.outcome import Side
from frontend.game.rules import Position

# The lines are compared at each settled ply from the first of these to the last.
_FIRST_PLY, _LAST_PLY = 3, 8
# A strong attack may take its time and be worth material. Anything else that comes late is a matter of choice.
_ATTACKS = Motif.KING_SHELTER, Motif.KING_ATTACK, Motif.CASTLING, Motif.PASSED_PAWN
_LATEST_CHANGE, _LEAST_FOR_AN_ATTACK = 4, 150
SHORTEST_LINE = _FIRST_PLY + 2


def _checkpoints(plies: list[Ply]) -> list[int]:
    return [index for index in settled_levels(plies) if _FIRST_PLY <= index <= _LAST_PLY]


def _is_chosen(feature: Feature, side: Side, plies: list[Ply]) -> bool:
    """Whether the side brings its fault about by a later move that nothing forces, which is the engine's taste."""
    free = [ply for earlier, ply in pairwise(plies) if ply.piece.side is side and not (ply.victim or earlier.is_check)]
    if feature.motif is Motif.WEAK_PAWN:
        return bool(free)
    return any(feature.measure(ply.before, side) != feature.measure(ply.after, side) for ply in free)


def _difference(feature: Feature, side: Side, worse: list[Ply], better: list[Ply]) -> tuple[int, Measure] | None:
    """Returns the ply from which `side` stands worse in one line than in the other, and than at the start."""
    points = _checkpoints(worse)
    bad = [feature.measure(worse[index].after, side) for index in points]
    good = [feature.measure(better[index].after, side) for index in _checkpoints(better)]
    start = feature.measure(worse[0].before, side)
    if not (bad and good and start and all(bad) and all(good)):
        return None
    bar = max(start.fault + feature.least_change, median_high(one.fault for one in good if one) + feature.least)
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
    if found is None or (feature.motif is not Motif.ACTIVITY and _is_chosen(feature, side, worse[: found[0] + 1])):
        return None
    return found


def _chase(plies: list[Ply]) -> int | None:
    """Returns the place of the second early ply with which a piece has to step away from a threat or a check."""
    flights = [
        index
        for index in range(1, min(len(plies), _LAST_PLY - 1), 2)
        if (piece := plies[index].before.pieces.get(plies[index].origin)) and not (piece.is_pawn or plies[index].victim)
        if piece in plies[index].before.targets(plies[index - 1].piece)
        if piece.is_king or plies[index].before.winnings(piece)
    ]
    return flights[1] if flights[1:] else None


def lost_time(tried: Position, answer: list[Ply], best: list[Ply]) -> list[Reason]:
    """Finds the threats that chase pieces about after one of the two moves, and not after the other."""
    for start, plies, other in ((Start.AFTER, answer, best[1:]), (Start.INSTEAD, best, [])):
        if (end := _chase(plies)) and not _chase(other):
            line = [ply.position for ply in plies[: end + 1]]
            return [Reason(Motif.TEMPO, start, tried, line, len(line), (plies[end].target,))]
    return []


def lasting_differences(tried: Position, played: list[Ply], best: list[Ply], drop: float) -> Iterator[Reason]:
    """Both lines begin in the position before the move, which has lost `drop` centipawns."""
    mover, is_level = tried.side.other, abs(kept_material(played) - kept_material(best)) < PIECE
    for feature in (one for one in FEATURES if drop <= one.most_centipawns):
        latest = _LAST_PLY if feature.motif in _ATTACKS and drop >= _LEAST_FOR_AN_ATTACK else _LATEST_CHANGE
        if not is_level and feature.motif not in _ATTACKS:
            continue
        if (found := _difference(feature, mover, played, best)) and found[0] <= latest:
            (end, measure), line = found, [ply.position for ply in played[1 : _LAST_PLY + 1]]
            yield Reason(feature.motif, Start.AFTER, tried, line, end, measure.squares, measure.number)
        elif (found := _difference(feature, mover.other, best, played)) and found[0] <= latest - 2:
            (end, measure), line = found, [ply.position for ply in best[: _LAST_PLY + 1]]
            yield Reason(feature.motif, Start.INSTEAD, tried, line, end + 1, measure.squares, measure.number)
