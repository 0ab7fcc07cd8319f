"""The host's side of the protocol: who may come in, who has a seat, and what each visitor is told.

The host's own player is a visitor like any other. The room knows no socket, only each visitor's `Peer`.
"""

import hmac
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Protocol

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config.i18n import say, speaking
from frontend.game.outcome import Side
from frontend.message import PotezaError
from frontend.play.parts import LONGEST_CHAT_LINE
from frontend.remote.lan import messages
from frontend.remote.lan.hosted_game import HostedGame
from frontend.remote.lan.messages import (
    Action,
    AwaitingConsent,
    Chat,
    FromHost,
    GameAction,
    Hello,
    Join,
    Move,
    Ping,
    Pong,
    Reason,
    Refusal,
    Said,
    State,
    Table,
    plain_name,
)
from frontend.remote.lan.page_content import PageContent, read_typed
from frontend.remote.lan.rate import Rate
from frontend.remote.plain_text import plain_line

MOST_WATCHERS = 16
MOST_STRANGERS = 8
"""Visitors that have not been let in yet."""
MESSAGES_A_SECOND, MESSAGES_AT_ONCE = 20, 60
_SHORTEST_SECRET = 16
_MOST_LANGUAGES = 5
_REVISIONS_A_RUN = 10**9
_HOST, _GUEST = range(2)


class Peer(Protocol):
    def send(self, text: str) -> None: ...

    def close(self) -> None: ...


class Ticket(Enum):
    """What a visitor has shown in the handshake."""

    LINK = auto()
    WATCHERS_LINK = auto()
    CODE = auto()


@dataclass(frozen=True, slots=True)
class SavedRoom:
    table: Table
    key: str
    watchers_key: str
    pin: str
    host_side: Side
    secrets: tuple[str, str]
    """The host's and the guest's, which is empty while that seat is free."""
    handled: tuple[int, int] = (0, 0)
    runs: int = 0


@dataclass(eq=False)
class Visitor:
    peer: Peer
    heard_at: float
    rate: Rate | None
    ticket: Ticket | None = None
    join: Join | None = None
    is_admitted: bool = False
    seat: int | None = None
    theme: object = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return plain_name(self.join.name) if self.join else ""

    @property
    def languages(self) -> tuple[str, ...]:
        return self.join.languages[:_MOST_LANGUAGES] if self.join else ()


