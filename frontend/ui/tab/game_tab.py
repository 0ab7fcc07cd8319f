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
from frontend.ui.tab.reports import TabReports
from frontend.ui.tab.side_column import SideColumn

T = TypeVar("T")


class GameTab(QWidget):
    changed = pyqtSignal()
    """Anything that the menus, the title or the record of the tab may depend on."""

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self.model = model
        self.board, self.bar, self.side = BoardView(model.look), EvalBar(), SideColumn(model)
        self.reports = TabReports(model, self.side.notices)
        self._controller = BoardController(model, self.board, self.bar)
        self._whereabouts: object = None
        self._helpers: dict[object, Any] = {}
        holder = QWidget()  # The side column's own minimum size must not push the board aside.
        holder.setLayout(column(self.side))
        self.setLayout(column(BoardSplitter(model.context.settings, self.board, self.bar, holder)))
        self.setFocusProxy(self.board)
        self.side.notices.setFocusProxy(self.board)
        self.board.squares.create()
        model.board_wanted.connect(self.board.setFocus)
        for signal in (model.changed, self.side.changed):
            signal.connect(self.changed)
        model.storage_changed.connect(self._on_storage_changed)

    def _on_storage_changed(self) -> None:
        """Each save passes through several states, and none of them matters to the menus."""
        storage = self.model.document.storage
        if (whereabouts := (storage.path, storage.origin, storage.is_modified)) != self._whereabouts:
            self._whereabouts = whereabouts
            self.changed.emit()

    def helper(self, kind: Callable[[TabModel], T]) -> T:
        """This tab's one object of a kind, such as its hint or its replay. It is made when it is first wanted."""
        if kind not in self._helpers:
            self._helpers[kind] = kind(self.model)
        helper: T = self._helpers[kind]
        return helper
