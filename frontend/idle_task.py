"""Long work done between frames, so that the window stays usable without a thread."""

import time
from collections.abc import Iterator

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.message import Message, PotezaError


class IdleTask(QObject):
    """Runs a generator, which should yield every millisecond or so."""

    progressed = pyqtSignal()
    finished = pyqtSignal()
    failed = pyqtSignal(Message)

    def __init__(self, parent: QObject, seconds: float = 0.012) -> None:
        super().__init__(parent)
        self._seconds = seconds
        self._work: Iterator[object] = iter(())
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.run_slice)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Iterator[object]) -> None:
        self._work = work
        self._timer.start(0)

    def stop(self) -> None:
        self._timer.stop()
        self._work = iter(())

    def run_slice(self) -> None:
        end = time.monotonic() + self._seconds
        try:
            for _ in self._work:
                if time.monotonic() > end:
                    self.progressed.emit()
                    return
        except PotezaError as error:
            self.failed.emit(error.message)
        self.stop()
        self.progressed.emit()
        self.finished.emit()
