"""The arrows and marked squares that show a reason on the board."""

from collections.abc import Sequence
from typing import NamedTuple

from frontend.coach.reasons import NAMED_MATES, POSITIONAL, Motif, Reason, Start
from frontend.coach.wording import told
from frontend.game.rules import Position, Square

_BAD, _GOOD, _POINT = "R", "G", "Y"


class Arrow(NamedTuple):
    """An arrow from a square to itself marks that square. The colours are those of PGN's `%cal`."""

    origin: Square
    target: Square
    colour: str


def _points(reason: Reason, landing: Square) -> list[tuple[Square, Square]]:
    """Returns the lines of attack or defence that make the point of a move which lands on this square."""
    squares = reason.squares
    match reason.motif:
        case Motif.FORK:
            return [(landing, at) for at in squares]
        case Motif.PIN:
            return [(squares[0], squares[2]), (squares[1], squares[1])]
        case Motif.SKEWER:
            return [(landing, squares[1]), (squares[0], squares[0])]
        case Motif.DOUBLE_CHECK:
            return [(landing, squares[1]), (squares[0], squares[1])]
        case Motif.DISCOVERED_ATTACK | Motif.CAPTURING_DEFENDER | Motif.DEFLECTION | Motif.INTERFERENCE:
            return [(squares[0], squares[1])]
        case Motif.MATE_THREAT:
            return [(squares[0], squares[1])]
        case Motif.THREAT | Motif.DEFENCE:
            return [(squares[1], squares[2])]
        case Motif.ATTRACTION:
            return [(squares[0], landing)]
        case Motif.TRAPPED_PIECE | Motif.INTERMEZZO | Motif.SACRIFICE:
            return [(squares[0], squares[0])]
    return []


def arrows_at(reasons: Sequence[Reason], position: Position) -> list[Arrow]:
    """Returns what to draw on a position that is the move's own, or lies on the line of a reason that is told.

    On the line, an arrow shows the next move, and the pattern is drawn just before and after the move that makes it.
    On the move's own position, a missed line shows only its first move.
    """
    arrows, key = list[Arrow](), position.key()
    for reason in told(reasons):
        keys, colour = (
            [one.key() for one in (reason.origin, *reason.line)],
            _BAD if reason.start is Start.AFTER else _GOOD,
        )
        place = keys.index(key) if key in keys else None
        ahead = reason.line[place or 0 :] if place is not None or key == reason.tried.key() else []
        if ahead and (span := ahead[0].last_span()):
            arrows.append(Arrow(*span, colour if not (place or 0) % 2 else _POINT))
        if reason.motif in (*POSITIONAL, *NAMED_MATES) and reason.motif is not Motif.ACTIVITY:
            arrows += [Arrow(at, at, _POINT) for at in reason.squares if place == reason.ply]
        elif place in (reason.ply, reason.ply + 1) and reason.squares:
            span = reason.line[reason.ply].last_span() if reason.ply < len(reason.line) else None
            arrows += [Arrow(*pair, _POINT) for pair in _points(reason, span[1] if span else reason.squares[0])]
    return list(dict.fromkeys(arrows))
