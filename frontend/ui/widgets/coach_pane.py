"""What the panes in which the coach speaks share, so that they look alike and their large button stays in one place."""

from collections.abc import Callable, Sequence
from html import escape

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QResizeEvent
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

from frontend.config.i18n import tr
from frontend.drawing.colours import colours
from frontend.message import mark
from frontend.required import required
from frontend.ui.controls import ElidedLabel, column, flat_button, plain_label, row

PUNISHMENT, BETTER_MOVE, IDEA = mark("The punishment"), mark("The better move"), mark("The idea")
_ROOMY_HEIGHT = 400
_WIDTH_FOR_LARGE_TEXT = 1600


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


class SpeechLabel(QLabel):
    """The coach's own sentences, which are larger than other text, and larger still in a wide window."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setStyleSheet("font-size: 11pt")

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # The label's own width depends on a scroll bar, which larger text might bring about.
        is_large = required(self.window()).width() >= _WIDTH_FOR_LARGE_TEXT
        if self.styleSheet() != (sheet := f"font-size: {14 if is_large else 11}pt"):
            self.setStyleSheet(sheet)


class ProofCard(QFrame):
    """A proof's moves, each of which a click shows, and a button that plays them all."""

    chosen = pyqtSignal(int)
    """Emitted with the index of the move that was clicked."""
    toggled = pyqtSignal()
    """Emitted when the line should begin to play, or stop."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title, self.text, self.moves = ElidedLabel("strong"), text_label(), text_label()
        self.moves.setTextFormat(Qt.TextFormat.RichText)
        self.moves.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.moves.linkActivated.connect(lambda index: self.chosen.emit(int(index)))
        self.play = flat_button("Play through", self.toggled.emit)
        self.play.setProperty("role", "command")
        self.play.setMinimumWidth(100)
        heading = row(self.title, self.play)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.text, self.moves, margin=7, spacing=4))

    def show_line(
        self, title: str, moves: Sequence[str], current: int | None, is_playing: bool, text: str = ""
    ) -> None:
        """`title` is marked for translation, and `current` is the index of the move on the board."""
        scheme, links = colours(), []
        self.title.setText(tr(title))
        self.title.setStyleSheet(f"color: {scheme.bad if title == PUNISHMENT else scheme.good}")
        show_text(self.text, text)
        for index, name in enumerate(moves):
            ground = f"; background: {scheme.tint}" * (index == current)
            style, words = f"color: {scheme.text}; text-decoration: none{ground}", escape(f" {name} ")
            links.append(f'<a href="{index}" style="{style}"><nobr>{words.replace(" ", "&nbsp;")}</nobr></a>')
        self.moves.setText(" ".join(links))
        self.play.setText(tr("Stop") if is_playing else tr("Play through"))
        self.play.setAccessibleName(f"{self.play.text()}: {self.title.text()}")


class CoachPane(QWidget):
    """A heading, a body that scrolls if it must, some small buttons, and one large one at the foot."""

    def __init__(self, text: str, go_on: Callable[[], object]) -> None:
        super().__init__()
        self.go_on = wide_button(text, go_on, "primary")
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
