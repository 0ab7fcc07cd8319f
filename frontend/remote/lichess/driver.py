"""A game on Lichess, as its tab sees it."""

import math
import textwrap
import time
from dataclasses import dataclass, replace
from functools import partial

from PyQt6.QtCore import QTimer

from frontend.document.document import GameDocument
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import Message, mark
from frontend.play.driver import Choice, Prompt
from frontend.remote.driver import ANSWER_AWAITED, DRAW_OFFERED, TAKE_BACK_ASKED, Played, RemoteDriver
from frontend.remote.lichess.api import Failure, Request
from frontend.remote.lichess.feed import Feed
from frontend.remote.lichess.shared import NO_HELP
from frontend.remote.lichess.terms import Terms
from frontend.remote.link import Remote

_NO_HELP_HERE = Message("Engines, books and tables are off in this game, since Lichess forbids all help.")
_LONGEST_CHAT_LINE = 140
_FIRST_TRY_MS = 4000
"""A move that has no answer after this long has probably gone into a dead connection."""
_QUESTIONS = {"draw": DRAW_OFFERED, "takeback": TAKE_BACK_ASKED}


@dataclass
class _SentMove:
    ply: int
    move: str
    spelt: str
    """The move as Lichess wants it."""
    fen: str
    """The position in which the move was made."""
    is_answered: bool = False
    is_in_doubt: bool = False
    """Whether its request got no answer, so that only the game's stream can tell whether it has arrived."""


def _as_king_onto_rook(position: Position, move: str) -> str:
    own, grid = position.kinds(position.side), position.rules.grid
    onto_rook = (one for one in position.gestures() if one.move == move and one.target in own)
    return next((grid.name(one.origin) + grid.name(one.target) for one in onto_rook), move)


