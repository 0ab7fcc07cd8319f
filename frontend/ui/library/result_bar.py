"""Wins, draws and losses as one bar."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QPainter, QPainterPath

from frontend.drawing.colours import colours
from frontend.game.outcome import Side
from frontend.library.records import Tally
from frontend.ui.style import qcolour

_WHITE, _GREY, _BLACK = ("#f8f7f5", "#2b2926"), ("#a9a49d", "#1c1b19"), ("#3a3734", "#f8f7f5")


def paint_result_bar(painter: QPainter, area: QRectF, tally: Tally, white: Side) -> None:
    """Paints the shares of wins, draws and losses, with the first side's wins on the left."""
    counts = tally.first_wins, tally.draws, tally.second_wins
    if not (total := sum(counts)):
        return
    outline, font, left = QPainterPath(), painter.font(), area.left()
    outline.addRoundedRect(area, 3, 3)
    font.setPointSizeF(font.pointSizeF() * 0.8)
    painter.save()
    painter.setFont(font)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    for count, (fill, ink) in zip(counts, (_WHITE, _GREY, _BLACK)[:: -1 if white else 1], strict=True):
        part, text = QRectF(left, area.top(), area.width() * count / total, area.height()), f"{count / total:.0%}"
        painter.fillRect(part, qcolour(fill))
        if painter.fontMetrics().horizontalAdvance(text) + 2 <= part.width():
            painter.setPen(qcolour(ink))
            painter.drawText(part, Qt.AlignmentFlag.AlignCenter, text)
        left = part.right()
    painter.restore()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(qcolour(colours().disabled))
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
    painter.restore()
