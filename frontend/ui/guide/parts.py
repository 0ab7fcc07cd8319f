"""What the panes of the guided review share, so that their large button is always in the same place."""

from collections.abc import Callable

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PyQt6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFrame,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from frontend.coach.names import TITLES
from frontend.coach.reasons import Merit
from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.drawing.painting import paint_badge
from frontend.drawing.scene import Shape
from frontend.evaluation.accuracy import judgement_of
from frontend.message import mark
from frontend.required import required
from frontend.study.story import Moment
from frontend.study.verdict import SENTENCES, merit_of
from frontend.study.verdict_shapes import badge_of
from frontend.ui.controls import column, flat_button, plain_label
from frontend.ui.style import qcolour

PHASE_NAMES = {"opening": mark("Opening"), "middlegame": mark("Middlegame"), "endgame": mark("phase|Endgame")}
_ROW_BADGE = 20
_ROOMY_HEIGHT = 400


def text_label(role: str = "") -> QLabel:
    """Returns a label of several lines that never makes its pane wider."""
    label = plain_label(role=role, wrap=True)
    label.setMinimumWidth(1)
    return label


def show_text(label: QLabel, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))


def wide_button(text: str, on_click: Callable[[], object], role: str = "command") -> QToolButton:
    button = flat_button(text, on_click)
    button.setProperty("role", role)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return button


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        required(widget.style()).unpolish(widget)
        required(widget.style()).polish(widget)


def moment_title(moment: Moment) -> str:
    """Returns a few words on a moment: its motif, or else its verdict."""
    if merit := merit_of(moment.node):
        return tr("Hard to find") if merit is Merit.HARD else tr(SENTENCES[merit]).rstrip(".")
    motif = moment.motif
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


class GuidePane(QWidget):
    """A heading, a body that scrolls if it must, some small buttons, and one large one at the foot."""

    def __init__(self, go_on: Callable[[], object]) -> None:
        super().__init__()
        self.go_on = wide_button(mark("Next"), go_on, "primary")
        self.area = QScrollArea()
        self.area.setWidgetResizable(True)
        self.area.setFrameShape(QFrame.Shape.NoFrame)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setMinimumHeight(1)
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFocusProxy(self.go_on)

    def fill(self, heading: QLayout, body: QLayout, buttons: QLayout) -> None:
        inner = QWidget()
        inner.setLayout(body)
        self.area.setWidget(inner)
        for widget in (inner, required(self.area.viewport())):
            widget.setAutoFillBackground(False)
        layout = column(heading, self.area, buttons, self.go_on, spacing=5)
        layout.setContentsMargins(10, 6, 10, 2)
        layout.setStretchFactor(self.area, 1)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        is_roomy = self.height() >= _ROOMY_HEIGHT
        self.go_on.setMinimumHeight(44 if is_roomy else 0)
        self.go_on.setStyleSheet("font-size: 12pt" * is_roomy)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        focused = QApplication.focusWidget()
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()
        else:
            super().keyPressEvent(event)
