"""An engine's status line and live table."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame

from frontend.config.i18n import tr
from frontend.engines.engine import Engine, State
from frontend.engines.search import Search
from frontend.message import mark
from frontend.protocols.messages import Info
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, column, plain_tip, row
from frontend.ui.language import follow
from frontend.ui.panels.search_table import SearchTable

_STATUS = {
    State.OFF: mark("{engine} is not running."),
    State.AWAITING_HANDSHAKE: mark("{engine} is starting…"),
    State.SEARCHING: mark("{engine} is thinking…"),
    State.AWAITING_MOVE: mark("{engine} is thinking…"),
}


class EngineCard(QFrame):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._context = context
        self.engine: Engine | None = None
        self.status, self.remark = ElidedLabel("strong"), ElidedLabel("muted")
        self.remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table = SearchTable(context.notation)
        self.heading = row(self.status, self.remark)
        self.heading.setContentsMargins(6, 3, 6, 1)
        self.heading.setStretch(0, 2)
        self.heading.setStretch(1, 1)
        layout = column(self.heading, self.table, margin=2, spacing=0)
        layout.setAlignment(self.heading, Qt.AlignmentFlag.AlignTop)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        context.settings_changed.connect(self.table.refit)
        follow(self, self._show_status)

    def watch(self, engine: Engine | None) -> None:
        if engine is self.engine:
            return
        if old := self.engine:
            old.state_changed.disconnect(self._show_status)
            old.informed.disconnect(self._on_info)
            old.remarked.disconnect(self._show_remark)
        self.engine = engine
        self.remark.clear()
        self.table.search.clear(keep_columns=False)
        if engine:
            engine.state_changed.connect(self._show_status)
            engine.informed.connect(self._on_info)
            engine.remarked.connect(self._show_remark)
        self._show_status()

    def _show_remark(self, text: str) -> None:
        self.remark.setText(text)
        self.remark.setToolTip(plain_tip(text))

    def _on_info(self, search: Search, info: Info) -> None:
        self.table.search.add(search, search.request.position, info)

    def _show_status(self) -> None:
        if (engine := self.engine) is None:
            self.status.clear()
        elif engine.failure:
            self.status.setText(tr("{engine} has failed.", engine=engine.name))
            self.remark.clear()
        else:
            self.status.setText(
                tr(_STATUS.get(engine.state, mark("{engine} has started and is ready.")), engine=engine.name)
            )
