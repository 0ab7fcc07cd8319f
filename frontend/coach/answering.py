"""Answers "Why?" and "Why not this?" about any move."""

from typing import NamedTuple

from frontend.coach.explaining import explain
from frontend.coach.praise import merits
from frontend.coach.reasons import Reason
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.judging import JudgedMove, judge_move
from frontend.evaluation.steps import Steps
from frontend.game.rules import NULL_MOVE, Position, Tablebase
from frontend.protocols.messages import Limit


class Answer(NamedTuple):
    judged: JudgedMove
    judgement: Judgement | None
    best: str | None
    reasons: list[Reason]
    """With a judgement they say why the move is bad, and without one what it achieves."""


def answer(tried: Position, limit: Limit, tablebase: Tablebase | None = None) -> Steps[Answer]:
    """Judges and explains the move that led to `tried`."""
    judged = yield from judge_move(tried, limit)
    judgement, best, reasons = yield from explain(judged, limit, tablebase)
    if judgement is None and judged.loss is not None and tried.move != NULL_MOVE:
        reasons = yield from merits(judged, limit)
    return Answer(judged, judgement, best, reasons)
