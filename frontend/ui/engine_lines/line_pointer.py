"""Pointing at a move in an engine's line: a small board shows it, and a click chooses the line up to it."""

from collections.abc import Callable

from PyQt6.QtCore import QEvent, QObject, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QWidget

from frontend.game.rules import Position
from frontend.ui.engine_lines.preview import Preview
from frontend.ui.engine_lines.search_model import SearchModel
from frontend.ui.tab_model import TabModel


class LinePointer(QObject):
    chosen = pyqtSignal(list, object)
    """The positions along the line, and its score."""

    def __init__(
        self, view: QWidget, move_at: Callable[[QPoint], tuple[int, int] | None], search: SearchModel, model: TabModel
    ) -> None:
        super().__init__(view)
        self._view, self._move_at, self._search = view, move_at, search
        self._pointer: QPoint | None = None
        self.preview = Preview(model, view)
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
        line = self._line_at(self._pointer)[0]
        self._view.setCursor(Qt.CursorShape.PointingHandCursor if line else Qt.CursorShape.ArrowCursor)
        if line and self._pointer is not None:
            self.preview.show(line[-1], self._view, self._pointer.x())
        else:
            self.preview.hide()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        kind = event.type() if event else None
        if isinstance(event, QMouseEvent) and kind is QEvent.Type.MouseMove:
            self._pointer = event.position().toPoint()
            self._show()
        elif kind in (QEvent.Type.Leave, QEvent.Type.Hide) and self._pointer is not None:
            self._pointer = None
            self.preview.hide()
        elif isinstance(event, QMouseEvent) and kind is QEvent.Type.MouseButtonPress:
            line, row = self._line_at(event.position().toPoint())
            if line and event.button() is Qt.MouseButton.LeftButton:
                self.chosen.emit(line, self._search.score(row))
        return False