def _same(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


class Room(QObject):
    changed = pyqtSignal()
    """Someone is asking for consent or no longer is, or the guest has seen the result."""

    def __init__(self, saved: SavedRoom, store: Callable[[SavedRoom], None], page: PageContent) -> None:
        """`store` is called before anyone hears of a change, so that a restart takes nothing back.

        The caller must store `saved` once before the first visitor enters.
        """
        super().__init__()
        self._saved = replace(saved, runs=saved.runs + 1)
        self._store = store
        self._page = page
        self._revision = self._saved.runs * _REVISIONS_A_RUN
        self._ended_at_revision = self._revision
        self._visitors: dict[Peer, Visitor] = {}
        self.is_settled = False
        """Whether the game is over and the guest knows it."""
        self._begin(saved.table)
        self._heartbeat = QTimer(self)
        self._heartbeat.timeout.connect(self.beat)
        self._heartbeat.start(messages.HEARTBEAT_SECONDS * 1000)
        page.changed.connect(self._tell_all)

    @property
    def saved(self) -> SavedRoom:
        return replace(self._saved, table=self._game.table)

    @property
    def applicant(self) -> Visitor | None:
        """Someone who has given the short code, and waits for the host's consent."""
        return next((one for one in self._visitors.values() if one.join and not one.is_admitted), None)

    def enter(self, peer: Peer, is_remote: bool = True) -> None:
        strangers = [one for one in self._visitors.values() if not one.is_admitted]
        if len(strangers) >= MOST_STRANGERS:
            self._refuse(min(strangers, key=lambda one: one.join is not None), Reason.FULL)
        rate = Rate(MESSAGES_A_SECOND, MESSAGES_AT_ONCE) if is_remote else None
        self._visitors[peer] = Visitor(peer, time.perf_counter(), rate)

    def vouch(self, peer: Peer, ticket: Ticket) -> None:
        """The handshake is done. From now on, only someone who has this ticket can speak through the peer."""
        if visitor := self._visitors.get(peer):
            visitor.ticket = ticket

    def turn_away(self, peer: Peer, reason: Reason) -> None:
        if visitor := self._visitors.get(peer):
            self._refuse(visitor, reason)

    def leave(self, peer: Peer) -> None:
        if (visitor := self._visitors.pop(peer, None)) and visitor.is_admitted:
            self._tell_all()
        elif visitor:
            self.changed.emit()

    def receive(self, peer: Peer, text: str) -> None:
        if (visitor := self._visitors.get(peer)) is None or visitor.ticket is None:
            return
        if visitor.rate and not visitor.rate.allows():
            self._refuse(visitor, Reason.FLOOD)
            return
        try:
            message = messages.from_visitor(text)
        except ValueError:
            message = None
        if message is None or isinstance(message, Hello):
            self._refuse(visitor, Reason.RUBBISH)
        elif isinstance(message, Join):
            self._greet(visitor, message)
        elif isinstance(message, Pong):
            self._on_pong(visitor, message.revision)
        elif visitor.seat is not None:
            self._act(visitor, visitor.seat, message)
        elif visitor.is_admitted:  # An action that has overtaken its player's greeting is sent again later.
            self._refuse(visitor, Reason.RUBBISH)
        if visitor.join:
            visitor.heard_at = time.perf_counter()

    def answer_applicant(self, visitor: Visitor, consents: bool) -> None:
        if visitor.peer in self._visitors and consents:
            self._admit(visitor)
        elif visitor.peer in self._visitors:
            self._refuse(visitor, Reason.DECLINED)
        self.changed.emit()

    def free_seat(self) -> None:
        """Offers the seat of a guest who is away, perhaps on another device by now, to all who have the link."""
        if not self._is_present(_GUEST):
            self._saved = replace(self._saved, secrets=(self._saved.secrets[_HOST], ""))
            self._save_and_tell()

    def beat(self) -> None:
        for visitor in list(self._visitors.values()):
            silence = time.perf_counter() - visitor.heard_at
            if visitor.rate and silence > messages.SILENCE_SECONDS:
                if visitor.seat is not None:
                    self._game.refund(self._side_of(visitor.seat), silence)
                self.leave(visitor.peer)
                visitor.peer.close()
            else:
                self._send(visitor, Ping())

    def close(self) -> None:
        self._heartbeat.stop()
        self._page.changed.disconnect(self._tell_all)
        self._game.set_present((False, False))
        self._save()
        visitors, self._visitors = self._visitors, {}
        for visitor in visitors.values():
            self._send(visitor, Refusal(Reason.CLOSED))
            visitor.peer.close()
        self._game.close()

    def _begin(self, table: Table) -> None:
        self._game = HostedGame(table, self._side_of(_GUEST))
        self._game.changed.connect(self._save_and_tell)

    def _side_of(self, seat: int) -> Side:
        return self._saved.host_side.other if seat else self._saved.host_side

    def _is_present(self, seat: int) -> bool:
        return any(visitor.seat == seat for visitor in self._visitors.values())

    def _seat_of(self, visitor: Visitor) -> int | None:
        if visitor.join is None or visitor.ticket is Ticket.WATCHERS_LINK:
            return None
        given = visitor.join.secret
        return next((seat for seat, secret in enumerate(self._saved.secrets) if _same(given, secret)), None)

    def _may_sit(self, visitor: Visitor) -> bool:
        is_free = not self._saved.secrets[_GUEST]
        return is_free and visitor.ticket is not Ticket.WATCHERS_LINK and self._seat_of(visitor) is None

    def _greet(self, visitor: Visitor, join: Join) -> None:
        if visitor.is_admitted and not (join.wants_seat and self._may_sit(visitor)):
            self._tell(visitor)
        elif len(join.secret) < _SHORTEST_SECRET:
            self._refuse(visitor, Reason.RUBBISH)
        else:
            visitor.join = join
            if visitor.is_admitted or visitor.ticket is not Ticket.CODE or self._seat_of(visitor) is not None:
                self._admit(visitor)
            else:
                self._send(visitor, AwaitingConsent())
                self.changed.emit()

    def _admit(self, visitor: Visitor) -> None:
        assert visitor.join
        if visitor.join.wants_seat and self._may_sit(visitor):
            self._saved = replace(self._saved, secrets=(self._saved.secrets[_HOST], visitor.join.secret))
            if visitor.name:
                self._game.rename(self._side_of(_GUEST), visitor.name)
            self._save()
        seat = self._seat_of(visitor)
        if seat is None and self._watchers() >= MOST_WATCHERS:
            self._refuse(visitor, Reason.FULL)
            return
        replaced = [one for one in self._visitors.values() if seat is not None and one.seat == seat]
        visitor.is_admitted, visitor.seat = True, seat
        for one in replaced:
            self._refuse(one, Reason.REPLACED)
        self._tell_all()

    def _watchers(self) -> int:
        return sum(one.is_admitted and one.seat is None for one in self._visitors.values())

    def _refuse(self, visitor: Visitor, reason: Reason) -> None:
        self._send(visitor, Refusal(reason))
        self.leave(visitor.peer)
        visitor.peer.close()

    def _on_pong(self, visitor: Visitor, revision: int) -> None:
        if visitor.is_admitted and revision < self._revision:
            self._tell(visitor)
        knows_result = visitor.seat == _GUEST and self._game.game.outcome and revision >= self._ended_at_revision
        if knows_result and not self.is_settled:
            self.is_settled = True
            self.changed.emit()

    def _act(self, visitor: Visitor, seat: int, action: Action) -> None:
        handled, side = list(self._saved.handled), self._side_of(seat)
        if action.number <= handled[seat]:
            self._tell(visitor)
            return
        handled[seat] = action.number
        self._saved = replace(self._saved, handled=(handled[0], handled[1]))
        if isinstance(action, Chat):
            table, text = self._game.table, plain_line(action.text, LONGEST_CHAT_LINE)
            said = Said(table.names[side] or self._game.game.rules.side_names[side], text, side)
            self._game.change(chat=(*table.chat, said)[-messages.MOST_CHAT_LINES :] if text else table.chat)
        elif refusal := self._play(visitor, side, action):
            self._send(visitor, refusal)
        if self._game.wants_rematch:
            self._begin_rematch()
        self._save_and_tell()

    def _play(self, visitor: Visitor, side: Side, action: GameAction) -> Refusal | None:
        if isinstance(action, Move) and action.is_typed:
            with speaking(visitor.languages):
                try:
                    action = replace(action, move=read_typed(self._game.game, side, action.move))
                except PotezaError as error:
                    return Refusal(Reason.MOVE, detail=say(error.message))
        is_done = self._saved.secrets[_GUEST] and self._game.act(side, action, self._revision)
        return None if is_done else Refusal(Reason.MOVE)

    def _begin_rematch(self) -> None:
        old = self._game.table
        self._game.close()
        self._saved, self.is_settled = replace(self._saved, host_side=self._saved.host_side.other), False
        self._begin(replace(old, game=old.game + 1, names=old.names[::-1], moves=(), clocks=(), outcome=None))

    def _save(self) -> None:
        self._store(self.saved)

    def _save_and_tell(self) -> None:
        self._save()
        self._tell_all()

    def _present(self) -> tuple[bool, bool]:
        host, guest = map(self._is_present, (_HOST, _GUEST))
        return (guest, host) if self._saved.host_side else (host, guest)

    def _tell_all(self) -> None:
        self._game.set_present(self._present() if self._saved.secrets[_GUEST] else (False, False))
        self._revision += 1
        if self._game.game.outcome is None:
            self._ended_at_revision = self._revision + 1
        table = self._game.table
        # The players come first, and the host, whose own window is the slowest, is the last of them.
        for visitor in sorted(self._visitors.values(), key=lambda one: (one.seat is None, one.seat == _HOST)):
            if visitor.is_admitted:
                self._tell(visitor, table)

    def _tell(self, visitor: Visitor, table: Table | None = None) -> None:
        table, game, view = table or self._game.table, self._game.game, None
        side = None if visitor.seat is None else self._side_of(visitor.seat)
        if visitor.join and visitor.join.wants_view:
            is_flipped = side is Side.SECOND
            if visitor.theme != (wanted := (is_flipped, self._page.edition)):
                visitor.theme = wanted
                self._send(visitor, self._page.theme(game.rules, is_flipped, visitor.languages))
            view = self._page.view(game, side, visitor.languages)
        state = State(
            self._revision,
            self._saved.key if visitor.ticket is Ticket.CODE else "",
            replace(table, chat=()) if side is None else table,
            side,
            0 if visitor.seat is None else self._saved.handled[visitor.seat],
            bool(self._saved.secrets[_GUEST]),
            self._present(),
            self._game.running,
            self._watchers(),
            self._may_sit(visitor),
            view,
        )
        self._send(visitor, state)

    def _send(self, visitor: Visitor, message: FromHost) -> None:
        visitor.peer.send(messages.encode(message))
