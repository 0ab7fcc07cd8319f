"""The raw conversation with the engines."""

from collections.abc import Callable

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QFontDatabase, QShowEvent
from PyQt6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from frontend.engines.engine import Engine
from frontend.ui.controls import column, row
from frontend.ui.language import keep

_REFRESH_MS = 150
_MOST_LINES = 2000
_MOST_LINES_AT_ONCE = 150


class LogPanel(QWidget):
    def __init__(self, engines: Callable[[], list[Engine]]) -> None:
        super().__init__()
        self._find_engines = engines
        self._engines: list[Engine] = []
        self._engine: Engine | None = None
        self._pending: list[str] = []
        self._choice = QComboBox()
        self._choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._choice.activated.connect(self._choose)
        self.text = QPlainTextEdit()
        self.text.setReadOnly(True)
        self.text.setMaximumBlockCount(_MOST_LINES)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._flush)
        self.setLayout(row(column(self._choice, None), self.text))
        keep(self, self._choice.setAccessibleName, "Engine")
        keep(self, self.text.setAccessibleName, "Engine log")

    def refresh(self) -> None:
        self._engines = self._find_engines()
        self._choice.clear()
        self._choice.addItems([engine.spec.name for engine in self._engines])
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
        self.text.verticalScrollBar().setValue(self.text.verticalScrollBar().maximum())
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
