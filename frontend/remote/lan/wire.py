"""One WebSocket, at either end. It encrypts once it has a channel, and holds only so much for the other end."""

from PyQt6.QtCore import QByteArray, QObject, QTimer, pyqtSignal
from PyQt6.QtWebSockets import QWebSocket

from frontend.remote.lan.channel import TAG_BYTES, Channel

_READ_AT_ONCE = 2**16
_CHECK_MS = 100


class Wire(QObject):
    heard_in_clear = pyqtSignal(str)
    """Emitted with a message of the handshake."""
    heard = pyqtSignal(str)
    """Emitted with a message that the channel has opened."""
    spoiled = pyqtSignal()
    """Emitted when something has arrived that the other end of the channel cannot have sent just then."""

    def __init__(self, socket: QWebSocket, most_bytes: int, parent: QObject) -> None:
        super().__init__(parent)
        self.socket = socket
        self.channel: Channel | None = None
        self.most_unsent = _READ_AT_ONCE
        """The connection is cut when more bytes than this wait for the other end to read them."""
        socket.setParent(self)
        socket.setMaxAllowedIncomingMessageSize(most_bytes + TAG_BYTES)
        socket.setMaxAllowedIncomingFrameSize(most_bytes + TAG_BYTES)
        socket.setReadBufferSize(_READ_AT_ONCE)
        socket.textMessageReceived.connect(self._on_text)
        socket.binaryMessageReceived.connect(self._on_binary)
        # Qt answers each WebSocket ping without telling us, so the answers can pile up while we send nothing.
        timer = QTimer(self)
        timer.timeout.connect(self.check_backlog)
        timer.start(_CHECK_MS)

    def send(self, text: str) -> None:
        if self.channel:
            self.socket.sendBinaryMessage(self.channel.seal(text))
        else:
            self.socket.sendTextMessage(text)
        self.socket.flush()  # Otherwise it would wait until the window has been drawn.

    def check_backlog(self) -> None:
        if self.socket.bytesToWrite() > self.most_unsent:
            self.socket.abort()

    def _on_text(self, text: str) -> None:
        self.spoiled.emit() if self.channel else self.heard_in_clear.emit(text)

    def _on_binary(self, sealed: QByteArray) -> None:
        try:
            text = self.channel.open(sealed.data()) if self.channel else None
        except ValueError:
            text = None
        self.spoiled.emit() if text is None else self.heard.emit(text)
