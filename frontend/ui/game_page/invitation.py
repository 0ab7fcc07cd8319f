"""What stands in the place of the notation until a game has a move."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QWidget

from frontend.ui.controls import column, label, row
from frontend.ui.widgets.button_row import ButtonRow


class Invitation(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._play = ButtonRow(spacing=0)
        self._play.setFixedSize(240, 44)
        self._play.setStyleSheet("QToolButton { font-size: 12pt; padding: 10px 0; }")
        advice = label("Or move a piece, to try out moves or to play a friend.", role="muted", wrap=True)
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, row(None, self._play, None), advice, None, margin=4, spacing=8))
        self.setMinimumHeight(1)

    def offer(self, play: QAction) -> None:
        self._play.show_actions([play], primary=[play])
