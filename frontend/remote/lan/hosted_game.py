"""The game as the host keeps it: the referee, the clocks and the players' offers."""

import functools
import time
from dataclasses import replace

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.game.clock import Clock, TimeControl
from frontend.game.notes import Notes
from frontend.game.outcome import CASUAL_GAME, Ending, Outcome, Side
from frontend.game.tree import Game, Node
from frontend.message import PotezaError
from frontend.play.players import Human, Reply
from frontend.play.referee import Referee, Terms
from frontend.remote.driver import Played, add_played
from frontend.remote.lan.awake_time import AwakeTime
from frontend.remote.lan.messages import (
    LAG_ALLOWANCE,
    MOST_PLIES,
    Answer,
    Declare,
    GameAction,
    Move,
    News,
    Notice,
    Offer,
    OfferKind,
    OpenOffer,
    Table,
    plain_name,
)
from frontend.rules import rules_for

_LAPSED = {
    OfferKind.DRAW: News.DRAW_LAPSED,
    OfferKind.TAKE_BACK: News.TAKE_BACK_LAPSED,
    OfferKind.HELP: News.HELP_LAPSED,
}


def control_of(table: Table) -> TimeControl | None:
    return TimeControl.parse(table.control) if table.control else None


def tags_of(table: Table) -> dict[str, str]:
    """Of all that a peer sends, only the names and the time control become tags."""
    names = dict(zip(rules_for(table.rules).side_names, (plain_name(name) or "?" for name in table.names), strict=True))
    control = control_of(table)
    return {"Event": CASUAL_GAME, "Site": "Poteza", "Round": "-", **names} | (
        {"TimeControl": str(control)} if control else {}
    )


def empty_game(table: Table) -> Game:
    return Game(rules_for(table.rules).read_position(table.start), {"Date": time.strftime("%Y.%m.%d")} | tags_of(table))


def game_of(table: Table) -> Game:
    game = empty_game(table)
    for played in table.moves:
        if game.head.position.legal_move(played.move) != played.move:
            raise PotezaError("{move} is not legal in this position.", move=played.move)
        game.head = add_played(game, game.head, played)
    game.set_outcome(table.outcome)
    return game


@functools.lru_cache(2 * MOST_PLIES)
def _played(move: str, notes: Notes) -> Played:
    return Played(move, notes.clock, notes.duration("emt"))


class _Seat(Human):
    def play_after(self, move: str, seconds: float) -> None:
        self._reply(Reply(move, seconds=seconds))


def _too_long(node: Node, reply: Reply) -> Outcome | None:
    return Outcome(None, Ending.LENGTH) if node.ply >= MOST_PLIES else None


