"""Pointing at a move in an engine's line: a small board shows it, and a click chooses the line up to it."""

from PyQt6.QtCore import QEvent, QObject, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QFrame

from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.controls import column
from frontend.ui.panels.search_model import LINE
from frontend.ui.panels.search_table import PADDING, SearchTable

_PREVIEW_SIDE = 216


class LinePointer(QObject):
    chosen = pyqtSignal(list)

    def __init__(self, table: SearchTable, board: BoardCanvas) -> None:
        super().__init__(table)
        self._table = table
        self._board = board
        self._pointer: QPoint | None = None
        self.preview = BoardCanvas(board.look)
        self.preview.animates = False
        self._frame = QFrame(board.window())
        self._frame.setProperty("role", "card")
        self._frame.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._frame.setLayout(column(self.preview, margin=3))
        self._frame.hide()
        table.setMouseTracking(True)
        table.viewport().installEventFilter(self)
        table.search.refreshed.connect(self._show)

    def _line_at(self, point: QPoint | None) -> list[Position]:
        table, model = self._table, self._table.search
        index = table.indexAt(point) if point is not None else None
        if point is None or index is None or not index.isValid() or model.columns[index.column()] != LINE:
            return []
        line, across = model.line(index.row()), point.x() - table.visualRect(index).left() - PADDING
        words = model.notation.line(line)
        ends = (table.fontMetrics().horizontalAdvance(" ".join(words[:count])) for count in range(1, len(words) + 1))
        return next((line[:count] for count, end in enumerate(ends, 1) if across <= end + 2), [])

    def _show(self) -> None:
        line, viewport = self._line_at(self._pointer), self._table.viewport()
        viewport.setCursor(Qt.CursorShape.PointingHandCursor if line else Qt.CursorShape.ArrowCursor)
        self._frame.setVisible(bool(line))
        if line and self._pointer is not None:
            self.preview.set_look(self._board.look)
            self.preview.setFixedSize(round(_PREVIEW_SIDE * self.preview.aspect), _PREVIEW_SIDE)
            self._frame.adjustSize()
            self.preview.set_flipped(self._board.flipped)
            self.preview.set_scene(Scene.of(line[-1]))
            window, frame = self._board.window(), self._frame
            at = viewport.mapTo(window, self._pointer)
            left = max(0, min(at.x() - frame.width() // 2, window.width() - frame.width()))
            frame.move(left, max(0, at.y() - frame.height() - 16))
            frame.raise_()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        kind = event.type() if event else None
        if isinstance(event, QMouseEvent) and kind is QEvent.Type.MouseMove:
            self._pointer = event.position().toPoint()
            self._show()
        elif kind in (QEvent.Type.Leave, QEvent.Type.Hide):
            self._pointer = None
            self._frame.hide()
        elif isinstance(event, QMouseEvent) and kind is QEvent.Type.MouseButtonPress:
            line = self._line_at(event.position().toPoint())
            if line and event.button() is Qt.MouseButton.LeftButton:
                self.chosen.emit(line)
        return False
