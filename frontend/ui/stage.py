"""Lays out the board, as large as the window allows, with the side panel beside it."""

from PyQt6.QtCore import QSize
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QWidget

from frontend.ui.board.canvas import BoardCanvas

_GAP = 12
_BAR_WIDTH = 18
_PANEL_WIDTHS = (350, 480)
_SMALLEST_BOARD = 280


class Stage(QWidget):
    def __init__(self, board: BoardCanvas, panel: QWidget) -> None:
        super().__init__()
        self._board = board
        self._panel = panel
        self._bar: QWidget | None = None
        board.setParent(self)
        panel.setParent(self)
        board.regridded.connect(lambda: self.resizeEvent(None))

    def set_bar(self, bar: QWidget) -> None:
        """Its place left of the board is always kept, so that the board does not jump when it appears."""
        self._bar = bar
        bar.setParent(self)
        self.resizeEvent(None)

    def minimumSizeHint(self) -> QSize:
        return QSize(_BAR_WIDTH + _SMALLEST_BOARD + _GAP + _PANEL_WIDTHS[0], _SMALLEST_BOARD + 40)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        room = self.width() - _BAR_WIDTH - _GAP
        width = min(round(self.height() * self._board.aspect), room - _PANEL_WIDTHS[0])
        height = round(width / self._board.aspect)
        panel = min(room - width, max(_PANEL_WIDTHS[1], height // 2))
        left, top = _BAR_WIDTH + (room - width - panel) // 2, (self.height() - height) // 2
        self._board.setGeometry(left, top, width, height)
        self._panel.setGeometry(left + width + _GAP, 0, panel, self.height())
        if self._bar:
            self._bar.setGeometry(left - _BAR_WIDTH, top + 2, _BAR_WIDTH - 5, height - 4)
