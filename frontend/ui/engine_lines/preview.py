"""The small board that shows the move under the pointer."""

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import QWidget

from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.required import required
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.controls import card, column
from frontend.ui.tab_model import TabModel

_SIDE = 216
_GAP = 6


class Preview:
    def __init__(self, model: TabModel, owner: QWidget) -> None:
        self._model = model
        self.board = BoardCanvas(model.look)
        self.board.animates = False
        self._frame = card(column(self.board, margin=3))
        self._frame.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        owner.destroyed.connect(self._frame.deleteLater)

    def show(self, position: Position, view: QWidget, across: int) -> None:
        """Centres the board at `across` below the view, or above it where the window has more room there."""
        frame, window = self._frame, required(view.window())
        if frame.parent() is not window:
            frame.setParent(window)
        self.board.set_look(self._model.look)
        self.board.setFixedSize(round(_SIDE * self.board.aspect), _SIDE)
        self.board.set_flipped(self._model.flipped)
        self.board.set_scene(Scene.of(position))
        frame.adjustSize()
        seen = view.visibleRegion().boundingRect()
        corner = view.mapTo(window, QPoint(across, seen.top()))
        below, above = corner.y() + seen.height() + _GAP, corner.y() - _GAP - frame.height()
        top = below if window.height() - below - frame.height() >= min(0, above) else above
        left = max(0, min(corner.x() - frame.width() // 2, window.width() - frame.width()))
        frame.move(left, max(0, min(top, window.height() - frame.height())))
        frame.show()
        frame.raise_()

    def hide(self) -> None:
        self._frame.hide()
