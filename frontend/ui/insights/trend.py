"""The points that a figure has cost over time, beside those that people would have lost."""

from collections.abc import Sequence

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from frontend.drawing.colours import colours
from frontend.insights.figures import Period
from frontend.insights.wording import number_text, period_text
from frontend.text.numbers import date_text
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_WIDEST_BAR = 34


class Trend(QWidget):
    """Each bar is a run of consecutive games, so that one day's games show a trend as well as ten years' do."""

    def __init__(self) -> None:
        super().__init__()
        self.periods: Sequence[Period] = []
        self.setFixedHeight(5 * self.fontMetrics().height())
        keep(self, self.setAccessibleName, "Over time")

    def plot(self, periods: Sequence[Period]) -> None:
        self.periods = periods
        self.setAccessibleDescription(", ".join(f"{period_text(one)}: {number_text(one.points)}" for one in periods))
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if not self.periods:
            return
        painter, scheme, line = QPainter(self), colours(), self.fontMetrics().height()
        floor, step = self.height() - line - 2, self.width() / len(self.periods)
        unit = (floor - line - 2) / (max(max(one.points, one.expected or 0) for one in self.periods) or 1)
        half = min(_WIDEST_BAR, 0.6 * step) / 2
        painter.fillRect(QRectF(0, floor, self.width(), 1), qcolour(scheme.line))
        painter.setPen(qcolour(scheme.muted))
        for place, one in enumerate(self.periods):
            middle, height = (place + 0.5) * step, one.points * unit
            painter.fillRect(QRectF(middle - half, floor - height, 2 * half, height), qcolour(scheme.accent))
            if one.expected is not None:
                mark = QRectF(middle - half - 3, floor - one.expected * unit - 1, 2 * half + 6, 2)
                painter.fillRect(mark, qcolour(scheme.text))
            top = floor - max(one.points, one.expected or 0) * unit - line - 2
            painter.drawText(
                QRectF(place * step, top, step, line), Qt.AlignmentFlag.AlignCenter, number_text(one.points)
            )
        below = QRectF(0, floor + 2, self.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignLeft, date_text(self.periods[0].first))
        painter.drawText(below, Qt.AlignmentFlag.AlignRight, date_text(self.periods[-1].last))
