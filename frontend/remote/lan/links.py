"""How a player's messages reach the room: through a WebSocket, or inside the host's own process."""

from collections.abc import Callable

from PyQt6.QtCore import QObject, Qt, QUrl, pyqtSignal
from PyQt6.QtNetwork import QAbstractSocket, QNetworkProxy
from PyQt6.QtWebSockets import QWebSocket

from frontend.engines.timers import single_shot_timer
from frontend.remote.lan import messages
from frontend.remote.lan.room import Room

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
    def __init__(self, authority: Callable[[], str]) -> None:
        super().__init__()
        self._authority = authority
        self._socket: QWebSocket | None = None
        self._failures = 0
        self._retry = single_shot_timer(self, self.start)
        self._silence = single_shot_timer(self, self._on_dropped)

    def start(self) -> None:
        self.stop()
        self._socket = socket = QWebSocket(parent=self)
        socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        socket.setMaxAllowedIncomingMessageSize(messages.MOST_HOST_BYTES)
        socket.setMaxAllowedIncomingFrameSize(messages.MOST_HOST_BYTES)
        socket.connected.connect(self.opened)
        socket.textMessageReceived.connect(self._on_text)
        socket.stateChanged.connect(self._on_state)
        self._silence.start(messages.SILENCE_SECONDS * 1000)
        socket.open(QUrl(f"ws://{self._authority()}/ws"))

    def send(self, text: str) -> None:
        if self._socket:
            self._socket.sendTextMessage(text)
            self._socket.flush()

    def stop(self) -> None:
        self._retry.stop()
        self._silence.stop()
        if socket := self._socket:
            self._socket = None
            socket.blockSignals(True)
            socket.abort()
            socket.deleteLater()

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
        self.opened.emit()

    def send(self, text: str) -> None:
        self._room.receive(self._peer, text)

    def stop(self) -> None:
        self._room.leave(self._peer)
