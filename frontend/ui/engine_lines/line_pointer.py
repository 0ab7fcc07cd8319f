"""Pointing at a move in an engine's line: a small board shows it, and a click chooses the line up to it."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QObject, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QWidget

from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.required import required
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.controls import card, column
from frontend.ui.engine_lines.search_model import SearchModel
from frontend.ui.tab_model import TabModel

_PREVIEW_SIDE = 216


class LinePointer(QObject):
    chosen = pyqtSignal(list, object)
    """The positions along the line, and its score."""

    def __init__(
        self, view: QWidget, move_at: Callable[[QPoint], tuple[int, int] | None], search: SearchModel, model: TabModel
    ) -> None:
        super().__init__(view)
        self._view, self._move_at, self._search, self._model = view, move_at, search, model
        self._pointer: QPoint | None = None
        self.preview = BoardCanvas(model.look)
        self.preview.animates = False
        self._frame = card(column(self.preview, margin=3))
        self._frame.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        view.destroyed.connect(self._frame.deleteLater)
        view.setMouseTracking(True)
        view.installEventFilter(self)
        search.refreshed.connect(self._show)

    def _line_at(self, point: QPoint | None) -> tuple[list[Position], int]:
        """The line up to the move under the point, and its row."""
        if point is None or (place := self._move_at(point)) is None:
            return [], 0
        (row, across), metrics = place, self._view.fontMetrics()
        line = self._search.line(row)
        words = self._search.notation.line(line)
        ends = (metrics.horizontalAdvance(" ".join(words[:count])) for count in range(1, len(words) + 1))
        return next((line[:count] for count, end in enumerate(ends, 1) if across <= end + 2), []), row

    def _show(self) -> None:
        line, view, frame = self._line_at(self._pointer)[0], self._view, self._frame
        view.setCursor(Qt.CursorShape.PointingHandCursor if line else Qt.CursorShape.ArrowCursor)
        if not line or self._pointer is None:
            frame.hide()
            return
        window = required(view.window())
        if frame.parent() is not window:
            frame.setParent(window)
        self.preview.set_look(self._model.look)
        self.preview.setFixedSize(round(_PREVIEW_SIDE * self.preview.aspect), _PREVIEW_SIDE)
        self.preview.set_flipped(self._model.flipped)
        self.preview.set_scene(Scene.of(line[-1]))
        frame.adjustSize()
        below = view.mapTo(window, QPoint(self._pointer.x(), view.height() + 6))
        left = max(0, min(below.x() - frame.width() // 2, window.width() - frame.width()))
        frame.move(left, min(below.y(), window.height() - frame.height()))
        frame.show()
        frame.raise_()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        kind = event.type() if event else None
        if isinstance(event, QMouseEvent) and kind is QEvent.Type.MouseMove:
            self._pointer = event.position().toPoint()
            self._show()
        elif kind in (QEvent.Type.Leave, QEvent.Type.Hide) and self._pointer is not None:
            self._pointer = None
            self._frame.hide()
        elif isinstance(event, QMouseEvent) and kind is QEvent.Type.MouseButtonPress:
            line, row = self._line_at(event.position().toPoint())
            if line and event.button() is Qt.MouseButton.LeftButton:
                self.chosen.emit(line, self._search.score(row))
        return False
