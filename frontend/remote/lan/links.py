"""How a player's messages reach the room: through a WebSocket, or inside the host's own process."""

from collections.abc import Callable

from PyQt6 import sip
from PyQt6.QtCore import QObject, Qt, QUrl, pyqtSignal
from PyQt6.QtNetwork import QAbstractSocket, QNetworkProxy, QTcpSocket
from PyQt6.QtWebSockets import QWebSocket

from frontend.engines.timers import single_shot_timer
from frontend.remote.lan import messages
from frontend.remote.lan.channel import Greeting
from frontend.remote.lan.invitation import Address
from frontend.remote.lan.messages import Keys, Reason, Refusal
from frontend.remote.lan.room import Room, Ticket
from frontend.remote.lan.wire import Wire
from frontend.required import required

_RETRY_MS = (250, 500, 1000, 2000)


class Link(QObject):
    """Once it is started, it connects again whenever it has been dropped."""

    opened = pyqtSignal()
    dropped = pyqtSignal()
    received = pyqtSignal(str)

    def start(self) -> None:
        raise NotImplementedError

    def send(self, text: str) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        raise NotImplementedError


class SocketLink(Link):
    """It counts as opened when the handshake is done. Before that, it believes nothing but a refusal."""

    _data_came = pyqtSignal()

    def __init__(self, address: Callable[[], Address]) -> None:
        super().__init__()
        self._address = address
        self._wire: Wire | None = None
        self._greeting: Greeting | None = None
        self._failures = 0
        self._retry = single_shot_timer(self, self.start)
        self._silence = single_shot_timer(self, self._on_dropped)

    def start(self) -> None:
        self.stop()
        socket = QWebSocket()
        socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        socket.connected.connect(self._watch_for_floods)
        socket.connected.connect(self._say_hello)
        socket.stateChanged.connect(self._on_state)
        self._wire = wire = Wire(socket, messages.MOST_HOST_BYTES, self)
        wire.heard_in_clear.connect(self._on_answer)
        wire.heard.connect(self._on_text)
        wire.spoiled.connect(self._on_dropped)
        self._silence.start(messages.SILENCE_SECONDS * 1000)
        socket.open(QUrl(f"ws://{self._address().authority}/ws"))

    def send(self, text: str) -> None:
        if self._wire and self._wire.channel:
            self._wire.send(text)

    def stop(self) -> None:
        self._retry.stop()
        self._silence.stop()
        if wire := self._wire:
            self._wire = self._greeting = None
            wire.socket.blockSignals(True)
            wire.socket.abort()
            wire.deleteLater()

    def _watch_for_floods(self) -> None:
        """On Windows the wire's own timer does not fire for as long as the host floods it."""
        wire = required(self._wire)
        self._data_came.connect(wire.check_backlog)
        for part in wire.socket.children():
            if isinstance(part, QTcpSocket):
                part.readyRead.connect(self._data_came)
            # PyQt lets go of the part altogether, or Qt would print a warning when the WebSocket closes.
            part.destroyed.disconnect()
            sip.setdeleted(part)

    def _say_hello(self) -> None:
        self._greeting = Greeting(self._address())
        required(self._wire).send(messages.encode(self._greeting.hello))

    def _on_answer(self, text: str) -> None:
        try:
            answer = messages.from_host(text)
            if isinstance(answer, Keys):
                required(self._wire).channel = required(self._greeting).finish(answer)
        except ValueError:
            answer = Refusal(Reason.INVITATION)
        if isinstance(answer, Keys):
            self.opened.emit()
        elif isinstance(answer, Refusal):
            self.received.emit(messages.encode(answer))

    def _on_text(self, text: str) -> None:
        self._failures = 0
        self._silence.start(messages.SILENCE_SECONDS * 1000)
        self.received.emit(text)

    def _on_state(self, state: QAbstractSocket.SocketState) -> None:
        if state is QAbstractSocket.SocketState.UnconnectedState:
            self._on_dropped()

    def _on_dropped(self) -> None:
        self.stop()
        self._retry.start(_RETRY_MS[min(self._failures, len(_RETRY_MS) - 1)])
        self._failures += 1
        self.dropped.emit()


class _LocalPeer(QObject):
    sent = pyqtSignal(str)

    def send(self, text: str) -> None:
        self.sent.emit(text)

    def close(self) -> None:
        pass


class LocalLink(Link):
    """The room's answers wait for the event loop, as they would on a network."""

    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room
        self._peer = _LocalPeer(self)
        self._peer.sent.connect(self.received, Qt.ConnectionType.QueuedConnection)  # type: ignore[call-arg]

    def start(self) -> None:
        self._room.enter(self._peer, is_remote=False)
        self._room.vouch(self._peer, Ticket.LINK)
        self.opened.emit()

    def send(self, text: str) -> None:
        self._room.receive(self._peer, text)

    def stop(self) -> None:
        self._room.leave(self._peer)
