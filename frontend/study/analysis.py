"""Live analysis of whatever position is on show."""

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.rules import Position
from frontend.protocols.messages import Request

# Longer than the gap between the repeats of a held key, so that positions which only flash by are never sent.
_SETTLE_MS = 70


class Analysis(QObject):
    """One engine's analysis. `search` is always about `position`, or is `None`."""

    restarted = pyqtSignal()

    def __init__(self, engine: Engine, lines: int) -> None:
        super().__init__()
        self.engine = engine
        self.position: Position | None = None
        self.search: Search | None = None
        self._lines = lines
        self._settle = QTimer(self)
        self._settle.setSingleShot(True)
        self._settle.timeout.connect(self._begin)
        engine.start()

    def follow(self, position: Position) -> None:
        if position is not self.position:
            self.position, self.search = position, None
            self.engine.cancel()
            self._settle.start(_SETTLE_MS)
            self.restarted.emit()

    def close(self) -> None:
        self._settle.stop()
        self.search = None
        self.engine.close()

    def _begin(self) -> None:
        if self.position and self.position.gestures():
            self.search = Search(Request(self.position, lines=self._lines))
            self.engine.search(self.search)