class HostedGame(QObject):
    """The clock of a player who is away stands still, and so do both while the host's program is stalled."""

    changed = pyqtSignal()
    """Emitted when the game has changed without a player's action: a flag has fallen, or a stall has ended."""

    def __init__(self, table: Table, guest: Side) -> None:
        super().__init__()
        self._table = table
        self._seats = _Seat(), _Seat()
        self._seats[guest].grace = LAG_ALLOWANCE
        self._present = False, False
        self._time = AwakeTime(self)
        self._time.woke.connect(self.changed)
        self._turn_began = self._time.now()
        self._is_acting = False
        self.wants_rematch = False
        self.game, control = game_of(table), control_of(table)
        terms = Terms(adjudicate=_too_long, free_first_move=True)
        self._referee = Referee(self.game, self._seats, Clock((control, control), self._time.now), terms)
        self._referee.restore_clocks()
        for side, left in zip(Side, table.clocks, strict=False):
            self._referee.clock.set(side, left)
        self._referee.ended.connect(self._on_ended)
        for seat in self._seats:
            seat.thinking.connect(self._on_thinking)

    @property
    def table(self) -> Table:
        moves = tuple(_played(node.position.move, node.notes) for node in self.game.head.path())
        clocks = tuple(round(max(0, left), 3) for left in map(self._referee.clock.left, Side) if left is not None)
        return replace(self._table, moves=moves, clocks=clocks, outcome=self.game.outcome)

    @property
    def running(self) -> Side | None:
        return self._referee.clock.running

    def change(self, **fields: object) -> None:
        self._table = replace(self._table, **fields)  # type: ignore[arg-type]

    def rename(self, side: Side, name: str) -> None:
        first, second = self._table.names
        self.change(names=(first, name) if side else (name, second))
        self.game.tags |= tags_of(self._table)

    def set_present(self, present: tuple[bool, bool]) -> None:
        self._present = present
        if self.game.outcome is None:
            self._referee.resume() if present[self._referee.side] else self._referee.pause()
        self._time.set_needed(self.running is not None)

    def refund(self, side: Side, seconds: float) -> None:
        """A dropped link shows only after a silence, which is not to cost its player any time."""
        clock = self._referee.clock
        if clock.running is side:
            clock.stop(max(0, self._time.now() - self._turn_began - seconds))

    def act(self, side: Side, action: GameAction, offer_id: int) -> bool:
        """Returns false for a move or a declaration that cannot be made. `offer_id` is for an offer that is new."""
        self._is_acting = True
        try:
            if isinstance(action, Answer):
                if (offer := self._table.offer) and offer.id == action.offer and offer.side is not side:
                    self._answer(offer, action.accepts)
            elif isinstance(action, Move | Declare):
                return action.game == self._table.game and self._play(side, action)
            elif action.game == self._table.game and isinstance(action, Offer):
                self._offer(OpenOffer(offer_id, side, action.kind))
            elif action.game == self._table.game and self.game.outcome is None:
                self._referee.resign(side)
            return True
        finally:
            self._is_acting = False
            self.set_present(self._present)

    def close(self) -> None:
        self._referee.close()
        self._time.set_needed(False)

    def _play(self, side: Side, action: Move | Declare) -> bool:
        head = self.game.head
        if self.game.outcome or action.ply != head.ply or side is not head.position.side:
            return False
        if isinstance(action, Declare):
            try:
                self._referee.conclude(head.position.declare())
            except PotezaError:
                return False
            return True
        if head.position.legal_move(action.move) != action.move:
            return False
        offer, notice = self._table.offer, self._table.notice
        # A move declines a draw that the opponent has offered, and a take-back is about the position before it.
        self.change(declined=None, notice=notice if notice and head.ply < notice.last_ply else None)
        if offer and (offer.kind is OfferKind.TAKE_BACK or (offer.kind is OfferKind.DRAW and offer.side != side)):
            # The notice outlasts this move and the next, or a premove would hide it.
            self.change(offer=None, notice=Notice(_LAPSED[offer.kind], None, head.ply + 2))
        elapsed, seat = self._time.now() - self._turn_began, self._seats[side]
        seat.play_after(action.move, min(elapsed, max(action.seconds, elapsed - seat.grace, 0)))
        return True

    def _offer(self, offer: OpenOffer) -> None:
        table, is_over = self._table, self.game.outcome is not None
        is_repeat = table.declined and table.declined.terms == offer.terms and not is_over
        is_pointless = {
            OfferKind.TAKE_BACK: self._plies_back(offer.side) > self.game.head.ply,
            OfferKind.HELP: table.allows_help,
        }.get(offer.kind)
        if is_repeat or is_pointless or is_over != (offer.kind is OfferKind.REMATCH):
            self._notify(News.TOO_SOON if is_repeat else News.POINTLESS, offer.side)
        elif table.offer and table.offer.terms == (offer.side.other, offer.kind):
            self._answer(table.offer, accepts=True)
        elif not table.offer or table.offer.terms != offer.terms:
            self.change(offer=offer, declined=None, notice=None)
            if table.offer:
                self._notify(_LAPSED[table.offer.kind], None)

    def _notify(self, news: News, side: Side | None) -> None:
        self.change(notice=Notice(news, side, self.game.head.ply))

    def _answer(self, offer: OpenOffer, accepts: bool) -> None:
        self.change(offer=None, declined=None if accepts else offer)
        if not accepts:
            self._notify(News.DECLINED, offer.side)
            return
        self.change(notice=None)
        if offer.kind is OfferKind.DRAW:
            self._referee.conclude(Outcome(None, Ending.AGREEMENT))
        elif offer.kind is OfferKind.TAKE_BACK:
            for _ in range(self._plies_back(offer.side)):
                taken = self.game.head
                self._referee.take_back()
                self.game.remove(taken)
        elif offer.kind is OfferKind.HELP:
            self.change(allows_help=True)
        else:
            self.wants_rematch = True

    def _plies_back(self, side: Side) -> int:
        return 2 if self.game.head.position.side is side else 1

    def _on_thinking(self) -> None:
        self._turn_began = self._time.now()

    def _on_ended(self) -> None:
        self.change(offer=None, declined=None, notice=None)
        if not self._is_acting:
            self.changed.emit()
