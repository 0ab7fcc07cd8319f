"""Replaying a game, a move each second."""

from PyQt6.QtCore import QObject, QTimer

from frontend.ui.tab_model import TabModel

_STEP_MS = 1000


class Replay(QObject):
    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)
        model.leaving.connect(self._timer.stop)
        model.driver_replaced.connect(self._timer.stop)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        if self.is_running:
            self._timer.stop()
            return
        if not self._model.cursor.children:
            self._model.document.go_to(self._model.game.root)
        self._timer.start(_STEP_MS)

    def _step(self) -> None:
        node = next(self._model.cursor.continuation(), self._model.cursor)
        if not node.children:
            self._timer.stop()
        self._model.document.go_to(node)
