"""The chance of a blunder in each position, as bars. A click goes to that position."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QPainter, QPaintEvent

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.study.figures import Risk
from frontend.ui.language import keep
from frontend.ui.review.ply_graph import PlyGraph
from frontend.ui.style import qcolour

# The scale is the same for all games, so that a quiet game looks quiet.
_FULL_HEIGHT = 0.4
_RAISED, _HIGH = 0.1, 0.25


def risk_text(risk: Risk | None) -> str:
    if risk is None:
        return tr("Risk of a blunder")
    return tr("Risk of a blunder at rating {rating}: {percent} %", rating=risk.rating, percent=round(100 * risk.chance))


class RiskGraph(PlyGraph):
    def __init__(self) -> None:
        super().__init__()
        self.risks: list[Risk | None] = []
        self.setMinimumHeight(12)
        keep(self, self.setAccessibleName, "Risk of a blunder")

    @property
    def caption(self) -> str:
        return risk_text(self.risks[self.current] if self.current is not None and self.current < self.plies else None)

    def plot(self, risks: list[Risk | None]) -> None:
        self.risks, self.plies = risks, len(risks)
        self.set_current(self.current)
        self.update()

    def set_current(self, ply: int | None) -> None:
        super().set_current(ply)
        self.setToolTip(self.caption)
        self.setAccessibleDescription(self.caption)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme, floor = QPainter(self), colours(), self.height() - 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setPointSizeF(max(font.pointSizeF() * 0.85, 6))
        painter.setFont(font)
        room = floor
        if floor >= 1.6 * (line := painter.fontMetrics().height()):
            room -= line
            painter.setPen(qcolour(scheme.muted))
            painter.drawText(self.rect().adjusted(2, 0, 0, 0), Qt.AlignmentFlag.AlignTop, self.caption)
        painter.fillRect(QRectF(0, floor, self.width(), 1), qcolour(scheme.line))
        width = max(1, min(10, 0.75 * (self.across(1) - self.across(0))))
        for ply, risk in enumerate(self.risks):
            if risk:
                height = max(1, room * min(1, risk.chance / _FULL_HEIGHT))
                colour = (
                    scheme.bad
                    if risk.chance >= _HIGH
                    else scheme.warning
                    if risk.chance >= _RAISED
                    else scheme.disabled
                )
                bar = QRectF(self.across(ply) - width / 2, floor - height, width, height)
                painter.fillRect(bar, qcolour(scheme.accent if ply == self.current else colour))
