"""How the panes of the guided review show a moment."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QAbstractButton,
    QWidget,
)

from frontend.coach.names import TITLES
from frontend.coach.reasons import Merit, Motif, main_reason
from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.drawing.painting import paint_badge
from frontend.drawing.scene import Shape
from frontend.evaluation.accuracy import judgement_of
from frontend.message import mark
from frontend.required import required
from frontend.study.story import Moment
from frontend.study.verdict import SENTENCES, merit_of, reasons_of
from frontend.study.verdict_shapes import badge_of
from frontend.ui.style import qcolour

PHASE_NAMES = {"opening": mark("Opening"), "middlegame": mark("Middlegame"), "endgame": mark("phase|Endgame")}
_ROW_BADGE = 20


def moment_title(moment: Moment) -> str:
    """Returns a few words on a moment: its motif, or else its verdict."""
    if merit := merit_of(moment.node):
        return tr("Hard to find") if merit is Merit.HARD else tr(SENTENCES[merit]).rstrip(".")
    motif = moment.motif
    if motif is Motif.MATERIAL:  # Insights has the same two names.
        return (
            tr("Material not won") if required(main_reason(reasons_of(moment.node))).is_missed else tr("Material lost")
        )
    return tr(TITLES[motif]) if motif else tr(SENTENCES[required(judgement_of(moment.node))]).rstrip(".")


class Badge(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.shape: Shape | None = None
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.shape:
            paint_badge(QPainter(self), QRectF(self.rect()), self.shape)


class MomentRow(QAbstractButton):
    """A button with a moment's badge, its move and its title."""

    def __init__(self) -> None:
        super().__init__()
        self._shape: Shape | None = None
        self._move = self._title = ""
        self.setFixedHeight(max(_ROW_BADGE, self.fontMetrics().height()) + 8)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_moment(self, moment: Moment, move: str) -> None:
        self._shape, self._move, self._title = badge_of(moment.node), move, moment_title(moment)
        self.setText(f"{move}, {self._title}")
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        painter, scheme, middle = QPainter(self), colours(), Qt.AlignmentFlag.AlignVCenter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(scheme.tint if self.underMouse() or self.hasFocus() else scheme.stripe))
        painter.drawRoundedRect(QRectF(self.rect()), 4, 4)
        if self._shape:
            paint_badge(painter, QRectF(5, (self.height() - _ROW_BADGE) / 2, _ROW_BADGE, _ROW_BADGE), self._shape)
        area, font = self.rect().adjusted(_ROW_BADGE + 12, 0, -8, 0), self.font()
        font.setWeight(font.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(qcolour(scheme.text))
        painter.drawText(area, middle, self._move)
        room = area.width() - painter.fontMetrics().horizontalAdvance(self._move) - 8
        painter.setFont(self.font())
        painter.setPen(qcolour(scheme.muted))
        title = self.fontMetrics().elidedText(self._title, Qt.TextElideMode.ElideRight, room)
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, title)
