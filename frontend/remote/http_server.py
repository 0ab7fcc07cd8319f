"""A very small HTTP server, which answers one GET on each connection or hands it over to WebSocket."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtNetwork import QAbstractSocket, QHostAddress, QNetworkProxy, QTcpServer, QTcpSocket

from frontend.message import Message, PotezaError, excerpt

MOST_REQUEST_BYTES = 8192
MOST_UNANSWERED = 16
_REQUEST_MS = 10_000
_ALWAYS_SENT = {
    "Cache-Control": "no-store",
    "Connection": "close",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Request(NamedTuple):
    target: str
    headers: dict[str, str]
    """By lower-case name."""

    @property
    def languages(self) -> list[str]:
        return [part.partition(";")[0] for part in self.headers.get("accept-language", "").split(",")][:10]


class Response(NamedTuple):
    body: str
    status: HTTPStatus = HTTPStatus.OK
    kind: str = "text/plain"
    headers: tuple[tuple[str, str], ...] = ()

    def encode(self) -> bytes:
        body = self.body.encode(errors="replace")
        headers = {"Content-Type": f"{self.kind}; charset=utf-8", "Content-Length": len(body), **_ALWAYS_SENT}
        lines = [f"{name}: {value}" for name, value in (*headers.items(), *self.headers)]
        return "\r\n".join([f"HTTP/1.1 {self.status.value} {self.status.phrase}", *lines, "", ""]).encode() + body


Taker = Callable[[QTcpSocket], object]
"""Takes over a socket, whose request is still unread."""
Handler = Callable[[Request, str], Response | Taker]
"""It is also given the address that the request comes from."""


class HttpServer(QObject):
    def __init__(self, parent: QObject, handler: Handler) -> None:
        super().__init__(parent)
        self._handler = handler
        self._server = QTcpServer(self)
        self._server.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        self._server.newConnection.connect(self._accept)
        self._open: dict[QTcpSocket, QTimer] = {}

    @property
    def port(self) -> int:
        """It is 0 while nothing listens."""
        return self._server.serverPort()

    def listen(self, address: str, port: int) -> None:
        """With port 0 it listens on any that is free."""
        host = QHostAddress(address)
        if host.isNull():
            raise PotezaError("“{address}” is not an IP address.", address=excerpt(address))
        if not self._server.listen(host, port):
            is_taken = self._server.serverError() is QAbstractSocket.SocketError.AddressInUseError
            reason = Message("another program is using the port") if is_taken else self._server.errorString()
            raise PotezaError(
                "Cannot listen on {address}: {reason}.", address=f"{host.toString()}:{port}", reason=reason
            )

    def stop_listening(self) -> None:
        self._server.close()

    def close(self) -> None:
        self.stop_listening()
        for socket in list(self._open):
            self._drop(socket)

    def _accept(self) -> None:
        while socket := self._server.nextPendingConnection():
            if len(self._open) >= MOST_UNANSWERED:  # The oldest goes, so that idle connections keep nobody out.
                self._drop(next(iter(self._open)))
            socket.setSocketOption(QAbstractSocket.SocketOption.LowDelayOption, 1)
            self._open[socket] = timer = QTimer(socket)
            timer.timeout.connect(partial(self._drop, socket))
            timer.start(_REQUEST_MS)
            socket.readyRead.connect(partial(self._read, socket))
            socket.disconnected.connect(partial(self._drop, socket))

    def _read(self, socket: QTcpSocket) -> None:
        if socket not in self._open or socket.state() is not QAbstractSocket.SocketState.ConnectedState:
            return
        data = bytes(socket.peek(MOST_REQUEST_BYTES))
        head, is_whole, _ = data.decode("latin-1").partition("\r\n\r\n")
        if not is_whole and len(data) < MOST_REQUEST_BYTES:
            return
        first, *lines = head.split("\r\n")
        words, pairs = first.split(), (line.partition(":") for line in lines)
        response: Response | Taker = Response("", HTTPStatus.BAD_REQUEST)
        if is_whole and len(words) == 3 and words[0] == "GET":
            request = Request(words[1], {name.lower(): value.strip() for name, _, value in pairs})
            response = self._handler(request, socket.peerAddress().toString())
        if not isinstance(response, Response):
            timer = self._open.pop(socket)
            timer.timeout.disconnect()
            timer.deleteLater()
            socket.readyRead.disconnect()
            socket.disconnected.disconnect()
            response(socket)
        else:
            socket.setReadBufferSize(MOST_REQUEST_BYTES)
            socket.readAll()
            socket.write(response.encode())
            socket.disconnectFromHost()

    def _drop(self, socket: QTcpSocket) -> None:
        if self._open.pop(socket, None):
            socket.abort()
            socket.deleteLater()
