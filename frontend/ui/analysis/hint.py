"""A hint: the analysis engine's move as an arrow."""

from frontend.drawing.scene import Shape
from frontend.evaluation.evaluation import Evaluation
from frontend.message import Message, mark
from frontend.protocols.messages import Limit, Request
from frontend.ui.analysis.asking import Asker
from frontend.ui.notices import ABOUT_THE_POSITION

_LIMIT = Limit(seconds=0.7)


class Hint(Asker):
    def ask(self) -> None:
        position = self._model.cursor.position
        if position.gestures():
            self._ask(Request(position, _LIMIT, lines=1), mark("Hint"))

    def _show(self, evaluation: Evaluation) -> None:
        model, position = self._model, evaluation.position
        if evaluation.move and position is model.cursor.position and (span := position.span(evaluation.move)):
            model.advise("hint", position, [Shape(*span, "B")])
            move = model.context.notation.move(position.after(evaluation.move))
            model.notices.inform(Message("Hint: {move}", move=move), ABOUT_THE_POSITION)
