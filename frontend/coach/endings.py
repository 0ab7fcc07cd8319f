"""A won or drawn ending that a move throws away, as the tablebases know it."""

from typing import NamedTuple

from frontend.coach.reasons import Motif, Reason, Start
from frontend.game.rules import Position, Tablebase
from frontend.message import PotezaError
from frontend.required import required

_WIN, _MOST_PIECES, _LINE_PLIES = 2, 7, 5


class Exact(NamedTuple):
    """The results before and after a move, for the mover: 1 is a win, 0 a draw and -1 a loss."""

    before: int
    after: int
    best: str | None
    reason: Reason | None


def _results(tablebase: Tablebase, position: Position) -> dict[str, int]:
    """Returns each move's result, the best first, or nothing if any is unknown. The fifty-move rule counts."""
    try:
        verdicts, _ = tablebase.verdicts(position)
    except PotezaError:  # The tablebase panel names a damaged table, and a review goes on with the engine's word.
        return {}
    results = {one.move: int(one.result / _WIN) for one in verdicts if one.result is not None}
    return results if len(results) == len(verdicts) else {}


def _result(tablebase: Tablebase, position: Position) -> int | None:
    if outcome := position.outcome():
        return -int(outcome.winner is not None)
    try:
        result = tablebase.result(position)
    except PotezaError:
        return None
    return None if result is None else int(result / _WIN)


def exact_verdict(tried: Position, tablebase: Tablebase | None) -> Exact | None:
    position = required(tried.parent)
    if tablebase is None or len(position.pieces()) > _MOST_PIECES:
        return None
    before, reply = _result(tablebase, position), _result(tablebase, tried)
    if before is None or reply is None:
        return None
    if (after := -reply) >= before:
        return Exact(before, after, None, None)
    results = _results(tablebase, position)
    best = next((move for move, result in results.items() if result == before and move != tried.move), None)
    if best is None or _result(tablebase, position.after(best)) != -before:
        return None
    line = [position.after(best)]
    while len(line) < _LINE_PLIES and not line[-1].outcome() and (later := _results(tablebase, line[-1])):
        line.append(line[-1].after(next(iter(later))))
    motif = Motif.WON_ENDING if before > 0 else Motif.DRAWN_ENDING
    return Exact(before, after, best, Reason(motif, Start.INSTEAD, tried, line, number=before - after))
