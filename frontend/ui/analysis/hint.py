"""Hints from the analysis engine: first the idea of its move, then the piece, and at last the move."""

from frontend.coach.hints import idea_of
from frontend.drawing.scene import Shape
from frontend.evaluation.evaluation import Evaluation
from frontend.message import Message, mark
from frontend.protocols.messages import Limit, Request
from frontend.required import required
from frontend.study.hints import HintStep, piece_hint
from frontend.ui.analysis.asking import Asker
from frontend.ui.notices import ABOUT_THE_POSITION, Offer

_LIMIT = Limit(seconds=0.7)


class Hint(Asker):
    _found: Evaluation | None = None
    """The search that all three steps are about, so that they cannot disagree."""
    _step = HintStep.NONE

    def ask(self) -> None:
        position = self._model.cursor.position
        if not (position.gestures() and self._model.may_help):
            return
        if self._found and self._found.position is position:
            self._step = self._step.next
            self._tell(self._found)
        else:
            self._ask(Request(position, _LIMIT, lines=1), mark("Hint"))

    def _show(self, evaluation: Evaluation) -> None:
        position = evaluation.position
        if evaluation.move and position is self._model.cursor.position and position.span(evaluation.move):
            self._found, self._step = evaluation, HintStep.IDEA
            self._tell(evaluation)

    def _tell(self, found: Evaluation) -> None:
        model, line = self._model, found.best_line() or [found.position.after(required(found.move))]
        shapes, offers = list[Shape](), list[Offer]()
        if self._step is HintStep.IDEA:
            text, offers = idea_of(line), [(mark("Show the piece"), self.ask)]
        elif self._step is HintStep.PIECE:
            text, square = piece_hint(line[0])
            shapes, offers = [Shape(square, square, "B")], [(mark("Show the move"), self.ask)]
        else:
            text = Message("Hint: {move}", move=model.context.notation.move(line[0]))
            shapes = [Shape(*required(line[0].last_span()), "B")]
        model.hinted.emit()
        model.advise("hint", found.position, shapes)
        model.notices.inform(text, ABOUT_THE_POSITION, offers)
