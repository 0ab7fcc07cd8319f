"""Whoever makes moves: a human through the window, or an engine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.engines.failure import Failure
from frontend.game.clock import ClockReading
from frontend.game.outcome import HUMAN_NAME
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.message import Message
from frontend.protocols.messages import Limit, Request

if TYPE_CHECKING:
    from frontend.engines.engine import Engine
    from frontend.engines.search import Search

# An engine accepts a draw when it is losing or, later in the game, when its position is no better than level.
_LOSING_CENTIPAWNS = -50
_LEVEL_CENTIPAWNS = 15
_FIRST_MOVE_FOR_A_LEVEL_DRAW = 30


@dataclass(frozen=True, eq=False, slots=True)
class Turn:
    """One request for a move. A reply counts only for the very turn that it answers."""

    position: Position
    clocks: ClockReading | None = None


class Reply(NamedTuple):
    move: str | None
    """`None` means resignation, unless the search has declared a win."""
    search: "Search | None" = None
    seconds: float | None = None
    """What the move is to cost on the clock, if that is not the time which has passed here."""

    @property
    def score(self) -> Score | None:
        return self.search.score if self.search else None


class Player(QObject):
    thinking = pyqtSignal(Turn)
    """The player has begun to think. The clock runs from now, so an engine is not charged for starting up."""
    replied = pyqtSignal(Turn, Reply)
    failed = pyqtSignal(Failure)
    remark_changed = pyqtSignal()

    is_human = False
    grace = 0.0
    """How many seconds after the flag has fallen a move may still arrive that was made in time."""

    def __init__(self) -> None:
        super().__init__()
        self.turn: Turn | None = None

    @property
    def engines(self) -> "list[Engine]":
        return []

    @property
    def name(self) -> str:
        return HUMAN_NAME

    def remark(self, position: Position) -> Message | None:
        """Returns what the user should be told about the opening, when play stands at this position."""
        return None

    def prepare(self) -> None:
        """Is called when play begins or resumes."""

    def ask(self, turn: Turn) -> None:
        self.turn = turn

    def cancel(self) -> None:
        self.turn = None

    def stop_playing(self) -> None:
        """Is called when the player is removed or the game ends, though a take-back may reopen the game."""
        self.cancel()

    def report_result(self, has_won: bool | None) -> None:
        """Tells the player the result. `has_won` is `None` for a draw."""

    def play(self, move: str) -> None:
        """Receives a move that the user made on the board."""

    def move_now(self) -> None:
        """Asks the player to move at once."""

    def ponder(self, position: Position, clocks: ClockReading | None) -> None:
        """Is called when the opponent is to move, so that the player can think on the opponent's time."""

    def accepts_draw(self) -> bool | None:
        """Returns whether the player accepts a draw offer, or `None` if the user has to be asked."""
        return None

    def _reply(self, reply: Reply) -> None:
        if turn := self.turn:
            self.turn = None
            self.replied.emit(turn, reply)


class Human(Player):
    is_human = True

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self._name = name

    @property
    def name(self) -> str:
        return self._name or HUMAN_NAME

    def ask(self, turn: Turn) -> None:
        super().ask(turn)
        self.thinking.emit(turn)

    def play(self, move: str) -> None:
        self._reply(Reply(move))


class EnginePlayer(Player):
    def __init__(self, engine: "Engine", limit: Limit, *, suffix: str = "", stays_running: bool = False) -> None:
        super().__init__()
        self.engine = engine
        self.limit = limit
        self.ponders = False
        self.book: Callable[[Position], str | None] | None = None
        self.objection: Callable[[], Message | None] = lambda: None
        """Returns why no engine may play just now, if that is so."""
        self._suffix = suffix
        self._stays_running = stays_running
        self._search: Search | None = None
        self._last: Search | None = None
        self._book_move: str | None = None
        self._book_timer = QTimer(self)
        self._book_timer.setSingleShot(True)
        self._book_timer.timeout.connect(self._play_book_move)
        engine.began.connect(self._on_began)
        engine.finished.connect(self._on_finished)
        engine.failed.connect(self.failed)

    @property
    def name(self) -> str:
        """Prefers the name that the engine reports, which has its version, unless that hides the user's name for it."""
        given, own = self.engine.spec.name, self.engine.name
        return (
            own if own.lower().startswith(given.lower()) or not self.engine.spec.protocols else given
        ) + self._suffix

    @property
    def engines(self) -> "list[Engine]":
        return [self.engine]

    def set_pondering(self, ponders: bool) -> None:
        self.ponders = ponders
        if not ponders and self.turn is None:
            self.cancel()

    def move_now(self) -> None:
        self.engine.move_now()

    def prepare(self) -> None:
        self.engine.start()

    def ask(self, turn: Turn) -> None:
        super().ask(turn)
        if objection := self.objection():
            QTimer.singleShot(0, lambda: self.failed.emit(Failure(objection)))
        else:
            self._choose(turn)

    def _choose(self, turn: Turn) -> None:
        self._play_or_search(turn, self.book(turn.position) if self.book else None)

    def _play_or_search(self, turn: Turn, book_move: str | None) -> None:
        self._book_move = book_move
        if book_move:
            self._search = None
            self.engine.cancel()
            self._book_timer.start(0)
            return
        request = Request(turn.position, self.limit, turn.clocks)
        guess = self._search
        guessed_right = guess and guess.request.ponder and guess.request.position.history() == turn.position.history()
        if not (guess and guessed_right and self.engine.ponder_hit(guess, request)):
            self._begin(request)

    def cancel(self) -> None:
        super().cancel()
        self._search = None
        self._book_timer.stop()
        self.engine.cancel()

    def stop_playing(self) -> None:
        super().stop_playing()
        if not self._stays_running:
            self.engine.close()

    def report_result(self, has_won: bool | None) -> None:
        self.engine.end_game(has_won)

    def ponder(self, position: Position, clocks: ClockReading | None) -> None:
        """Thinks on the opponent's time about the reply that the last search expected."""
        expected = self._last.ponder_move if self._last and self.ponders and self.engine.may_ponder else None
        line = position.line([expected]) if expected and not self._book_move else []
        if line and line[0].outcome() is None:
            self._begin(Request(line[0], self.limit, clocks, ponder=True))

    def accepts_draw(self) -> bool:
        if self._last is None or (score := self._last.score) is None:
            return False
        position = self._last.request.position
        own = score.seen_by(position.side).centipawns
        return own <= (_LEVEL_CENTIPAWNS if position.turns >= _FIRST_MOVE_FOR_A_LEVEL_DRAW else _LOSING_CENTIPAWNS)

    def _begin(self, request: Request) -> None:
        from frontend.engines.search import Search

        self._search = Search(request)
        self.engine.search(self._search)

    def _play_book_move(self) -> None:
        self._reply(Reply(self._book_move))

    def _on_began(self, search: "Search") -> None:
        if search is self._search and self.turn:
            self.thinking.emit(self.turn)

    def _on_finished(self, search: "Search") -> None:
        if search is self._search:
            self._search = None
            if not search.request.ponder:
                self._last = search
                self._reply(Reply(search.move, search))
