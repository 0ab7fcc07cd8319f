"""A player's rating over time."""

import math

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_RATING_STEPS = (10, 25, 50, 100, 200, 500, 1000, 5000)
_MONTH_STEPS = (1, 3, 6, 12, 24, 60, 120, 240, 600, 12_000, 120_000)
_MOST_DOTS = 40


def _ticks(low: float, high: float, steps: tuple[int, ...], most: int) -> range:
    step = next((step for step in steps if (high - low) / step <= most), steps[-1])
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


class RatingPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.points: list[tuple[float, int]] = []
        self.setMinimumHeight(90)
        keep(self, self.setAccessibleName, "Rating over time")

    def plot(self, points: list[tuple[float, int]]) -> None:
        self.points = points
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme, metrics = QPainter(self), colours(), self.fontMetrics()
        painter.setPen(qcolour(scheme.muted))
        if not self.points:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("These games have no dated ratings."))
            return
        months, ratings = [12 * year for year, _ in self.points], [rating for _, rating in self.points]
        first, last, low, high = min(months) - 1, max(months) + 1, min(ratings) - 20, max(ratings) + 20
        line, label = metrics.height(), metrics.horizontalAdvance("0000.00") + 16
        area = QRectF(self.rect()).adjusted(metrics.horizontalAdvance("0000") + 12, line / 2, -label / 2, -line - 4)

        def point(month: float, rating: float) -> QPointF:
            across, up = (month - first) / (last - first), (rating - low) / (high - low)
            return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

        for rating in _ticks(low, high, _RATING_STEPS, max(2, int(area.height() / line / 1.5))):
            top = round(point(first, rating).y())
            painter.fillRect(QRectF(area.left(), top, area.width(), 1), qcolour(scheme.line))
            painter.drawText(QRectF(0, top - line / 2, area.left() - 6, line), Qt.AlignmentFlag.AlignRight, str(rating))
        for month in (ticks := _ticks(first, last, _MONTH_STEPS, max(2, int(area.width() / label)))):
            text = str(month // 12) if ticks.step >= 12 else f"{month // 12}.{month % 12 + 1:02}"
            place = QRectF(point(month, low).x() - label / 2, area.bottom() + 2, label, line)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
        points = list(map(point, months, ratings))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(qcolour(scheme.accent), 2, join=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF(points))
        for dot in points if len(points) <= _MOST_DOTS else ():
            painter.drawEllipse(dot, 1.5, 1.5)
