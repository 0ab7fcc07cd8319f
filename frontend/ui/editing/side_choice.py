"""The choice of one of a game's two sides, in a single click."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QRadioButton, QWidget

from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.text.outcomes import side_name
from frontend.ui.controls import row


class SideChoice(QWidget):
    chosen = pyqtSignal()
    """Emitted when the user has clicked a side."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.buttons = [QRadioButton(side_name(rules, side)) for side in Side]
        for one in self.buttons:
            one.clicked.connect(self.chosen)
        self.setLayout(row(*self.buttons, None, spacing=14))

    @property
    def side(self) -> Side:
        return Side(self.buttons[Side.SECOND].isChecked())

    def set_side(self, side: Side) -> None:
        self.buttons[side].setChecked(True)
