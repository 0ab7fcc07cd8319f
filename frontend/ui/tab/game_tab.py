"""One tab: a document, its driver, its board and its panels."""

from collections.abc import Callable
from typing import Any, TypeVar

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from frontend.ui.board.controller import BoardController
from frontend.ui.board.eval_bar import EvalBar
from frontend.ui.board.view import BoardView
from frontend.ui.controls import column
from frontend.ui.tab.board_area import BoardSplitter
from frontend.ui.tab.model import TabModel

T = TypeVar("T")


class GameTab(QWidget):
    changed = pyqtSignal()
    """Anything that the menus, the title or the record of the tab may depend on."""

    def __init__(self, model: TabModel) -> None:
        """Only the board is built here, so that the first tab can be drawn at once. `complete` builds the rest."""
        super().__init__()
        self.model = model
        self.board, self.bar = BoardView(model.look), EvalBar()
        self._controller = BoardController(model, self.board, self.bar)
        self._helpers: dict[object, Any] = {}
        self._side_holder = QWidget()
        self.setLayout(column(BoardSplitter(model.context.settings, self.board, self.bar, self._side_holder)))
        self.setFocusProxy(self.board)
        for signal in (model.changed, model.storage_changed):
            signal.connect(self.changed)

    def complete(self) -> None:
        from frontend.ui.tab.reports import TabReports
        from frontend.ui.tab.side_column import SideColumn

        self.side: SideColumn = SideColumn(self.model)
        self._side_holder.setLayout(column(self.side))
        self.side.show()
        self.side.notices.setFocusProxy(self.board)
        self.model.board_wanted.connect(self.board.setFocus)
        self.side.changed.connect(self.changed)
        self.reports = TabReports(self.model, self.side.notices)
        self.board.squares.create()

    def helper(self, kind: Callable[[TabModel], T]) -> T:
        """This tab's one object of a kind, such as its hint or its replay. It is made when it is first wanted."""
        if kind not in self._helpers:
            self._helpers[kind] = kind(self.model)
        helper: T = self._helpers[kind]
        return helper
