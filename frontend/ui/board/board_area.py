"""The board with its evaluation bar, as tall as the window allows, and the side column in the width that is left."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.widgets.splitter import RememberedSplitter

_BAR_WIDTH, _BAR_GAP = 22, 3
_SMALLEST_BOARD = 200
_NARROWEST_SIDE = 310


class _BoardArea(QWidget):
    """The bar's place is always kept, so that the board does not jump when it appears."""

    def __init__(self, board: BoardCanvas, bar: QWidget) -> None:
        super().__init__()
        self._board, self._bar = board, bar
        board.setParent(self)
        bar.setParent(self)
        self.setMinimumSize(_BAR_WIDTH + _BAR_GAP + _SMALLEST_BOARD, _SMALLEST_BOARD)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        left = _BAR_WIDTH + _BAR_GAP
        width = min(round(self.height() * self._board.aspect), self.width() - left)
        height = round(width / self._board.aspect)
        spare, top = (self.width() - left - width) // 2, (self.height() - height) // 2
        self._board.setGeometry(spare + left, top, width, height)
        squares = self._board.board.area.toRect()
        self._bar.setGeometry(spare, top + squares.top(), _BAR_WIDTH, squares.height())


class BoardSplitter(RememberedSplitter):
    def __init__(self, settings: Settings, board: BoardCanvas, bar: QWidget, side: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, settings, keys.BOARD_SHARE, 0)
        self._board = board
        self._area = _BoardArea(board, bar)
        side.setMinimumSize(_NARROWEST_SIDE, _SMALLEST_BOARD)
        self.fill(self._area, side)
        board.regridded.connect(self.divide)

    def full_length(self) -> int:
        return min(round(self.height() * self._board.aspect) + _BAR_WIDTH + _BAR_GAP, self.length() - _NARROWEST_SIDE)

    def divide(self) -> None:
        self._area.setMaximumWidth(max(self.full_length(), self._area.minimumWidth()))
        super().divide()
        self._area.resizeEvent(None)
