"""The time by which a host keeps the clocks."""

import time

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

_TICK_MS = 200
_LONGEST_GAP = 0.5


class AwakeTime(QObject):
    """It stands still while the program is stalled, because nobody can get a move through to it then."""

    woke = pyqtSignal()
    """Emitted after a stall."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._seconds, self._read_at, self._has_stalled = 0.0, time.perf_counter(), False
        self._ticks = QTimer(self)
        self._ticks.timeout.connect(self._tick)

    def set_needed(self, is_needed: bool) -> None:
        if not is_needed:
            self._ticks.stop()
        elif not self._ticks.isActive():
            self.now()
            self._has_stalled = False
            self._ticks.start(_TICK_MS)

    def now(self) -> float:
        before, self._read_at = self._read_at, time.perf_counter()
        self._has_stalled |= self._read_at - before > _LONGEST_GAP
        self._seconds += min(self._read_at - before, _LONGEST_GAP)
        return self._seconds

    def _tick(self) -> None:
        self.now()
        if self._has_stalled:
            self._has_stalled = False
            self.woke.emit()
