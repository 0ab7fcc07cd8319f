"""The lines that prove a review's verdict on a move: the punishment, the better move, or the idea of a good one."""

from typing import NamedTuple

from frontend.coach.reasons import Reason, Start, main_reason
from frontend.coach.wording import told
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.required import required
from frontend.study.verdict import best_move, reasons_of

_LONGEST_PLAIN_LINE = 8


class Proof(NamedTuple):
    start: Start
    line: list[Position]
    """The position after each of its moves."""
    reasons: list[Reason]
    """What the line shows. There is nothing for a line that is merely the engine's best."""
    is_told: bool = True
    """Whether the verdict's own text covers these reasons."""


def _better_line(node: Node) -> list[Position]:
    """Returns the variation that the review added for its best move, or else that move alone."""
    if (best := best_move(node)) is None:
        return []
    before = required(node.parent)
    if (first := before.child(best)) is None or not first.notes.command("review"):
        return [before.position.after(best)]
    return [one.position for one in (first, *first.continuation())][:_LONGEST_PLAIN_LINE]


def proofs_of(node: Node) -> list[Proof]:
    """Returns at most one proof of each kind. The one that the verdict tells of comes first."""
    reasons, proofs = reasons_of(node), []
    shown = told(reasons)
    for start in dict.fromkeys(one.start for one in reasons):
        own = [one for one in reasons if one.start is start]
        if line := max((one.line for one in (required(main_reason(own)), *told(own))), key=len):
            proofs.append(Proof(start, line, own, any(one.start is start for one in shown)))
    if all(one.start is not Start.INSTEAD for one in proofs) and (line := _better_line(node)):
        proofs.append(Proof(Start.INSTEAD, line, []))
    return proofs
