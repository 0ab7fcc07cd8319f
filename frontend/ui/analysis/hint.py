"""A hint: the analysis engine's move as an arrow. Its engine runs only for that second."""

from PyQt6.QtCore import QObject

from frontend.drawing.scene import Shape
from frontend.engines.engine import Engine
from frontend.engines.failure import Failure
from frontend.engines.search import Search
from frontend.message import Message, mark
from frontend.protocols.messages import Limit, Request
from frontend.ui.notices import ABOUT_THE_POSITION
from frontend.ui.tab_model import TabModel

_LIMIT = Limit(seconds=0.7)


class Hint(QObject):
    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self._engine: Engine | None = None
        model.leaving.connect(self._stop)

    def ask(self) -> None:
        position = self._model.cursor.position
        if position.outcome():
            return
        self._stop()
        self._engine = self._model.context.engine_service.lend(mark("Hint"), position.rules, self._stop)
        self._engine.finished.connect(self._show)
        self._engine.failed.connect(self._on_failure)
        self._engine.search(Search(Request(position, _LIMIT, lines=1)))

    def _stop(self) -> None:
        if engine := self._engine:
            self._engine = None
            self._model.context.engine_service.give_back(engine)

    def _show(self, search: Search) -> None:
        self._stop()
        model, position = self._model, search.request.position
        if search.move and position is model.cursor.position and (span := position.span(search.move)):
            model.advise("hint", position, [Shape(*span, "B")])
            move = model.context.notation.move(position.after(search.move))
            model.notices.inform(Message("Hint: {move}", move=move), ABOUT_THE_POSITION)

    def _on_failure(self, failure: Failure) -> None:
        self._stop()
        self._model.notices.problem(failure.message)
