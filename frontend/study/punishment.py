"""What the coach may say about a bad move while the better one is still for the user to find."""

from collections.abc import Sequence
from typing import NamedTuple

from frontend.coach.answering import Answer
from frontend.coach.arrows import Arrow, arrows_at
from frontend.coach.reasons import Motif, Reason, Start, main_reason
from frontend.coach.tactics import sees_mate
from frontend.coach.wording import reasons_text
from frontend.config.i18n import tr
from frontend.game.rules import Position
from frontend.text.notation import Notation


class Punishment(NamedTuple):
    tried: Position
    """The position after the bad move."""
    line: Sequence[Position] = ()
    """The opponent's answer, and the moves that prove its point."""
    reasons: Sequence[Reason] = ()
    """None of them names the better move."""
    thrown_away: Motif | None = None
    """The won or the drawn ending, if the tablebases show that the move gives it up."""

    @staticmethod
    def of(answer: Answer) -> "Punishment":
        judged, motifs = answer.judged, [one.motif for one in answer.reasons]
        reasons = [one for one in answer.reasons if one.start is Start.AFTER] if answer.judgement else []
        ending = next((one for one in motifs if one in (Motif.WON_ENDING, Motif.DRAWN_ENDING)), None)
        if reason := main_reason(reasons):
            return Punishment(judged.tried, reason.line, reasons, ending)
        # A line in which the mover mates is no answer to the move.
        is_mating = sees_mate(judged.reply, judged.best.position.side)
        return Punishment(judged.tried, [] if is_mating else judged.refutation, (), ending)

    def text(self, notation: Notation) -> str:
        ending = ""
        if self.thrown_away is Motif.WON_ENDING:
            ending = tr("The tablebases show that this gives up the win.")
        elif self.thrown_away:
            ending = tr("The tablebases show that this loses a drawn ending.")
        if self.reasons or not self.line:
            return f"{ending} {reasons_text(self.reasons, notation)}".strip()
        return f"{ending} {tr('The engine answers {moves}.', moves=' '.join(notation.line(list(self.line))))}".strip()

    def arrows(self, position: Position) -> list[Arrow]:
        """Returns what to draw on the position after the move, or on one of the line."""
        if self.reasons:
            return arrows_at(self.reasons, position)
        span = self.line[0].last_span() if self.line and position.key() == self.tried.key() else None
        return [Arrow(*span, "R")] if span else []
