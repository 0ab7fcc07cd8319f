"""Holding a stop back until the search that it is meant for has begun.

Ethereal loses a stop that arrives before that, and never recovers. The time since the search was asked for says
nothing: the request may still lie in our own write buffer, or unread in the pipe.
"""

from collections.abc import Callable

from PyQt6.QtCore import QObject, QTimer

# From reading a request to searching, for an engine that does not report at once.
_TIME_TO_BEGIN_MS = 250


class StopGate(QObject):
    def __init__(self, parent: QObject, send_stop: Callable[[], None]) -> None:
        super().__init__(parent)
        self._send_stop = send_stop
        self._is_open = self._is_asked = False
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self.open)

    def close(self) -> None:
        """The search is over, and a stop that still waits is dropped."""
        self._timer.stop()
        self._is_open = self._is_asked = False

    def open_soon(self) -> None:
        """The engine has read the request, or has been sent it and has no way to say so."""
        self._timer.start(_TIME_TO_BEGIN_MS)

    def open(self) -> None:
        """The search has begun."""
        if not self._is_open:
            self._timer.stop()
            self._is_open = True
            if self._is_asked:
                self._send_stop()

    def ask(self) -> None:
        self._is_asked = True
        if self._is_open:
            self._send_stop()
