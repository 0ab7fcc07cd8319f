"""Simple plots: a line over time, and bars."""

import math
from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.ui.language import keep
from frontend.ui.style import qcolour

_VALUE_STEPS = (5, 10, 25, 50, 100, 200, 500, 1000, 5000)
_MONTH_STEPS = (1, 3, 6, 12, 24, 60, 120, 240, 600, 12_000, 120_000)
_MOST_DOTS = 40
_MIDDLE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def _ticks(low: float, high: float, steps: tuple[int, ...], most: int) -> range:
    step = next((step for step in steps if (high - low) / step <= most), steps[-1])
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


class TimePlot(QWidget):
    chosen = pyqtSignal(float)
    """Emitted at a click with the time of the nearest point, as a year with its fraction."""

    def __init__(self, name: str, when_empty: str, margin: float, highest: float = math.inf) -> None:
        """The texts are marked for translation. The scale goes `margin` beyond the values."""
        super().__init__()
        self._when_empty = when_empty
        self._margin, self._highest = margin, highest
        self.points: Sequence[tuple[float, float]] = []
        self._places: list[float] = []
        self.setMinimumHeight(90)
        keep(self, self.setAccessibleName, name)

    def plot(self, points: Sequence[tuple[float, float]]) -> None:
        """Each point has a year with its fraction, and a value."""
        self.points, self._places = points, []
        self.update()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and self._places:
            distances = [abs(place - event.position().x()) for place in self._places]
            self.chosen.emit(self.points[distances.index(min(distances))][0])

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme, metrics = QPainter(self), colours(), self.fontMetrics()
        painter.setPen(qcolour(scheme.muted))
        if not self.points:
            painter.drawText(self.rect(), _MIDDLE, tr(self._when_empty))
            return
        months, values = [12 * year for year, _ in self.points], [value for _, value in self.points]
        first, last, low, high = (
            min(months) - 1,
            max(months) + 1,
            max(0, min(values) - self._margin),
            min(self._highest, max(values) + self._margin),
        )
        line, label = metrics.height(), metrics.horizontalAdvance("0000.00") + 16
        area = QRectF(self.rect()).adjusted(metrics.horizontalAdvance("0000") + 12, line / 2, -label / 2, -line - 4)

        def point(month: float, value: float) -> QPointF:
            across, up = (month - first) / (last - first), (value - low) / (high - low)
            return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

        for value in _ticks(low, high, _VALUE_STEPS, max(2, int(area.height() / line / 1.5))):
            top = round(point(first, value).y())
            painter.fillRect(QRectF(area.left(), top, area.width(), 1), qcolour(scheme.line))
            painter.drawText(QRectF(0, top - line / 2, area.left() - 6, line), Qt.AlignmentFlag.AlignRight, str(value))
        for month in (ticks := _ticks(first, last, _MONTH_STEPS, max(2, int(area.width() / label)))):
            text = str(month // 12) if ticks.step >= 12 else f"{month // 12}.{month % 12 + 1:02}"
            place = QRectF(point(month, low).x() - label / 2, area.bottom() + 2, label, line)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
        points = list(map(point, months, values))
        self._places = [one.x() for one in points]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(qcolour(scheme.accent), 2, join=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF(points))
        for dot in points if len(points) <= _MOST_DOTS else ():
            painter.drawEllipse(dot, 1.5, 1.5)


class BarPlot(QWidget):
    """Each bar has a name and a figure. Upright bars are for days, and lying ones for longer names."""

    def __init__(self, when_empty: str, is_upright: bool = False) -> None:
        super().__init__()
        self._when_empty = when_empty
        self._is_upright = is_upright
        self.bars: Sequence[tuple[str, float]] = []
        self.setMinimumHeight(90)

    def plot(self, bars: Sequence[tuple[str, float]]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{name} {value:.0f}" for name, value in bars))
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter = QPainter(self)
        painter.setPen(qcolour(colours().muted))
        if largest := max((value for _, value in self.bars), default=0):
            (self._paint_upright if self._is_upright else self._paint_lying)(painter, largest)
        else:
            painter.drawText(self.rect(), _MIDDLE, tr(self._when_empty))

    def _paint_upright(self, painter: QPainter, largest: float) -> None:
        line, step = self.fontMetrics().height(), (self.width() - 16) / len(self.bars)
        floor = self.height() - line - 2
        painter.fillRect(QRectF(8, floor, self.width() - 16, 1), qcolour(colours().line))
        for place, (name, value) in enumerate(self.bars):
            left, height = 8 + place * step, (floor - line) * value / largest
            painter.fillRect(QRectF(left + 1, floor - height, step - 2, height), qcolour(colours().accent))
            flags = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextDontClip
            painter.drawText(QRectF(left, floor + 2, step, line), flags, name)
            if value == largest or (value and self.fontMetrics().horizontalAdvance(f"{value:.0f}") < step - 2):
                painter.drawText(QRectF(left, 0, step, floor - height), flags, f"{value:.0f}")

    def _paint_lying(self, painter: QPainter, largest: float) -> None:
        metrics, middle = self.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
        step = max(metrics.height(), min(metrics.height() + 8, self.height() // len(self.bars)))
        names = min(self.width() * 3 // 5, max(metrics.horizontalAdvance(name) for name, _ in self.bars) + 10)
        room = self.width() - names - metrics.horizontalAdvance("000") - 6
        for place, (name, value) in enumerate(self.bars[: self.height() // step]):
            top, length = place * step, room * value / largest
            painter.setPen(qcolour(colours().text))
            painter.drawText(
                QRectF(0, top, names, step), middle, metrics.elidedText(name, Qt.TextElideMode.ElideRight, names - 6)
            )
            painter.fillRect(QRectF(names, top + 3, length, step - 6), qcolour(colours().accent))
            painter.setPen(qcolour(colours().muted))
            painter.drawText(QRectF(names + length + 5, top, room, step), middle, f"{value:.0f}")
