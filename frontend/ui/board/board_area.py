"""The board with its evaluation bar and its players, and the side column in the width that is left."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QWidget

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.widgets.splitter import RememberedSplitter

_BAR_WIDTH, _BAR_GAP = 22, 3
_SMALLEST_BOARD = 200
_USUAL_SIDE, _NARROWEST_SIDE = 310, 276
_SMALL_BOARD = 350
"""The side column gets less than its usual width rather than leave the board less than this."""
_HEIGHT_FOR_PLAYERS = 560
"""From this height on, the board can spare the room for a player above and a player below."""
_PLAYER_GAP = 2


def player_height(widget: QWidget) -> int:
    return widget.fontMetrics().height() + 12


class BoardArea(QWidget):
    """The places of the bar and the players depend only on the size, so the board does not jump when they appear."""

    room_changed = pyqtSignal(bool)

    def __init__(self, board: BoardCanvas, bar: QWidget) -> None:
        super().__init__()
        self._board, self._bar = board, bar
        self._has_room = False
        self.above, self.below = QWidget(self), QWidget(self)
        board.setParent(self)
        bar.setParent(self)
        self.setMinimumSize(_BAR_WIDTH + _BAR_GAP + _SMALLEST_BOARD, _SMALLEST_BOARD)

    def widest_board(self, height: int) -> int:
        players = 2 * (player_height(self) + _PLAYER_GAP) if height >= _HEIGHT_FOR_PLAYERS else 0
        return round((height - players) * self._board.aspect)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        left, player = _BAR_WIDTH + _BAR_GAP, player_height(self)
        width = min(self.widest_board(self.height()), self.width() - left)
        height = round(width / self._board.aspect)
        spare, top = (self.width() - left - width) // 2, (self.height() - height) // 2
        self._board.setGeometry(spare + left, top, width, height)
        squares = self._board.board.area.toRect()
        self._bar.setGeometry(spare, top + squares.top(), _BAR_WIDTH, squares.height())
        has_room = top >= player + _PLAYER_GAP - 1
        for place, y in ((self.above, top - _PLAYER_GAP - player), (self.below, top + height + _PLAYER_GAP)):
            place.setGeometry(spare + left, max(0, min(y, self.height() - player)), width, player)
            place.setVisible(has_room)
        if has_room != self._has_room:
            self._has_room = has_room
            self.room_changed.emit(has_room)


class BoardSplitter(RememberedSplitter):
    def __init__(self, settings: Settings, board: BoardCanvas, bar: QWidget, side: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, settings, keys.BOARD_SHARE, 0)
        self._area = BoardArea(board, bar)
        self.above, self.below = self._area.above, self._area.below
        """These are the places for the players, at the board's far and near side."""
        self.room_changed = self._area.room_changed
        """Emitted with whether there is now room for the players' places."""
        side.setMinimumSize(_NARROWEST_SIDE, _SMALLEST_BOARD)
        self.fill(self._area, side)
        board.regridded.connect(self.divide)

    def full_length(self) -> int:
        bar, length = _BAR_WIDTH + _BAR_GAP, self.length()
        room = max(length - _USUAL_SIDE, min(_SMALL_BOARD + bar, length - _NARROWEST_SIDE))
        return min(self._area.widest_board(self.height()) + bar, room)

    def divide(self) -> None:
        self._area.setMaximumWidth(max(self.full_length(), self._area.minimumWidth()))
        super().divide()
        self._area.resizeEvent(None)
