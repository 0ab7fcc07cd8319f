"""A connection on which Lichess sends one JSON object a line."""

from http import HTTPStatus

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtNetwork import QNetworkAccessManager, QNetworkReply

from frontend.engines.timers import single_shot_timer
from frontend.remote.lichess.api import NOT_UNDERSTOOD, Api, Failure, Request, status_of

_RETRY_MS = (250, 1000, 2000, 4000, 8000)
_SILENCE_MS = 25_000  # Lichess sends an empty line every seven seconds.
_LONGEST_LINE = 2**20
_STEADY_LINES = 3


class Stream(QObject):
    opened = pyqtSignal()
    received = pyqtSignal(bytes)
    dropped = pyqtSignal()
    """It will connect again."""
    ended = pyqtSignal(object)
    """It will not. This carries the `Failure`, or `None` if Lichess has simply closed a stream that is not kept."""

    def __init__(self, api: Api, request: Request, is_kept: bool = True) -> None:
        """A stream that `is_kept` connects again whenever it breaks or falls silent."""
        super().__init__(api)
        self.is_open = False
        self._api = api
        self._request = request._replace(accepts="application/x-ndjson")
        self._is_kept = is_kept
        # A manager opens only six connections, so streams that shared one could hold up a move.
        self._manager = QNetworkAccessManager(self)
        self._reply: QNetworkReply | None = None
        self._failures = self._lines = 0
        self._retry = single_shot_timer(self, self.start)

    def start(self) -> None:
        self.stop()
        if self._api.pause.isActive():
            self._retry.start(min(self._api.pause.remainingTime() + 1, _RETRY_MS[1]))
            return
        self._reply = self._api.send(self._request, self._manager, _SILENCE_MS if self._is_kept else 0)
        self._reply.metaDataChanged.connect(self._read)
        self._reply.readyRead.connect(self._read)
        self._reply.finished.connect(self._on_finished)

    def stop(self) -> None:
        self._retry.stop()
        reply, self._reply, self.is_open, self._lines = self._reply, None, False, 0
        if reply:
            reply.blockSignals(True)
            reply.abort()
            reply.deleteLater()

    def close(self) -> None:
        self.stop()
        self.deleteLater()

    def _read(self) -> None:
        reply = self._reply
        if reply is None or status_of(reply) != HTTPStatus.OK:
            return
        if not self.is_open:
            self.is_open = True
            self.opened.emit()
        while self._reply is reply and reply.isOpen() and reply.canReadLine():
            self._lines += 1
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
        failure = None if is_clean else self._api.failure_of(reply)
        if self._reply is not reply:
            return
        # A stream that is closed as soon as it opens counts as a failure, or we would hammer the server.
        self._failures = 0 if self._lines > _STEADY_LINES else self._failures + 1
        self.stop()
        may_pass = failure is None or failure.status in (0, HTTPStatus.TOO_MANY_REQUESTS) or failure.status >= 500
        if self._is_kept and may_pass:
            self._retry.start(_RETRY_MS[min(max(self._failures - 1, 0), len(_RETRY_MS) - 1)])
            self.dropped.emit()
        else:
            self.ended.emit(failure)
