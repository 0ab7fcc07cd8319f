"""An engine's lines, each in one row that keeps its place: score, depth and moves."""

from PyQt6.QtCore import QPoint, QRect, Qt
from PyQt6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from frontend.drawing.colours import colours
from frontend.ui.engine_lines.search_model import LINE, SearchModel
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_PADDING = 7


class LinesView(QWidget):
    def __init__(self, search: SearchModel) -> None:
        super().__init__()
        self._search = search
        self._count = 1
        self._bold = QFont(self.font())
        self._bold.setWeight(QFont.Weight.DemiBold)
        self.row_height = self.fontMetrics().height() + 4
        self._score_right = _PADDING + QFontMetrics(self._bold).horizontalAdvance("+00.00")
        self._depth_right = self._score_right + self.fontMetrics().horizontalAdvance("000") + 2
        self.line_left = self._depth_right + _PADDING + 1
        search.refreshed.connect(self.update)
        keep(self, self.setAccessibleName, "Engine lines")
        self.set_count(1)

    def set_count(self, count: int) -> None:
        self._count = count
        self.setFixedHeight(count * self.row_height + 2)

    def texts(self) -> list[tuple[str, ...]]:
        rows = self._search.latest_rows()[: self._count]
        return [tuple(self._search.text(row, name) for name in ("score", "depth", LINE)) for row in rows]

    def move_at(self, point: QPoint) -> tuple[int, int] | None:
        """The model's row under a point, and how far into its line the point lies, in pixels."""
        rows, place = self._search.latest_rows()[: self._count], point.y() // self.row_height
        is_on_a_line = 0 <= place < len(rows) and point.x() >= self.line_left
        return (rows[place], point.x() - self.line_left) if is_on_a_line else None

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme, align = QPainter(self), colours(), Qt.AlignmentFlag
        for place, (score, depth, line) in enumerate(self.texts()):
            top, height = place * self.row_height, self.row_height
            painter.setFont(self._bold)
            painter.setPen(qcolour(scheme.text))
            painter.drawText(
                QRect(0, top, self._score_right, height), align.AlignRight | align.AlignVCenter, score.lstrip("≤≥")
            )
            painter.setFont(self.font())
            area = QRect(self.line_left, top, self.width() - self.line_left - _PADDING, height)
            shown = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, align.AlignVCenter, shown)
            painter.setPen(qcolour(scheme.muted))
            if depth != "0":  # That is a move from the engine's book.
                painter.drawText(QRect(0, top, self._depth_right, height), align.AlignRight | align.AlignVCenter, depth)
