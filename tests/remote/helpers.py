"""Hosts and visitors for tests. Everything here binds and connects to 127.0.0.1."""

import base64
import json
import os
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from PyQt6.QtCore import QUrl
from PyQt6.QtWebSockets import QWebSocket

from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.remote.lan.hosting import HostTerms
from frontend.remote.lan.invitation import new_secret, read_invitation
from frontend.rules import rules_for
from frontend.ui.remote import friends
from tests.helpers import LONG

# A mate after a promotion and castling.
CHESS_GAME = (
    "e2e4 d7d5 e4d5 c7c6 d5c6 g8f6 c6b7 e7e6 g1f3 f8e7 f1e2 e8g8"
    " b7a8q f6h5 e1g1 h5f6 f3g5 f6d5 e2d3 d5b6 d1h5 b6a8 h5h7"
)
# A short mate in shogi, with a capture, a promotion and a drop.
SHOGI_GAME = "7g7f 6a7b 8h3c+ 4a4b 3c4b 5a6a G*5b"
FAMILY = "👩\u200d👩\u200d👧\u200d👦"
# A joined emoji, a skin tone, a country's flag, Scotland's flag of tags, and one that Python 3.11 does not know.
EMOJI = f"{FAMILY} 👍🏽 🇸🇮 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f \U0001fae8"


def host(user, game="chess", side=Side.FIRST, tc=None, name="Ana", fen=None):
    """Returns the link."""
    rules = rules_for(game)
    start = rules.read_position(fen) if fen else rules.start()
    session = friends.host(user.tabs, HostTerms(start, side, tc and TimeControl.parse(tc), name, "127.0.0.1"))
    user.wait(lambda: session.state)
    return session.invitation.links[0]


def join(user, link, name="Bor"):
    friends.join(user.tabs, read_invitation(link), name)
    user.wait(lambda: user.driver.session.state and user.driver.remote.has_begun == bool(user.driver.user_sides))


def agree(asker, command, other, answer="Accept"):
    asker.command(command) if command in [one.text for one in asker.window.commands.all.values()] else asker.press(
        command
    )
    other.wait(lambda: other.driver.prompt)
    other.press(answer)


def forget_seats(home):
    """Windows in one test share a folder. This stands for the next one having a folder of its own."""
    for seat in (home / "remote").glob("[!.]*"):
        seat.unlink()


def listens(link):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(link).port)) == 0


def secrets_of(hosting_user):
    room = hosting_user.driver.session.room.saved
    return [room.key, room.watchers_key, *room.secrets, f'"{room.pin}"']


def plies(user):
    return [node.position.move for node in user.driver.head.path()]


def gesture_of(position, move):
    """The names of a move's two squares, and the piece to choose if there is a choice."""
    gestures, grid = position.gestures(), position.rules.grid
    gesture = next(one for one in gestures if one.move == move)
    has_choice = sum(one[:2] == gesture[:2] for one in gestures) > 1
    return grid.name(gesture.origin), grid.name(gesture.target), gesture if has_choice else None


def play_by_mouse(user, move):
    user.wait(lambda: user.driver.can_move)
    origin, target, choice = gesture_of(user.driver.position, move)
    user.click(origin, target)
    if choice:
        user.board.chooser.buttons[choice].click()


def play(users, moves):
    """The users take turns, and each move reaches all of them."""
    for move in moves.split():
        count = len(plies(users[0]))
        play_by_mouse(next(one for one in users if one.driver.head.position.side in one.driver.user_sides), move)
        users[0].wait(lambda count=count: all(len(plies(one)) > count for one in users))


def in_thread(qtbot, function, executor=None):
    """The host lives in this thread's event loop, so a client that blocks has to run in another."""
    future = (executor or ThreadPoolExecutor(1)).submit(function)
    qtbot.waitUntil(future.done, timeout=LONG)
    return future.result()


class Visitor:
    """Speaks the protocol by hand, as docs/protocol.md describes it, and with none of Poteza's code."""

    def __init__(self, qtbot, link, origin=""):
        self.qtbot, self.heard, self.is_closed, self.secret = qtbot, [], False, new_secret()
        self.link_key = ChaCha20Poly1305(base64.b64decode(urlsplit(link).fragment + "="))
        self.nonce, self.cipher, self.sent, self.received = os.urandom(12), None, 0, 0
        self.socket = QWebSocket(origin)
        self.socket.textMessageReceived.connect(lambda text: self.hear(json.loads(text)))
        self.socket.binaryMessageReceived.connect(lambda sealed: self.hear(self.open(sealed.data())))
        self.socket.disconnected.connect(lambda: setattr(self, "is_closed", True))
        self.socket.open(QUrl(f"ws://{urlsplit(link).netloc}/ws"))
        self.wait(lambda: self.socket.isValid() or self.is_closed)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=LONG)

    def hear(self, message):
        if message["type"] == "Keys" and not message["share"]:
            nonce, sealed = bytes.fromhex(message["nonce"]), bytes.fromhex(message["sealed"])
            self.cipher = ChaCha20Poly1305(self.link_key.decrypt(nonce, sealed, b"poteza 2 keys" + self.nonce))
        elif message["type"] != "Ping":
            self.heard.append(message)

    def open(self, sealed):
        self.received += 1
        return json.loads(self.cipher.decrypt(struct.pack("<IQ", 1, self.received - 1), sealed, None))

    def seal(self, data):
        self.sent += 1
        return self.cipher.encrypt(struct.pack("<IQ", 0, self.sent - 1), data, None)

    def send(self, kind, **fields):
        text = json.dumps({"type": kind, **fields})
        self.socket.sendBinaryMessage(self.seal(text.encode())) if self.cipher else self.socket.sendTextMessage(text)

    def shake_hands(self, **fields):
        proof = self.link_key.encrypt(self.nonce, b"", b"poteza 2 hello")
        self.send("Hello", **{"version": 2, "nonce": self.nonce.hex(), "proof": proof.hex()} | fields)
        self.wait(lambda: self.cipher or self.heard)
        return self

    def hello(self, **fields):
        if self.shake_hands().cipher:
            self.send("Join", **{"secret": self.secret, "name": "Eva", "wants_seat": True} | fields)
            self.wait(lambda: self.heard)
        return self

    def act(self, kind, **fields):
        number = self.state["handled"] + 1
        self.send(kind, **{"number": number, "game": self.state["table"]["game"]} | fields)
        self.wait(lambda: self.state["handled"] >= number or self.is_closed)

    @property
    def state(self):
        return next((one for one in reversed(self.heard) if one["type"] == "State"), None)

    @property
    def moves(self):
        return [one["move"] for one in self.state["table"]["moves"]]

    @property
    def refusals(self):
        return [one["reason"] for one in self.heard if one["type"] == "Refusal"]

    def is_refused_for(self):
        self.wait(lambda: self.is_closed)
        return self.refusals[-1:]
