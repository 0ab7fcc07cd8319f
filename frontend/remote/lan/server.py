"""The host's one port, which serves the page and the WebSocket. Nothing about the game goes over plain HTTP."""

import base64
import functools
import hashlib
import json
import re
from http import HTTPStatus
from pathlib import Path

from PyQt6 import sip
from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtNetwork import QTcpSocket
from PyQt6.QtWebSockets import QWebSocket, QWebSocketServer

from frontend.config.i18n import current_language, speaking, tr
from frontend.engines.timers import single_shot_timer
from frontend.play.parts import LONGEST_CHAT_LINE
from frontend.remote.http_server import HttpServer, Request, Response, Taker
from frontend.remote.lan import channel, messages
from frontend.remote.lan.invitation import OLD_LINK
from frontend.remote.lan.messages import Hello, Reason, VersionError
from frontend.remote.lan.page_texts import page_texts
from frontend.remote.lan.rate import Rates
from frontend.remote.lan.room import Room, Ticket
from frontend.remote.lan.wire import Wire

REQUESTS_A_SECOND, REQUESTS_AT_ONCE = 5, 50
"""For each address."""
CODE_TRIES_A_SECOND, CODE_TRIES_AT_ONCE = 1 / 60, 5
"""For each address."""
_CLOSING_MS = 1000
_PAGE = Path(__file__).with_name("page")
_SCRIPTS = "rfc8439.js", "channel.js", "link.js", "memory.js", "board.js", "players.js", "chat.js", "page.js"


class _SocketPeer(QObject):
    """It answers the visitor's handshake, and then carries messages between the visitor and the room."""

    def __init__(self, socket: QWebSocket, room: Room, code_tries: Rates, parent: QObject) -> None:
        super().__init__(parent)
        self._room = room
        self._may_try_code = functools.partial(code_tries.allows, socket.peerAddress().toString())
        self.wire = wire = Wire(socket, messages.MOST_VISITOR_BYTES, self)
        wire.heard_in_clear.connect(self._on_hello)
        wire.heard.connect(self._on_message)
        wire.spoiled.connect(self._on_spoiled)
        socket.disconnected.connect(self._on_disconnected)
        room.enter(self)

    def send(self, text: str) -> None:
        self.wire.send(text)

    def close(self) -> None:
        self.wire.blockSignals(True)
        self.wire.socket.close()
        # Qt would keep the connection, and whatever arrives on it, until the visitor chose to close it too.
        single_shot_timer(self, self.wire.socket.abort).start(_CLOSING_MS)

    def _on_hello(self, text: str) -> None:
        try:
            hello = messages.from_visitor(text)
            refusal = self._shake_hands(hello) if isinstance(hello, Hello) else Reason.RUBBISH
        except ValueError as error:
            refusal = Reason.VERSION if isinstance(error, VersionError) else Reason.RUBBISH
        if refusal:
            self._room.turn_away(self, refusal)

    def _shake_hands(self, hello: Hello) -> Reason | None:
        saved = self._room.saved
        links = {Ticket.LINK: saved.key, Ticket.WATCHERS_LINK: saved.watchers_key}
        if ticket := next((one for one, key in links.items() if channel.proves(hello, key)), None):
            keys, opened = channel.answer_link(hello, links[ticket])
        elif not hello.share:
            return Reason.INVITATION
        elif self._may_try_code():
            ticket, (keys, opened) = Ticket.CODE, channel.answer_code(hello, saved.pin)
        else:
            return Reason.TRIES
        self.send(messages.encode(keys))
        self.wire.channel = opened
        self._room.vouch(self, ticket)
        return None

    def _on_message(self, text: str) -> None:
        self.wire.most_unsent = 2 * messages.MOST_HOST_BYTES  # Only someone who is invited can have sent it.
        self._room.receive(self, text)

    def _on_spoiled(self) -> None:
        self._room.turn_away(self, Reason.GARBLED)

    def _on_disconnected(self) -> None:
        self._room.leave(self)
        self.deleteLater()


class Server(QObject):
    _data_came = pyqtSignal()
    """Emitted when any WebSocket has something to read. Qt does not say which connection belongs to which."""

    def __init__(self, room: Room) -> None:
        super().__init__()
        self._room = room
        self._requests = Rates(REQUESTS_A_SECOND, REQUESTS_AT_ONCE)
        self._code_tries = Rates(CODE_TRIES_A_SECOND, CODE_TRIES_AT_ONCE)
        self.http = HttpServer(self, self._answer)
        self._sockets = QWebSocketServer("Poteza", QWebSocketServer.SslMode.NonSecureMode, self)
        self._sockets.newConnection.connect(self._accept)

    def close(self) -> None:
        self.http.close()

    def _upgrade(self, socket: QTcpSocket) -> None:
        """PyQt lets go of the socket altogether, or Qt would print a warning when the WebSocket closes it."""
        socket.readyRead.connect(self._data_came)
        socket.destroyed.disconnect()
        self._sockets.handleConnection(socket)
        sip.setdeleted(socket)

    def _accept(self) -> None:
        while socket := self._sockets.nextPendingConnection():
            peer = _SocketPeer(socket, self._room, self._code_tries, self)
            # On Windows the wire's own timer does not fire for as long as a visitor floods it.
            self._data_came.connect(peer.wire.check_backlog)

    def _answer(self, request: Request, sender: str) -> Response | Taker:
        if not self._requests.allows(sender):
            return Response("", HTTPStatus.TOO_MANY_REQUESTS)
        path = request.target.partition("?")[0]
        if request.target == "/ws" and request.headers.get("upgrade", "").lower() == "websocket":
            # Only a browser names an origin, and it cannot be made to name a false one.
            if request.headers.get("origin", "") not in ("", f"http://{request.headers.get('host')}"):
                return Response("", HTTPStatus.FORBIDDEN)
            return self._upgrade
        with speaking(request.languages):
            if path == "/":
                return _page(request.headers.get("host", ""))
            if re.fullmatch(r"/\w{22}(/game)?", path):
                return Response(tr(OLD_LINK), HTTPStatus.GONE)
            return Response(tr(messages.REFUSALS[Reason.INVITATION]), HTTPStatus.NOT_FOUND)


@functools.cache
def _part(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _page(host: str) -> Response:
    """The page is the same for every game. Its policy lets it run only its own script, and reach only its own host."""
    parts = {"style": _part("page.css"), "script": "\n".join(map(_part, _SCRIPTS))}
    style, script = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in parts.values())
    settings = {
        "version": messages.VERSION,
        "silence": messages.SILENCE_SECONDS,
        "longestName": messages.LONGEST_NAME,
        "longestLine": LONGEST_CHAT_LINE,
        "texts": page_texts(),
    }
    # Safari 15 does not count a WebSocket as 'self'. A policy cannot name an IPv6 address, so that gets the scheme.
    socket = f"ws://{host}" if re.fullmatch(r"[a-zA-Z0-9.-]+(:[0-9]+)?", host) else "ws:"
    parts |= {"language": current_language(), "settings": json.dumps(settings).replace("<", "\\u003c")}
    policy = (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:;"
        f" connect-src {socket}; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    )
    page = re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], _part("index.html"))
    return Response(page, kind="text/html", headers=(("Content-Security-Policy", policy),))