class LichessDriver(RemoteDriver):
    def __init__(self, document: GameDocument, feed: Feed, side: Side | None, is_real_time: bool) -> None:
        """If the feed has not fetched the game yet, the driver begins paused and contacts nobody."""
        super().__init__(document, side)
        self.feed = feed
        self._is_real_time = is_real_time
        self._is_paused = feed.game is None
        self._sent: _SentMove | None = None
        self._moves_made = 0
        self._answered: set[str] = set()
        self._countdown = QTimer(self)
        self._countdown.timeout.connect(self.changed)
        feed.changed.connect(self._on_feed)
        feed.rebuilt.connect(self._on_rebuilt)
        feed.lobby.api.pause_changed.connect(self.changed)

    def begin(self) -> None:
        self._on_feed()

    def resume(self) -> None:
        self.document.go_to(self.head)
        if self._is_paused:
            self._is_paused = False
            self.feed.start()

    @property
    def can_rematch(self) -> bool:
        game = self.feed.game
        return self._is_over and bool(game and (game.clock or game.daysPerTurn) and self.feed.lobby.login.account)

    @property
    def status(self) -> Message | None:
        feed, game = self.feed, self.feed.game
        if self._is_over:
            return None if self.document.game.outcome else Message("The game was aborted.")
        if self._is_paused or feed.failure or self._is_logged_out:
            return None
        if feed.is_paused:
            return Message("Lichess has had too many requests, so Poteza has to wait a minute or more.")
        if game is None or not feed.is_connected:
            return Message("The link to Lichess is down. Reconnecting…") if game else Message("Connecting to Lichess…")
        if feed.claim_at is not None:
            if (seconds := math.ceil(feed.claim_at - time.perf_counter())) <= 0:
                return Message("{name} has left the game.", name=self._opponent)
            return Message(
                "{name} has left the game. You can claim it in {seconds} s.", name=self._opponent, seconds=seconds
            )
        if self._offers(self.side):
            return Message(ANSWER_AWAITED, name=self._opponent)
        if (limit := game.state.expiration) and self.head.ply < 2 and self.head.position.side is self.side:
            seconds = (limit.millisToMove - limit.idleMillis) // 1000 - int(time.perf_counter() - feed.received_at)
            return Message("Make your first move within {seconds} s.", seconds=max(0, seconds))
        if game.daysPerTurn and self.head.ply >= 2:
            hours = (game.state.wtime, game.state.btime)[self.head.position.side] // 3_600_000
            return Message("Time left for this move: {days} d {hours} h", days=hours // 24, hours=hours % 24)
        if feed.lobby.api.pause.isActive():
            return Message("Lichess has had too many requests. Your moves go through, but all else has to wait.")
        return None

    @property
    def remote(self) -> Remote:
        feed, choices = self.feed, list[Choice]()
        if self._is_over:
            return Remote(feed.chat, has_begun=feed.is_connected)
        if self._is_paused or feed.failure or self._is_logged_out:
            choices.append((mark("Stop playing"), self._stop_playing))
        elif feed.claim_at is not None and feed.claim_at <= time.perf_counter():
            choices.append((mark("Claim the win"), partial(self._post, "claim-victory")))
            choices.append((mark("Claim a draw"), partial(self._post, "claim-draw")))
        elif feed.game and len(feed.line) < 3:
            choices.append((mark("Abort the game"), partial(self._post, "abort")))
        no_help = NO_HELP if self._is_real_time else _NO_HELP_HERE
        return Remote(feed.chat, self._is_ready, tuple(choices), no_help=no_help, bans_all_help=self._is_real_time)

    def offer_draw(self) -> None:
        self._post("draw/yes")

    def take_back(self) -> None:
        self._post("takeback/yes")

    def say(self, text: str) -> None:
        for part in textwrap.wrap(text, _LONGEST_CHAT_LINE):
            self.feed.lobby.api.ask(Request("POST", f"{self.feed.path}/chat", {"room": "player", "text": part}))

    def ask_for_rematch(self) -> None:
        game = self.feed.game
        assert game
        opponent, control = (game.black, game.white)[self.side or 0], self.feed.control
        terms = Terms(
            days=None if control else game.daysPerTurn,
            player=None if opponent.aiLevel else opponent.id,
            level=opponent.aiLevel,
            variant=game.variant.key,
            is_rated=game.rated,
            colour="white" if self.side else "black",
            fen=game.initialFen if game.variant.key == "fromPosition" else "",
        )
        self.feed.lobby.seek(
            terms._replace(minutes=control.seconds / 60, increment=int(control.increment)) if control else terms
        )

    def close(self) -> None:
        super().close()
        self._sent = None
        self._countdown.stop()
        self.feed.changed.disconnect(self._on_feed)
        self.feed.lobby.api.pause_changed.disconnect(self.changed)
        self.feed.close()

    @property
    def _is_logged_out(self) -> bool:
        login = self.feed.lobby.login
        return not (login.account or login.is_busy)

    @property
    def _is_ready(self) -> bool:
        """Whether a move can be sent. The stream may be down, since a move goes by a request of its own."""
        return bool(self.feed.game and self.feed.lobby.login.account and not self.feed.failure)

    def _may_play(self) -> bool:
        return super()._may_play() and self._is_ready

    def _offers(self, side: Side | None) -> list[str]:
        state = self.feed.game.state if self.feed.game else None
        if state is None or side is None or state.is_over:
            return []
        flags = (state.bdraw, state.btakeback) if side else (state.wdraw, state.wtakeback)
        return [kind for kind, is_offered in zip(_QUESTIONS, flags, strict=True) if is_offered]

    def _post(self, action: str) -> None:
        """Asks for an action once, however often it is chosen in a pause. It lapses there if the user plays on."""
        request, moves_made = Request("POST", f"{self.feed.path}/{action}"), self._moves_made
        self.feed.lobby.api.ask(
            request, is_wanted=lambda: self._moves_made == moves_made and not self._is_over, topic=request
        )

    def _answer(self, kind: str, accepts: bool) -> None:
        """Answers the opponent's offer, unless it has lapsed: Lichess would take a late `yes` for a new offer."""

        def ask_again(failure: Failure) -> None:
            self._answered.discard(kind)
            self.feed.lobby.api.failed.emit(failure.message)

        self._answered.add(kind)
        request = Request("POST", f"{self.feed.path}/{kind}/{'yes' if accepts else 'no'}")
        self.feed.lobby.api.ask(request, failed=ask_again, is_wanted=lambda: kind in self._answered)
        self._on_feed()

    def _send_move(self, ply: int, move: str) -> None:
        assert self.feed.game
        position = self.head.position
        spelt = move if self.feed.game.variant.key == "standard" else _as_king_onto_rook(position, move)
        self._sent = _SentMove(ply, move, spelt, position.fen())
        self._moves_made += 1
        self._deliver(self._sent, _FIRST_TRY_MS)

    def _is_due(self, sent: _SentMove) -> bool:
        """Whether the game on Lichess still stands where this move was made."""
        feed = self.feed
        return not feed.is_over and (len(feed.line) - 1, feed.line[-1].fen()) == (sent.ply, sent.fen)

    def _deliver(self, sent: _SentMove, timeout_ms: int | None = None) -> None:
        """Sends a move. If the link fails, the game is fetched anew, and the move is sent again if it is missing."""

        def on_failure(failure: Failure) -> None:
            if self._sent is not sent:
                return
            if failure.status == 0:
                sent.is_in_doubt = True
                self.feed.reconnect()
            else:
                self._sent = None
                self._on_feed()  # The move goes first, since a notice lasts only as long as its position.
                self.feed.lobby.api.failed.emit(Message("Your move was not made. {problem}", problem=failure.message))

        sent.is_in_doubt = False
        self.feed.lobby.api.ask(
            Request("POST", f"{self.feed.path}/move/{sent.spelt}", timeout_ms=timeout_ms),
            lambda body: setattr(sent, "is_answered", True),
            on_failure,
            lambda: self._sent is sent,
        )

    def _send_resignation(self) -> None:
        self._post("resign")

    def _tag_fields(self) -> dict[str, object]:
        return {} if self._is_over else {"lichess": self.feed.id, "real_time": int(self._is_real_time)}

    def _on_rebuilt(self) -> None:
        sent = self._sent
        if sent and sent.is_answered:  # If it is not in the game now, it has been taken back.
            self._sent = None
        elif sent and sent.is_in_doubt and self._is_due(sent):
            self._deliver(sent)

    def _on_feed(self) -> None:
        feed, game = self.feed, self.feed.game
        self._update_prompt()
        if game is None or self._is_over:
            self.changed.emit()
            return
        if feed.side is not self.side or feed.line[0].fen() != self.start.position.fen():
            self._set_prompt(Prompt(Message("This is not a game of the account that is logged in."), is_problem=True))
            return
        left = game.state.wtime / 1000, game.state.btime / 1000
        moves = [Played(position.move) for position in feed.line[1:]]
        if moves and feed.control and not feed.is_over:
            moves[-1] = replace(moves[-1], clock=max(0, left[feed.line[-2].side]))
        if self._sent and not self._is_due(self._sent):
            self._sent = None
        # Lichess starts the clocks once both sides have moved, and they go on while our link is down.
        is_running = len(moves) >= 2 and not feed.is_over and (self._sent is None or self._sent.is_in_doubt)
        self._set_clocks(feed.control, left, feed.line[-1].side if is_running else None, feed.received_at)
        is_counting = not feed.is_over and (feed.claim_at is not None or len(moves) < 2)
        self._countdown.start(1000) if is_counting else self._countdown.stop()
        moves += [Played(self._sent.move)] if self._sent else []
        self._follow(moves, feed.outcome, feed.tags(), is_over=feed.is_over)

    def _update_prompt(self) -> None:
        feed, offers = self.feed, self._offers(None if self.side is None else self.side.other)
        self._answered &= set(offers)
        if self._is_paused or feed.is_over:
            self._set_question(None, None)
        elif self._is_logged_out:
            problem = feed.lobby.login.problem or Message("You are not logged in to Lichess.")
            self._set_question(str(problem), Prompt(problem, ((mark("Log in…"), feed.lobby.login_wanted.emit),), True))
        elif feed.failure:
            self._set_question(feed.failure, Prompt(feed.failure, ((mark("Try again"), feed.start),), True))
        elif kind := next((one for one in offers if one not in self._answered), None):
            self._ask_consent(kind, Message(_QUESTIONS[kind], name=self._opponent), partial(self._answer, kind))
        else:
            self._set_question(None, None)
