"""Requests to Lichess: one at a time beside the open streams, and none for a minute after it has asked for a pause.

A clock is running, so moves have a queue of their own, which only a refused move can pause.
"""

import json
import re
from collections import deque
from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlencode

from PyQt6.QtCore import QObject, Qt, QTimer, QUrl, pyqtSignal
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
    is_anonymous: bool = False
    """Whether it is sent without the token even if there is one."""
    timeout_ms: int | None = None
    """How long Lichess may be silent, if that is less than usual."""

    @property
    def is_move(self) -> bool:
        return re.fullmatch(r"/api/board/game/[^/]+/move/[^/]+", self.path) is not None


class Failure(NamedTuple):
    status: int
    """It is 0 if no answer came."""
    message: Message


class _Waiting(NamedTuple):
    request: Request
    done: Callable[[bytes], object]
    failed: Callable[[Failure], object]
    is_wanted: Callable[[], object]
    topic: object


def status_of(reply: QNetworkReply) -> int:
    return int(reply.attribute(QNetworkRequest.Attribute.HttpStatusCodeAttribute) or 0)


def _reason(body: bytes) -> str:
    try:
        fields = json.loads(body)
        return excerpt(str(fields.get("error_description") or fields["error"]), 200)
    except (ValueError, LookupError, AttributeError, RecursionError):
        return ""


class Pause(QTimer):
    """Runs for as long as Lichess wants no more requests of some kind."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setSingleShot(True)
        self.setTimerType(Qt.TimerType.PreciseTimer)
        self._seconds = PAUSE_SECONDS

    def obey(self, refusal: QNetworkReply) -> None:
        """Begins the pause that a 429 asks for. Each one in a row doubles it."""
        if not self.isActive():
            retry_after = refusal.rawHeader(b"Retry-After").data()
            asked = min(int(retry_after[:6]), 86_400) if retry_after.isdigit() else 0
            self.start(max(self._seconds, asked) * 1000)
            self._seconds = min(2 * self._seconds, _LONGEST_PAUSE_SECONDS)

    def note_success(self) -> None:
        self._seconds = PAUSE_SECONDS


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
        self._moves, self._others = _Queue(self, gap_ms=0), _Queue(self, _GAP_AFTER_A_PAUSE_MS)
        self.pause, self.move_pause = self._others.pause, self._moves.pause

    def ask(
        self,
        request: Request,
        done: Callable[[bytes], object] = lambda body: None,
        failed: Callable[[Failure], object] | None = None,
        is_wanted: Callable[[], object] = lambda: True,
        topic: object = None,
    ) -> None:
        """Sends the request in its turn, if it still `is_wanted`. It replaces a waiting one of the same `topic`.

        `done` may raise a `ValueError` for an answer that it cannot read.
        """
        waiting = _Waiting(request, done, failed or (lambda one: self.failed.emit(one.message)), is_wanted, topic)
        (self._moves if request.is_move else self._others).add(waiting)

    def send(self, request: Request, manager: QNetworkAccessManager, timeout_ms: int) -> QNetworkReply:
        """No redirect is followed, so the token goes to no other address."""
        sent, body = QNetworkRequest(QUrl(self.address + request.path)), request.body
        sent.setAttribute(
            QNetworkRequest.Attribute.RedirectPolicyAttribute, QNetworkRequest.RedirectPolicy.ManualRedirectPolicy
        )
        # HTTP/2 would put each new attempt on the same connection, even after that has died in silence.
        sent.setAttribute(QNetworkRequest.Attribute.Http2AllowedAttribute, False)
        sent.setTransferTimeout(timeout_ms)
        headers = {"User-Agent": site.user_agent(self._contact()), "Accept": request.accepts}
        if self.token and not request.is_anonymous:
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

    def failure_of(self, reply: QNetworkReply, own_pause: Pause) -> Failure:
        """Explains a reply that has failed, and obeys it if it asks for a pause or refuses the token."""
        status = status_of(reply)
        if status < HTTPStatus.MULTIPLE_CHOICES:
            self._moves.is_link_suspect = self._others.is_link_suspect = True
            return Failure(0, Message("Lichess cannot be reached: {reason}.", reason=excerpt(reply.errorString(), 120)))
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            own_pause.obey(reply)
            self.pause.obey(reply)
            self.pause_changed.emit()
            return Failure(status, Message("Lichess has had too many requests. Try again in a minute."))
        if status == HTTPStatus.UNAUTHORIZED:
            if self.token and reply.request().rawHeader(b"Authorization").data().endswith(self.token.encode()):
                self.token_refused.emit()
            return Failure(status, Message("Lichess does not accept the login. Log in again."))
        reason = _reason(reply.read(4096) or b"") if reply.isOpen() else ""
        return Failure(status, Message("Lichess refuses: {reason}", reason=reason or f"HTTP {status}"))

    def close(self) -> None:
        self._moves.close()
        self._others.close()


class _Queue(QObject):
    """Sends its requests one at a time. One that gets a 429 is sent again after the pause."""

    def __init__(self, api: Api, gap_ms: int) -> None:
        """Once there has been a pause, requests keep `gap_ms` apart."""
        super().__init__(api)
        self.is_link_suspect = False
        """Whether some connection has broken, so that the one which this queue keeps open may be dead too."""
        self.pause = Pause(self)
        self.pause.timeout.connect(self._end_pause)
        self._api = api
        self._manager = QNetworkAccessManager(self)
        self._waiting: deque[_Waiting] = deque()
        self._reply: QNetworkReply | None = None
        self._gap = single_shot_timer(self, self._send_next)
        self._gap.setInterval(gap_ms)
        self._keeps_gaps = False

    def add(self, waiting: _Waiting) -> None:
        if waiting.topic is not None:
            self._waiting = deque(one for one in self._waiting if one.topic != waiting.topic)
        self._waiting.append(waiting)
        self._send_next()

    def close(self) -> None:
        self._waiting.clear()
        if reply := self._reply:
            reply.blockSignals(True)
            reply.abort()

    def _end_pause(self) -> None:
        self._keeps_gaps = bool(self._gap.interval())
        self._send_next()
        self._api.pause_changed.emit()

    def _send_next(self) -> None:
        while self._waiting and not (self._reply or self.pause.isActive() or self._gap.isActive()):
            waiting = self._waiting.popleft()
            if waiting.request.needs_token and not self._api.token:
                waiting.failed(Failure(HTTPStatus.UNAUTHORIZED, Message("You are not logged in to Lichess.")))
            elif waiting.is_wanted():
                self._start(waiting)

    def _start(self, waiting: _Waiting) -> None:
        if self.is_link_suspect:
            self._manager.deleteLater()
            self._manager, self.is_link_suspect = QNetworkAccessManager(self), False
        self._reply = reply = self._api.send(waiting.request, self._manager, waiting.request.timeout_ms or _TIMEOUT_MS)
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
                self.pause.note_success()
                waiting.done(reply.readAll().data())
            elif (failure := self._api.failure_of(reply, self.pause)).status != HTTPStatus.TOO_MANY_REQUESTS:
                waiting.failed(failure)
            elif waiting.topic is None or all(one.topic != waiting.topic for one in self._waiting):
                self._waiting.appendleft(waiting)
        except ValueError:
            waiting.failed(Failure(0, NOT_UNDERSTOOD))
        finally:
            self._reply = None
            if self._keeps_gaps:
                self._gap.start()
            self._send_next()
