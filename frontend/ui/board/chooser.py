"""The choice between moves that share origin and target, such as the four promotions."""

from functools import partial

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtGui import QIcon, QKeyEvent
from PyQt6.QtWidgets import QToolButton, QWidget

from frontend.config.i18n import tr, typed_letters
from frontend.game.rules import Gesture
from frontend.ui.board.canvas import BoardCanvas

_STYLE = """
QToolButton { background: #e9e7e3; border: 1px solid #8c8880; border-radius: 6px; }
QToolButton:hover, QToolButton:focus { background: #bcd8f5; border: 2px solid #2a6cb0; }
"""


class Chooser(QObject):
    chosen = pyqtSignal(Gesture)

    def __init__(self, canvas: BoardCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._focus_before: QWidget | None = None
        self.buttons: dict[Gesture, QToolButton] = {}

    @property
    def is_open(self) -> bool:
        return bool(self.buttons)

    def offer(self, gestures: list[Gesture]) -> None:
        self._focus_before = self._canvas.focusWidget()
        for gesture in gestures:
            self.buttons[gesture] = button = QToolButton(self._canvas)
            name = tr(self._canvas.look.rules.piece_names[gesture.becomes or ""])
            button.setAccessibleName(name)
            button.setToolTip(name)
            button.setStyleSheet(_STYLE)
            button.clicked.connect(partial(self._choose, gesture))
            button.show()
        self.place()
        self.buttons[gestures[0]].setFocus()

    def place(self) -> None:
        """In a column from the target square towards the middle."""
        canvas, board, ratio = self._canvas, self._canvas.board, self._canvas.devicePixelRatioF()
        for index, (gesture, button) in enumerate(self.buttons.items()):
            area = board.rect(gesture.target)
            direction = 1 if area.center().y() < board.area.center().y() else -1
            button.setGeometry(area.translated(0, direction * index * board.side).toRect())
            button.setIconSize((area.size() * 0.85).toSize())
            button.setIcon(QIcon(canvas.look.pixmap(gesture.becomes or "", board.side * 0.85, ratio, canvas.flipped)))
        canvas.update()

    def on_key(self, event: QKeyEvent) -> None:
        letter = event.text().upper()
        letter = typed_letters(self._canvas.look.rules.piece_letters).get(letter, letter).lower()
        for gesture, button in self.buttons.items():
            is_pressed = button.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            if is_pressed or (gesture.becomes or "")[1:2] == letter:
                self._choose(gesture)
                return

    def dismiss(self) -> None:
        buttons, self.buttons = self.buttons, {}
        if buttons:
            (self._focus_before or self._canvas).setFocus()
        for button in buttons.values():
            button.hide()
            button.deleteLater()
        self._canvas.update()

    def _choose(self, gesture: Gesture) -> None:
        self.dismiss()
        self.chosen.emit(gesture)
