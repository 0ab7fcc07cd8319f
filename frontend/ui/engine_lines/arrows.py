"""The arrows that show an engine's lines on the board."""

from collections.abc import Sequence

from frontend.drawing.scene import Shape
from frontend.evaluation.accuracy import winning_percent
from frontend.evaluation.evaluation import Line
from frontend.game.rules import Position
from frontend.text.numbers import score_text

# A line that is this much worse than the best, in winning percentage, gets the thinnest arrow.
_THINNEST_AT = 15
_MOST_LABELS = 5


def line_arrows(position: Position, lines: Sequence[Line], colour: str, with_scores: bool) -> list[Shape]:
    """Returns an arrow for each line's first move, the best first."""
    arrows: dict[object, Shape] = {}
    percents = [winning_percent(line.score, position.rules) for line in lines]
    for rank, (line, percent) in enumerate(zip(lines, percents, strict=True)):
        move = position.legal_move(line.moves[0]) if line.moves else None
        if move and (span := position.span(move)):
            weight = max(0.15, 0.5 - 0.35 * (max(percents) - percent) / _THINNEST_AT) if rank else 1
            score = score_text(line.score.seen_by(position.side), position).lstrip("≤≥")
            label = score if with_scores and rank < _MOST_LABELS else ""
            arrows.setdefault(span, Shape(*span, colour, round(weight, 1), label=label))
    return list(arrows.values())
