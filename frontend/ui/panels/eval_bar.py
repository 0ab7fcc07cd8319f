"""The bar beside the board that shows who stands better."""

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PyQt6.QtWidgets import QWidget

from frontend.drawing.colours import colours
from frontend.game.outcome import Side
from frontend.ui.language import keep


class EvalBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.percent: float | None = None
        self._flipped = False
        self._white = Side.FIRST
        keep(self, self.setAccessibleName, "Evaluation")

    def show_percent(self, percent: float | None, flipped: bool, white: Side) -> None:
        if (percent, flipped, white) != (self.percent, self._flipped, self._white):
            self.percent, self._flipped, self._white = percent, flipped, white
            self.setAccessibleDescription("" if percent is None else f"{percent:.0f} %")
            self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.percent is None:
            return
        painter, outline = QPainter(self), QPainterPath()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        outline.addRoundedRect(area, 3, 3)
        first, second = ("#403d39", "#fbfaf8") if self._white else ("#fbfaf8", "#403d39")
        painter.fillPath(outline, QColor(second))
        height = area.height() * self.percent / 100
        painter.setClipRect(QRectF(0, 0 if self._flipped else area.bottom() - height, self.width(), height + 1))
        painter.fillPath(outline, QColor(first))
        painter.setClipping(False)
        painter.fillRect(QRectF(0, area.center().y() - 1, self.width(), 2), QColor(colours().accent))
        painter.strokePath(outline, QColor(colours().disabled))
