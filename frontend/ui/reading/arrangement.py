"""Where the parts of a book's tab stand: the pages on the left, and the board with its notation on the right."""

from functools import partial

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QScrollArea, QWidget

from frontend.config import settings as keys
from frontend.engines.timers import single_shot_timer
from frontend.required import required
from frontend.ui.board.board_area import BoardArea
from frontend.ui.controls import column
from frontend.ui.game_page.game_tab import GameTab
from frontend.ui.widgets.splitter import RememberedSplitter

_SMALLEST_BOARD = QSize(145, 120)
_NARROWEST_BOOK, _NARROWEST_SIDE, _NOTATION_LINES = 250, 250, 3


class _BoardAndNotation(RememberedSplitter):
    """The notation stands below the board or, where that leaves the board larger, beside it."""

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        is_wide = self.width() > max(1.1 * self.height(), _SMALLEST_BOARD.width() + _NARROWEST_SIDE + 60)
        self.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        super().resizeEvent(event)


class _Scroller(QScrollArea):
    """It scrolls only in a window that is too low for the board and all that is open below it."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__()
        self.setWidget(widget)
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(_NARROWEST_SIDE + required(self.verticalScrollBar()).sizeHint().width())

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event:
            event.ignore()  # The keys that turn pages are the book's.


def arranged(tab: GameTab, pane: QWidget, bar: QWidget, side: QWidget) -> QWidget:
    """Returns the widget that fills the tab. `bar` stands above the board, and `side` holds the tab's side column."""
    settings = tab.model.context.settings
    area, board = BoardArea(tab.board, tab.bar), QWidget()
    area.setMinimumSize(_SMALLEST_BOARD)
    tab.board.setMinimumSize(1, 1)
    board.setLayout(layout := column(bar, area, spacing=2))
    layout.setStretch(1, 1)
    board.setMinimumWidth(_SMALLEST_BOARD.width())
    side.setMinimumWidth(_NARROWEST_SIDE)
    tab.side.notation.setMinimumHeight(_NOTATION_LINES * tab.fontMetrics().height())
    tab.side.header.hide()
    pane.setMinimumWidth(_NARROWEST_BOOK)
    study = _BoardAndNotation(Qt.Orientation.Vertical, settings, keys.BOOK_BOARD_SHARE, 0)
    study.fill(board, side)
    # Engine lines and panels take their room from the board, which gets it back when the layout has settled.
    tab.side.changed.connect(partial(single_shot_timer(study, study.divide).start, 0))
    whole = RememberedSplitter(Qt.Orientation.Horizontal, settings, keys.PAGE_SHARE, 0)
    whole.fill(pane, _Scroller(study))
    return whole
