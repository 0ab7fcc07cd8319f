"""A review's verdict as it is drawn on a board: a badge on the move's square, and the coach's arrows."""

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


def badge_of(node: Node) -> Shape | None:
    verdict, span = judgement_of(node) or merit_of(node), node.position.last_span()
    if verdict is None or span is None:
        return None
    sign, colour = _BADGES[verdict]
    return Shape(span[1], span[1], colour, sign=sign)


def verdict_shapes(node: Node) -> list[Shape]:
    """Returns what is drawn on the position after a move. That is nothing for a move without a verdict."""
    badge = badge_of(node)
    return [*(Shape(*arrow) for arrow in verdict_arrows(node)), *([badge] if badge else [])]
