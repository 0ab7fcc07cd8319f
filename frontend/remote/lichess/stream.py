"""A connection on which Lichess sends one JSON object a line."""

import time
from http import HTTPStatus

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtNetwork import QNetworkAccessManager, QNetworkReply

from frontend.engines.timers import single_shot_timer
from frontend.remote.lichess.api import NOT_UNDERSTOOD, Api, Failure, Pause, Request, status_of

_RETRY_MS = (250, 1000, 2000, 4000, 8000)
_SILENCE_MS = 16_000  # Lichess sends an empty line every seven seconds.
_LONGEST_LINE = 2**20
# Lichess closes a token's event stream when another program opens it, and allows 30 openings in 10 minutes.
_RETRY_MS_WHEN_CLOSED = (*_RETRY_MS, 30_000, 60_000)
_SECONDS_CLOSINGS_COUNT = 600
_STEADY_SECONDS = 10


class Stream(QObject):
    opened = pyqtSignal()
    received = pyqtSignal(bytes)
    dropped = pyqtSignal()
    """Emitted when the stream has broken and will connect again."""
    ended = pyqtSignal(object)
    """Emitted when the stream will not connect again, with the `Failure`, or `None` if Lichess has simply closed it."""

    def __init__(self, api: Api, request: Request, is_kept: bool = True, is_urgent: bool = False) -> None:
        """A stream that `is_kept` connects again whenever it breaks or falls silent.

        One that `is_urgent` brings an opponent's moves, so it waits only after a 429 of its own.
        """
        super().__init__(api)
        self.is_open = False
        self.pause = Pause(self) if is_urgent else api.pause
        self._api = api
        self._is_urgent = is_urgent
        self._request = request._replace(accepts="application/x-ndjson")
        self._is_kept = is_kept
        # A manager opens only six connections, so streams that shared one could hold up a move.
        self._manager = QNetworkAccessManager(self)
        self._reply: QNetworkReply | None = None
        self._failures, self._opened_at = 0, 0.0
        self._closed_at: list[float] = []
        self._retry = single_shot_timer(self, self.start)

    def start(self) -> None:
        self.stop()
        if self.pause.isActive():
            self._retry.start(min(self.pause.remainingTime() + 1, _RETRY_MS[1]))
            return
        self._reply = self._api.send(self._request, self._manager, _SILENCE_MS if self._is_kept else 0)
        self._reply.metaDataChanged.connect(self._read)
        self._reply.readyRead.connect(self._read)
        self._reply.finished.connect(self._on_finished)

    @property
    def seconds_open(self) -> float:
        return time.perf_counter() - self._opened_at if self.is_open else 0

    @property
    def is_connecting(self) -> bool:
        return self._reply is not None and not self.is_open

    def stop(self) -> None:
        self._retry.stop()
        reply, self._reply, self.is_open = self._reply, None, False
        if reply:
            reply.blockSignals(True)
            reply.abort()
            reply.deleteLater()

    def drop(self, is_clean: bool = False) -> None:
        """Ends the connection, and makes a new one after a delay. It `is_clean` if Lichess has closed it."""
        delay = self._delay_after(is_clean)
        self.stop()
        self._retry.start(delay)
        self.dropped.emit()

    def close(self) -> None:
        self.stop()
        self.deleteLater()

    def _read(self) -> None:
        reply = self._reply
        if reply is None or status_of(reply) != HTTPStatus.OK:
            return
        if not self.is_open:
            self.is_open, self._opened_at = True, time.perf_counter()
            self.opened.emit()
        while self._reply is reply and reply.isOpen() and reply.canReadLine():
            if line := reply.readLine().data().strip():
                self.received.emit(line)
        if self._reply is reply and reply.bytesAvailable() > _LONGEST_LINE:
            self.stop()
            self.ended.emit(Failure(0, NOT_UNDERSTOOD))

    def _on_finished(self) -> None:
        reply = self._reply
        self._read()
        if reply is None or self._reply is not reply:
            return
        is_clean = self.is_open and reply.error() is QNetworkReply.NetworkError.NoError
        if is_clean and (rest := reply.readAll().data().strip()):
            self.received.emit(rest)
        failure = None if is_clean else self._api.failure_of(reply, self.pause)
        if self._reply is not reply:
            return
        may_pass = failure is None or failure.status in (0, HTTPStatus.TOO_MANY_REQUESTS) or failure.status >= 500
        if self._is_kept and may_pass:
            self.drop(is_clean)
        else:
            self.stop()
            self.ended.emit(failure)

    def _delay_after(self, is_clean: bool) -> int:
        """Counts a connection that has ended, and returns how many milliseconds to wait before the next."""
        now = time.perf_counter()
        if is_clean and not self._is_urgent:
            self._closed_at = [*(one for one in self._closed_at if now - one < _SECONDS_CLOSINGS_COUNT), now]
            return _RETRY_MS_WHEN_CLOSED[: len(self._closed_at)][-1]
        # A stream that breaks as soon as it opens counts as a failure, or we would hammer the server.
        self._failures = 1 if self.seconds_open > _STEADY_SECONDS else self._failures + 1
        return _RETRY_MS[: self._failures][-1]
