"""A review's verdict as it is drawn on a board: a badge on the move's square, and the coach's arrows."""

from collections.abc import Sequence

from frontend.coach.reasons import Merit
from frontend.drawing.scene import Shape
from frontend.evaluation.accuracy import Judgement, judgement_of
from frontend.game.tree import Node
from frontend.study.verdict import merit_of, verdict_arrows

_BADGES: dict[Judgement | Merit, tuple[str, str]] = {
    **dict.fromkeys(Merit, ("!", "G")),
    Merit.SACRIFICE: ("!!", "G"),
    Judgement.INACCURACY: ("?!", "B"),
    Judgement.MISTAKE: ("?", "Y"),
    Judgement.BLUNDER: ("??", "R"),
}


def badge_of(node: Node, arrows: Sequence[Shape] = ()) -> Shape | None:
    """The badge keeps off the head of an arrow that comes to its square along the rising diagonal."""
    verdict, span = judgement_of(node) or merit_of(node), node.position.last_span()
    if verdict is None or span is None:
        return None
    sign, colour = _BADGES[verdict]
    column, row = square = span[1]
    origins = (one.origin for one in arrows if one.target == square)
    return Shape(next((at for at in origins if at[0] - column == at[1] - row), square), square, colour, sign=sign)


def verdict_shapes(node: Node) -> list[Shape]:
    """Returns what is drawn on the position after a move. That is nothing for a move without a verdict."""
    arrows = [Shape(*arrow) for arrow in verdict_arrows(node)]
    return [*arrows, badge] if (badge := badge_of(node, arrows)) else arrows
