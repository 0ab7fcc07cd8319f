"""Holding a stop back until the search that it is meant for has begun.

Ethereal loses a stop that arrives before that, and never recovers. Waiting a fixed time after the request is not
enough, because the request may still lie in our own write buffer, or unread in the pipe.
"""

from collections.abc import Callable

from PyQt6.QtCore import QObject, QTimer

# An engine that sends no report is assumed to be searching this long after it has read the request.
_TIME_TO_BEGIN_MS = 250


class DelayedStop(QObject):
    def __init__(self, parent: QObject, send_stop: Callable[[], None]) -> None:
        super().__init__(parent)
        self._send_stop = send_stop
        self._has_begun = self._is_wanted = False
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self.search_began)

    def reset(self) -> None:
        """The search is over, and a stop that still waits is dropped."""
        self._timer.stop()
        self._has_begun = self._is_wanted = False

    def request_delivered(self) -> None:
        """The engine has read the request, or has been sent it and has no way to say so."""
        self._timer.start(_TIME_TO_BEGIN_MS)

    def search_began(self) -> None:
        """Sends a stop that has been waiting."""
        if not self._has_begun:
            self._timer.stop()
            self._has_begun = True
            if self._is_wanted:
                self._send_stop()

    def send_when_safe(self) -> None:
        self._is_wanted = True
        if self._has_begun:
            self._send_stop()
