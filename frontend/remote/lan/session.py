"""A player's side of the protocol. A session lasts through dropped links and rematches."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.game.outcome import ON_THE_BOARD, Ending
from frontend.game.rules import Position
from frontend.message import Message, PotezaError, excerpt
from frontend.remote.lan import messages
from frontend.remote.lan.hosted_game import control_of
from frontend.remote.lan.invitation import Address, is_key
from frontend.remote.lan.links import Link
from frontend.remote.lan.messages import (
    REFUSALS,
    Action,
    Answer,
    AwaitingConsent,
    Join,
    Move,
    Offer,
    OfferKind,
    Ping,
    Pong,
    Reason,
    Refusal,
    State,
)
from frontend.remote.lan.record import SeatFile
from frontend.rules import GAMES, rules_for

_WORTH_ANOTHER_TRY = (Reason.CLOSED, Reason.FLOOD, Reason.GARBLED)
_NEEDS_NEW_LINK = Message(
    "Games are encrypted now, so this one needs a new link. Your friend gets it by opening the game in an updated"
    " Poteza. Paste it here to play on."
)


class Session(QObject):
    changed = pyqtSignal()

    def __init__(self, file: SeatFile, link: Link) -> None:
        super().__init__()
        self.file = file
        self.link = link
        self.state: State | None = None
        """The latest, which has been checked against the rules."""
        self.received_at = 0.0
        self.is_started = self.is_connected = self.is_awaiting_consent = False
        self.refusal: Message | None = None
        """Why the host has dropped the link, while we try again."""
        self.failure: Message | None = None
        """Why we have given up."""
        self.problem: Message | None = None
        """Why the seat could not be saved."""
        self._actions: deque[Action] = deque()
        self._line: list[Position] = []
        self._agreed_to_take_back = False
        link.opened.connect(self._greet)
        link.dropped.connect(self._on_dropped)
        link.received.connect(self._on_text)

    @property
    def unconfirmed(self) -> tuple[Action, ...]:
        return tuple(self._actions)

    @property
    def has_invitation(self) -> bool:
        """It is false for a guest's seat from protocol 1, until the new link has been given."""
        return bool(self.file.seat.address.key or self.file.seat.address.pin)

    def start(self) -> None:
        self.failure, self.is_started = None if self.has_invitation else _NEEDS_NEW_LINK, True
        if self.has_invitation:
            self.link.start()
        self.changed.emit()

    def move_to(self, address: Address) -> None:
        """The user has given the invitation again. The host may have another address by now."""
        known = self.file.seat.address
        self.save(address=replace(address, key=address.key or known.key, pin=known.pin), key_prefix="")
        if self.is_started and not self.is_connected:
            self.start()

    def take_seat(self) -> None:
        self._greet(asks_for_seat=True)

    def act(self, make: Callable[[int], Action]) -> None:
        """`make` is given the action's number. Actions go one at a time, so that none overtakes another."""
        if self.state is None:
            return
        action = make((self._actions[-1].number if self._actions else self.state.handled) + 1)
        offer = self.state.table.offer
        accepts = isinstance(action, Answer) and action.accepts and offer and offer.kind is OfferKind.TAKE_BACK
        self._agreed_to_take_back |= bool(accepts or (isinstance(action, Offer) and action.kind is OfferKind.TAKE_BACK))
        self._actions.append(action)
        if len(self._actions) == 1:
            self._send_action()

    def save(self, **changes: object) -> None:
        """The game goes on even if the disk fails, and `problem` then says so."""
        try:
            self.file.save(replace(self.file.seat, **changes))  # type: ignore[arg-type]
            self.problem = None
        except PotezaError as error:
            self.problem = error.message

    def close(self) -> None:
        self.link.received.disconnect(self._on_text)
        self.link.stop()
        self.file.release()

    def _greet(self, asks_for_seat: bool = False) -> None:
        """Someone who has been a watcher gets a free seat only by asking for it."""
        seat = self.file.seat
        wants_seat = asks_for_seat or not seat.game or seat.side is not None
        self.link.send(messages.encode(Join(seat.secret, seat.name, wants_seat=wants_seat)))

    def _send_action(self) -> None:
        if self._actions and self.is_connected:
            self.link.send(messages.encode(self._actions[0]))

    def _on_dropped(self) -> None:
        self.is_connected = self.is_awaiting_consent = False
        self.changed.emit()

    def _on_text(self, text: str) -> None:
        try:
            message = messages.from_host(text)
            if isinstance(message, State):
                self._on_state(message)
        except (ValueError, PotezaError) as error:
            reason = (
                error.message
                if isinstance(error, PotezaError)
                else Message("“{text}” is not understood", text=excerpt(text))
            )
            self._give_up(Message("The host has sent something that cannot be right: {reason}", reason=reason))
            return
        if isinstance(message, Ping):
            self._on_ping()
        elif isinstance(message, AwaitingConsent) and not self.is_connected:
            self.is_awaiting_consent = True
            self.changed.emit()
        elif isinstance(message, Refusal) and message.reason is not Reason.MOVE:
            self.refusal = Message(REFUSALS[message.reason], theirs=message.version, ours=messages.VERSION)
            if message.reason not in _WORTH_ANOTHER_TRY:
                self._give_up(self.refusal)

    def _on_ping(self) -> None:
        if self.state and self.is_connected:
            self.link.send(messages.encode(Pong(self.state.revision)))
            self._send_action()
        else:
            self._greet()

    def _give_up(self, reason: Message) -> None:
        self.failure, self.refusal = reason, None
        self.link.stop()
        self._on_dropped()

    def _on_state(self, state: State) -> None:
        old, was_connected = self.state, self.is_connected
        if old and state.revision <= old.revision and was_connected:
            return
        if not old or state.revision >= old.revision:
            self._check(old, state)
            self.state, self.received_at = state, time.perf_counter()
        self.is_connected, self.is_awaiting_consent, self.refusal = True, False, None
        is_confirmed = bool(self._actions) and self._actions[0].number <= state.handled
        while self._actions and self._actions[0].number <= state.handled:
            self._actions.popleft()
        if state.key and state.key != self.file.seat.address.key:
            self.save(address=replace(self.file.seat.address, key=state.key))
        if is_confirmed or not was_connected:
            self._send_action()
        self.changed.emit()
        if state.table.outcome:  # It is on our disk by now, and the host need not keep the game open for us.
            self.link.send(messages.encode(Pong(state.revision)))

    def _check(self, old: State | None, state: State) -> None:
        """Raises a `PotezaError` if the host has broken a rule, moved for us, or taken back without our consent."""
        table = state.table
        if table.rules not in GAMES or len(table.moves) > messages.MOST_PLIES:
            raise ValueError(table.rules)
        if state.key and not is_key(state.key):
            raise ValueError(state.key)
        control_of(table)
        if old and old.table.game == table.game and (old.side is None) == (state.side is None):
            if (old.table.rules, old.table.start, old.side) != (table.rules, table.start, state.side):
                raise PotezaError("the game has been exchanged for another.")
            line = list(self._line)
        else:
            old, line = None, [rules_for(table.rules).read_position(table.start)]
        for ply, played in enumerate(table.moves):
            if ply + 1 < len(line) and line[ply + 1].move == played.move:
                continue
            before = line[ply]
            if before.outcome() or before.legal_move(played.move) != played.move:
                raise PotezaError("{move} is not legal in this position.", move=excerpt(played.move))
            is_ours = any(isinstance(one, Move) and (one.ply, one.move) == (ply, played.move) for one in self._actions)
            if old and before.side is state.side and not is_ours:
                raise PotezaError("you have not played {move}.", move=excerpt(played.move))
            line[ply + 1 :] = [before.after(played.move)]
        del line[len(table.moves) + 1 :]
        if old and state.side is not None and line[: len(self._line)] != self._line:
            if not self._agreed_to_take_back:
                raise PotezaError("a move was taken back without your consent.")
            self._agreed_to_take_back = any(
                isinstance(one, Offer | Answer) and one.number > state.handled for one in self._actions
            )
        self._agreed_to_take_back |= bool(table.offer and table.offer.terms == (state.side, OfferKind.TAKE_BACK))
        seen, outcome = line[-1].outcome(), table.outcome
        if outcome and outcome.ending is Ending.DECLARATION:
            seen = line[-1].declare()
        if (seen or (outcome and outcome.ending in ON_THE_BOARD)) and seen != outcome:
            raise PotezaError("the result does not fit the position.")
        self._line = line
