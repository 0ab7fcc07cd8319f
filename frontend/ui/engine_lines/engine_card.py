"""An engine's name and its lines, or in their place the full table of its search."""

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtWidgets import QFrame, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.engines.engine import Engine, State
from frontend.engines.search import Search
from frontend.protocols.messages import Info
from frontend.required import required
from frontend.ui.controls import ElidedLabel, column, flat_button, row
from frontend.ui.engine_lines.line_pointer import LinePointer
from frontend.ui.engine_lines.lines_view import LinesView
from frontend.ui.engine_lines.odds_bar import OddsBar
from frontend.ui.engine_lines.search_table import SearchTable
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel


class EngineCard(QFrame):
    line_chosen = pyqtSignal(list, object)
    menu_wanted = pyqtSignal(object, QPoint)
    """Emitted at a right click, with the position after that line's first move or `None`, and the screen's point."""

    def __init__(self, model: TabModel, *controls: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._settings = settings = model.context.settings
        self.engine: Engine | None = None
        self.title, self.status = ElidedLabel("strong"), ElidedLabel("muted")
        self.table = SearchTable(model.context.notation)
        self.search = self.table.search
        self.lines = LinesView(self.search)
        self.pointers = [
            LinePointer(self.lines, self.lines.move_at, self.search, model),
            LinePointer(required(self.table.viewport()), self.table.move_at, self.search, model),
        ]
        for chosen in (self.lines.chosen, self.table.chosen, *(pointer.chosen for pointer in self.pointers)):
            chosen.connect(self.line_chosen)
        self.full = flat_button(
            "Table", lambda: settings.update({keys.FULL_TABLE: self.full.isChecked()}), checkable=True
        )
        heading = row(self.title, self.status, self.full, *controls, spacing=2)
        heading.setContentsMargins(6, 0, 1, 0)
        heading.setStretch(1, 1)
        self.odds = OddsBar()
        self.odds.hide()
        self._gives_odds, self._has_room_for_odds = False, False
        self._layout = column(heading, self.lines, self.table, self.odds, margin=2, spacing=0)
        self.setLayout(self._layout)
        for view in (self.lines, self.table):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(self._on_context_menu)
        self.search.refreshed.connect(self._show_odds)
        self.search.refreshed.connect(self._show_status)
        model.context.settings_changed.connect(self._apply_settings)
        follow(self, self._apply_settings)

    def watch(self, engine: Engine | None) -> None:
        """The lines stay until `search` is cleared, or another engine reports."""
        if engine is self.engine:
            return
        if old := self.engine:
            old.state_changed.disconnect(self._show_status)
            old.informed.disconnect(self._on_info)
        self.engine = engine
        if engine:
            self._gives_odds = False
            self.search.clear(keep_columns=False)
            engine.state_changed.connect(self._show_status)
            engine.informed.connect(self._on_info)
        self._show_status()

    def add_rows(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._layout.addWidget(widget)

    def offer_odds(self, has_room: bool) -> None:
        self._has_room_for_odds = has_room
        self._show_odds()

    def _show_odds(self) -> None:
        """The bar keeps its place between two searches of an engine that gives odds."""
        search = self.search
        odds = next((search.odds(row) for row in search.latest_rows()), ())
        self._gives_odds |= bool(odds)
        if search.position:
            self.odds.show_odds(odds, search.position.rules)
        self.odds.setVisible(self._gives_odds and self._has_room_for_odds and not self._settings[keys.FULL_TABLE])

    def _on_context_menu(self, point: QPoint) -> None:
        is_table = self.sender() is self.table
        row = self.table.rowAt(point.y()) if is_table else self.lines.row_at(point)
        line = self.search.line(row) if row is not None and row >= 0 else []
        view = required(self.table.viewport()) if is_table else self.lines
        self.menu_wanted.emit(line[0] if line else None, view.mapToGlobal(point))

    def _apply_settings(self) -> None:
        is_full = self._settings[keys.FULL_TABLE]
        self.full.setChecked(is_full)
        self.table.setVisible(is_full)
        self.lines.setVisible(not is_full)
        self.table.refit()
        self.lines.update()
        self._show_odds()
        self._show_status()

    def _on_info(self, search: Search, info: Info) -> None:
        self.search.add(search, search.request.position, info)

    def _show_status(self) -> None:
        engine, status = self.engine, ""
        if engine and engine.name != self.title.text():
            self.title.setText(engine.name)
            self.title.fit_text()
        if engine and engine.state in (State.AWAITING_HANDSHAKE, State.AWAITING_READY) and not self.search.rowCount():
            status = tr("starting…")
        elif engine and engine.state in (State.SEARCHING, State.AWAITING_MOVE):
            status = tr("thinking…")
        fits = self.status.fontMetrics().horizontalAdvance(status) <= self.status.width() or not self.isVisible()
        self.status.setText(status if fits else "")
