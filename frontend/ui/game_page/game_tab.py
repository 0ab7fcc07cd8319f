"""One tab: a document, its driver, its board and its panels."""

from collections.abc import Callable
from typing import Any, TypeVar

from PyQt6.QtWidgets import QWidget

from frontend.config.tab_list import Fields
from frontend.ui.board.board_area import BoardSplitter
from frontend.ui.board.controller import BoardController
from frontend.ui.board.eval_bar import EvalBar
from frontend.ui.board.game_sounds import GameSounds
from frontend.ui.board.view import BoardView
from frontend.ui.controls import column
from frontend.ui.game_page.reports import TabReports
from frontend.ui.game_page.side_column import SideColumn
from frontend.ui.game_page.title import title_of
from frontend.ui.shell.page import Page
from frontend.ui.tab_model import TabModel

T = TypeVar("T")


class GameTab(Page):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self.model = model
        self.board, self.bar, self.side = BoardView(model.look), EvalBar(), SideColumn(model)
        self.reports = TabReports(model, self.side.notices)
        self._controller = BoardController(model, self.board, self.bar)
        self.sounds = GameSounds(model, self)
        self._whereabouts: object = None
        self._helpers: dict[object, Any] = {}
        holder = QWidget()  # The side column's own minimum size must not push the board aside.
        holder.setLayout(column(self.side))
        self.setLayout(column(self._arrange(holder)))
        self.setFocusProxy(self.board)
        self.side.notices.setFocusProxy(self.board)
        self.board.squares.create()
        model.board_wanted.connect(self.board.setFocus)
        for signal in (model.changed, self.side.changed):
            signal.connect(self.changed)
        model.storage_changed.connect(self._on_storage_changed)

    def _arrange(self, side: QWidget) -> QWidget:
        """Returns the widget that fills the tab, with the board and the side column in it."""
        splitter = BoardSplitter(self.model.context.settings, self.board, self.bar, side)
        self.side.header.offer_places(splitter.above, splitter.below)
        splitter.room_changed.connect(self.side.header.set_at_board)
        return splitter

    @property
    def title(self) -> str:
        return title_of(self.model)

    @property
    def tip(self) -> str:
        return str(origin.path) if (origin := self.model.document.storage.origin) else ""

    @property
    def window_title(self) -> str:
        return f"{origin.path.name}[*]" if (origin := self.model.document.storage.origin) else ""

    @property
    def is_modified(self) -> bool:
        return self.model.document.storage.is_modified

    @property
    def section(self) -> str:
        driver = self.model.driver
        if driver.exercise:
            return "training.today"
        is_played = driver.seats.is_contest or (self.model.is_blank and not self._is_arranged)
        return "play.show" if is_played else "play.study"

    @property
    def is_unused(self) -> bool:
        return self.model.is_blank and not self.model.is_contest

    @property
    def _is_arranged(self) -> bool:
        return bool(self.model.is_for_study or self.side.panels.current or self.side.is_analysing)

    @property
    def is_as_at_first_start(self) -> bool:
        return self.is_unused and self.model.rules.name == "chess" and not (self.model.flipped or self._is_arranged)

    def record(self) -> Fields:
        from frontend.ui.game_page.record import record_of

        fields = record_of(self.model, self.side)._asdict()
        return {name: value for name, value in fields.items() if value or name == "ply"}

    def set_shown(self, is_shown: bool) -> None:
        self.model.set_shown(is_shown)

    def require_stored(self) -> None:
        self.model.require_stored()

    def release(self, is_for_good: bool) -> None:
        if is_for_good:
            self.model.driver.leave()
        self.model.close()

    def _on_storage_changed(self) -> None:
        """Each save passes through several states, and none of them matters to the menus."""
        storage = self.model.document.storage
        if (whereabouts := (storage.path, storage.origin, storage.is_modified)) != self._whereabouts:
            self._whereabouts = whereabouts
            self.changed.emit()

    def helper(self, kind: Callable[[TabModel], T]) -> T:
        """Returns this tab's one object of a kind, such as its hint or its replay, made when it is first wanted."""
        if kind not in self._helpers:
            self._helpers[kind] = kind(self.model)
        helper: T = self._helpers[kind]
        return helper
