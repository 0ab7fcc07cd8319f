"""The time spent on each move, as bars: the first side's go up, and the second's down. A click goes to that move."""

import math

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QPainter, QPaintEvent

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.game.outcome import Side
from frontend.text.numbers import seconds_text
from frontend.ui.language import keep
from frontend.ui.review.ply_graph import PlyGraph
from frontend.ui.style import qcolour


class TimeGraph(PlyGraph):
    def __init__(self) -> None:
        super().__init__()
        self.seconds: list[float | None] = []
        self._first_mover = Side.FIRST
        self.setMinimumHeight(18)
        keep(self, self.setAccessibleName, "Time spent")

    def plot(self, seconds: list[float | None], first_mover: Side) -> None:
        self.seconds, self._first_mover, self.plies = seconds, first_mover, len(seconds)
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme, middle = QPainter(self), colours(), self.height() / 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, middle - 0.5, self.width(), 1), qcolour(scheme.line))
        longest = max((seconds or 0 for seconds in self.seconds), default=0) or 1
        width = max(1, min(10, 1.5 * (self.across(1) - self.across(0))))
        for ply, seconds in enumerate(self.seconds):
            # The square root keeps quick moves visible beside one long think.
            height = math.sqrt((seconds or 0) / longest) * (middle - 1) * (1 if (ply + self._first_mover) % 2 else -1)
            colour = scheme.accent if ply == self.current else scheme.disabled if height > 0 else scheme.muted
            painter.fillRect(QRectF(self.across(ply) - width / 2, middle, width, -height).normalized(), qcolour(colour))
        seconds = self.seconds[self.current] if self.current is not None and self.current < self.plies else None
        font = painter.font()
        font.setPointSizeF(max(font.pointSizeF() * 0.85, 6))
        painter.setFont(font)
        painter.setPen(qcolour(scheme.muted))
        caption = tr("Time spent") + ("" if seconds is None else f": {seconds_text(seconds)}")
        if self.height() >= 2 * painter.fontMetrics().height():
            area = painter.boundingRect(self.rect().adjusted(2, 0, 0, 0), Qt.AlignmentFlag.AlignTop, caption)
            veil = qcolour(scheme.base)
            veil.setAlphaF(0.75)  # In a low graph the bars reach up to the caption.
            painter.fillRect(area, veil)
            painter.drawText(area, Qt.AlignmentFlag.AlignTop, caption)
        self.setToolTip(caption)
