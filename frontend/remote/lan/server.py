"""The host's one port, which serves the page, the game as a file, and the WebSocket."""

import base64
import functools
import hashlib
import json
import re
from http import HTTPStatus
from pathlib import Path

from PyQt6 import sip
from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtNetwork import QTcpSocket
from PyQt6.QtWebSockets import QWebSocket, QWebSocketServer

from frontend.config.i18n import current_language, speaking, tr
from frontend.remote.http_server import HttpServer, Request, Response, Taker
from frontend.remote.lan import messages
from frontend.remote.lan.hosted_game import game_of
from frontend.remote.lan.page_texts import page_texts
from frontend.remote.lan.rate import Rate
from frontend.remote.lan.room import Room
from frontend.rules.formats import usual_format

REQUESTS_A_SECOND, REQUESTS_AT_ONCE = 5, 50
"""For each address."""
_MOST_ADDRESSES = 256
_MOST_UNSENT_BYTES = 8 * 2**20
_CLOSING_MS = 1000
_PAGE = Path(__file__).with_name("page")


class _SocketPeer(QObject):
    def __init__(self, socket: QWebSocket, room: Room, parent: QObject) -> None:
        super().__init__(parent)
        self._socket = socket
        self._room = room
        socket.setParent(self)
        socket.setMaxAllowedIncomingMessageSize(messages.MOST_VISITOR_BYTES)
        socket.setMaxAllowedIncomingFrameSize(messages.MOST_VISITOR_BYTES)
        socket.textMessageReceived.connect(self._on_text)
        socket.binaryMessageReceived.connect(self._on_binary)
        socket.disconnected.connect(self._on_disconnected)
        room.enter(self)

    def send(self, text: str) -> None:
        if self._socket.bytesToWrite() < _MOST_UNSENT_BYTES:  # A visitor who reads nothing is soon dropped as silent.
            self._socket.sendTextMessage(text)
            self._socket.flush()  # Otherwise it would wait until the host's own window has been drawn.

    def close(self) -> None:
        self._socket.close()
        QTimer.singleShot(_CLOSING_MS, self.deleteLater)

    def _on_text(self, text: str) -> None:
        self._room.receive(self, text)

    def _on_binary(self) -> None:
        self._room.receive(self, "")

    def _on_disconnected(self) -> None:
        self._room.leave(self)
        self.deleteLater()


class Server(QObject):
    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room
        self._rates: dict[str, Rate] = {}
        self.http = HttpServer(self, self._answer)
        self._sockets = QWebSocketServer("Poteza", QWebSocketServer.SslMode.NonSecureMode, self)
        self._sockets.newConnection.connect(self._accept)

    def close(self) -> None:
        self.http.close()

    def _upgrade(self, socket: QTcpSocket) -> None:
        """PyQt lets go of the socket altogether, or Qt would print a warning when the WebSocket closes it."""
        socket.destroyed.disconnect()
        self._sockets.handleConnection(socket)
        sip.setdeleted(socket)

    def _accept(self) -> None:
        while socket := self._sockets.nextPendingConnection():
            _SocketPeer(socket, self._room, self)

    def _answer(self, request: Request, sender: str) -> Response | Taker:
        if len(self._rates) > _MOST_ADDRESSES:
            self._rates.clear()
        rate = self._rates.setdefault(sender, Rate(REQUESTS_A_SECOND, REQUESTS_AT_ONCE))
        if not rate.allows():
            return Response("", HTTPStatus.TOO_MANY_REQUESTS)
        token, _, name = request.target.partition("?")[0][1:].partition("/")
        if request.target == "/ws" and request.headers.get("upgrade", "").lower() == "websocket":
            # Only a browser names an origin, and it cannot be made to name a false one.
            if request.headers.get("origin", "") not in ("", f"http://{request.headers.get('host')}"):
                return Response("", HTTPStatus.FORBIDDEN)
            return self._upgrade
        with speaking(request.languages):
            if self._room.is_token(token) and not name:
                return _page()
            if self._room.is_token(token) and name == "game":
                return self._game_file()
            return Response(tr(messages.REFUSALS[messages.Reason.INVITATION]), HTTPStatus.NOT_FOUND)

    def _game_file(self) -> Response:
        game = game_of(self._room.saved.table)
        written_as = usual_format(game.rules)
        disposition = f'attachment; filename="poteza-{game.tags["Date"]}{written_as.suffixes[0]}"'
        return Response(
            written_as.write(game), kind="application/octet-stream", headers=(("Content-Disposition", disposition),)
        )


@functools.cache
def _part(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _page() -> Response:
    """The page is one response. Its policy lets it run only its own script, and reach only its own host."""
    parts = {"style": _part("page.css"), "script": "\n".join(map(_part, ("board.js", "link.js", "page.js")))}
    style, script = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in parts.values())
    settings = {"version": messages.VERSION, "silence": messages.SILENCE_SECONDS, "texts": page_texts()}
    parts |= {"language": current_language(), "settings": json.dumps(settings).replace("<", "\\u003c")}
    policy = (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:;"
        " connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    )
    page = re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _part("index.html"))
    return Response(page, kind="text/html", headers=(("Content-Security-Policy", policy),))
