"""The raw conversation with the engines."""

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QFontDatabase, QShowEvent
from PyQt6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from frontend.config.i18n import tr
from frontend.engines.engine import Engine
from frontend.required import required
from frontend.ui.controls import column
from frontend.ui.language import keep
from frontend.ui.tab_model import TabModel

_REFRESH_MS = 150
_MOST_LINES = 2000
_MOST_LINES_AT_ONCE = 150


class LogPanel(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._service = model.context.engine_service
        self._engines: list[Engine] = []
        self._engine: Engine | None = None
        self._pending: list[str] = []
        self._choice = QComboBox()
        self._choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._choice.activated.connect(self._choose)
        self.text = QPlainTextEdit()
        self.text.setReadOnly(True)
        self.text.setMaximumBlockCount(_MOST_LINES)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._flush)
        self.setLayout(column(self._choice, self.text, margin=3, spacing=2))
        self.text.setMinimumHeight(20)
        self._service.changed.connect(self.refresh)
        keep(self, self._choice.setAccessibleName, "Engine")
        keep(self, self.text.setAccessibleName, "Engine log")

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self._engines = list(reversed(self._service.purposes))
        self._choice.clear()
        self._choice.addItems([f"{one.spec.name}: {tr(self._service.purposes[one])}" for one in self._engines])
        self._choice.setVisible(bool(self._engines))
        self._choice.setCurrentIndex(self._engines.index(self._engine) if self._engine in self._engines else 0)
        self._choose()

    def showEvent(self, event: QShowEvent | None) -> None:
        self.refresh()

    def _choose(self) -> None:
        if self._engine:
            self._engine.logged.disconnect(self._collect)
        self._engine = self._engines[self._choice.currentIndex()] if self._engines else None
        self._pending = []
        self.text.setPlainText("\n".join(self._engine.log) if self._engine else "")
        required(self.text.verticalScrollBar()).setValue(required(self.text.verticalScrollBar()).maximum())
        if self._engine:
            self._engine.logged.connect(self._collect)

    def _collect(self, lines: list[str]) -> None:
        if self.isVisible():
            self._pending += lines
            if len(self._pending) > _MOST_LINES_AT_ONCE:
                self._pending = ["…", *self._pending[1 - _MOST_LINES_AT_ONCE :]]
            if not self._timer.isActive():
                self._timer.start(_REFRESH_MS)

    def _flush(self) -> None:
        if self._pending:
            self.text.appendPlainText("\n".join(self._pending))
        self._pending = []
