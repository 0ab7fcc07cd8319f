"""Requests to Lichess: one at a time beside the open streams, and none for a minute after it has asked for a pause."""

import json
from collections import deque
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlencode

from PyQt6.QtCore import QObject, Qt, QUrl, pyqtSignal
from PyQt6.QtNetwork import QNetworkAccessManager, QNetworkReply, QNetworkRequest

from frontend.engines.timers import single_shot_timer
from frontend.message import Message, excerpt
from frontend.remote.lichess import site
from frontend.required import required

PAUSE_SECONDS = 60
MOST_ANSWER_BYTES = 32 * 2**20
_LONGEST_PAUSE_SECONDS = 960
_GAP_AFTER_A_PAUSE_MS = 300
_TIMEOUT_MS = 30_000
NOT_UNDERSTOOD = Message("Lichess has sent something that Poteza does not understand.")


class Request(NamedTuple):
    method: str
    path: str
    body: Mapping[str, object] | str = ""
    """A form, or plain text."""
    accepts: str = "application/json"
    needs_token: bool = True


class Failure(NamedTuple):
    status: int
    """It is 0 if no answer came."""
    message: Message


class _Waiting(NamedTuple):
    request: Request
    done: Callable[[bytes], object]
    failed: Callable[[Failure], object]
    is_wanted: Callable[[], object]


def status_of(reply: QNetworkReply) -> int:
    return int(reply.attribute(QNetworkRequest.Attribute.HttpStatusCodeAttribute) or 0)


def _reason(body: bytes) -> str:
    try:
        fields = json.loads(body)
        return excerpt(str(fields.get("error_description") or fields["error"]), 200)
    except (ValueError, LookupError, AttributeError, RecursionError):
        return ""


class Api(QObject):
    token_refused = pyqtSignal()
    pause_changed = pyqtSignal()
    failed = pyqtSignal(Message)
    """A request has failed whose sender did not ask to hear of that."""

    def __init__(self, parent: QObject, contact: Callable[[], str]) -> None:
        super().__init__(parent)
        self.address = site.address()
        self.token = ""
        self._contact = contact
        self._manager = QNetworkAccessManager(self)
        self._queue: deque[_Waiting] = deque()
        self._reply: QNetworkReply | None = None
        self._pause_seconds, self._gap_ms = PAUSE_SECONDS, 0
        self._gap = single_shot_timer(self, self._send_next)
        self.pause = single_shot_timer(self, self._end_pause)
        self.pause.setTimerType(Qt.TimerType.PreciseTimer)

    def ask(
        self,
        request: Request,
        done: Callable[[bytes], object] = lambda body: None,
        failed: Callable[[Failure], object] | None = None,
        is_wanted: Callable[[], object] = lambda: True,
    ) -> None:
        """`done` may raise a `ValueError` for an answer that it cannot read. `is_wanted` is asked before sending."""
        self._queue.append(_Waiting(request, done, failed or (lambda one: self.failed.emit(one.message)), is_wanted))
        self._send_next()

    def send(self, request: Request, manager: QNetworkAccessManager, timeout_ms: int) -> QNetworkReply:
        """No redirect is followed, so the token goes to no other address."""
        sent, body = QNetworkRequest(QUrl(self.address + request.path)), request.body
        sent.setAttribute(
            QNetworkRequest.Attribute.RedirectPolicyAttribute, QNetworkRequest.RedirectPolicy.ManualRedirectPolicy
        )
        sent.setTransferTimeout(timeout_ms)
        headers = {"User-Agent": site.user_agent(self._contact()), "Accept": request.accepts}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        if request.method == "POST":
            headers["Content-Type"] = (
                "text/plain" if body and isinstance(body, str) else "application/x-www-form-urlencoded"
            )
        for name, value in headers.items():
            sent.setRawHeader(name.encode(), value.encode())
        data = (body if isinstance(body, str) else urlencode(body, errors="replace")).encode()
        if request.method == "POST":
            return required(manager.post(sent, data))
        return required(manager.deleteResource(sent) if request.method == "DELETE" else manager.get(sent))

    def failure_of(self, reply: QNetworkReply) -> Failure:
        """Explains a reply that has failed, and obeys it if it asks for a pause or refuses the token."""
        status = status_of(reply)
        if status < HTTPStatus.MULTIPLE_CHOICES:
            return Failure(0, Message("Lichess cannot be reached: {reason}.", reason=excerpt(reply.errorString(), 120)))
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            self._begin_pause(reply.rawHeader(b"Retry-After").data())
            return Failure(status, Message("Lichess has had too many requests. Try again in a minute."))
        if status == HTTPStatus.UNAUTHORIZED:
            if self.token and reply.request().rawHeader(b"Authorization").data().endswith(self.token.encode()):
                self.token_refused.emit()
            return Failure(status, Message("Lichess does not accept the login. Log in again."))
        reason = _reason(reply.read(4096) or b"") if reply.isOpen() else ""
        return Failure(status, Message("Lichess refuses: {reason}", reason=reason or f"HTTP {status}"))

    def close(self) -> None:
        self._queue.clear()
        if reply := self._reply:
            reply.blockSignals(True)
            reply.abort()

    def _begin_pause(self, retry_after: bytes) -> None:
        """Each refusal in a row doubles the pause, and later requests keep a distance."""
        if not self.pause.isActive():
            asked = min(int(retry_after[:6]), 86_400) if retry_after.isdigit() else 0
            self.pause.start(max(self._pause_seconds, asked) * 1000)
            self._pause_seconds = min(2 * self._pause_seconds, _LONGEST_PAUSE_SECONDS)
            self._gap_ms = _GAP_AFTER_A_PAUSE_MS
            self.pause_changed.emit()

    def _end_pause(self) -> None:
        self._send_next()
        self.pause_changed.emit()

    def _send_next(self) -> None:
        while self._queue and not (self._reply or self.pause.isActive() or self._gap.isActive()):
            waiting = self._queue.popleft()
            if waiting.request.needs_token and not self.token:
                waiting.failed(Failure(HTTPStatus.UNAUTHORIZED, Message("You are not logged in to Lichess.")))
            elif waiting.is_wanted():
                self._start(waiting)

    def _start(self, waiting: _Waiting) -> None:
        self._reply = reply = self.send(waiting.request, self._manager, _TIMEOUT_MS)
        reply.readyRead.connect(lambda: self._limit_size(reply))
        reply.finished.connect(lambda: self._on_finished(reply, waiting))

    def _limit_size(self, reply: QNetworkReply) -> None:
        if reply.bytesAvailable() > MOST_ANSWER_BYTES:
            reply.setProperty("is too long", True)
            reply.abort()

    def _on_finished(self, reply: QNetworkReply, waiting: _Waiting) -> None:
        reply.deleteLater()
        try:
            if reply.property("is too long"):
                waiting.failed(
                    Failure(0, Message("Lichess's answer is larger than {size} MB.", size=MOST_ANSWER_BYTES >> 20))
                )
            elif reply.error() is QNetworkReply.NetworkError.NoError and status_of(reply) < HTTPStatus.MULTIPLE_CHOICES:
                self._pause_seconds = PAUSE_SECONDS
                waiting.done(reply.readAll().data())
            elif (failure := self.failure_of(reply)).status == HTTPStatus.TOO_MANY_REQUESTS:
                self._queue.appendleft(waiting)
            else:
                waiting.failed(failure)
        except ValueError:
            waiting.failed(Failure(0, NOT_UNDERSTOOD))
        finally:
            self._reply = None
            if self._gap_ms:
                self._gap.start(self._gap_ms)
            self._send_next()
