"""The coach in a game against an engine. The opponent waits while it looks at each of the user's moves.

Neither clock runs meanwhile, because the opponent's only starts when it is asked for its move.
"""

from typing import NamedTuple

from PyQt6.QtCore import QObject

from frontend.coach.answering import Answer
from frontend.coach.arrows import Arrow
from frontend.coach.explaining import explain
from frontend.coach.hints import idea_of
from frontend.coach.reasons import TACTICS, Motif, Reason, Start, main_reason
from frontend.config.i18n import say, tr
from frontend.engines.timers import single_shot_timer
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Inquiry
from frontend.evaluation.judging import judge_move
from frontend.evaluation.steps import Steps
from frontend.game.rules import Position, Tablebase
from frontend.message import Message, PotezaError, mark
from frontend.play.driver import Phase
from frontend.play.local_driver import LocalDriver
from frontend.protocols.messages import Limit, Request
from frontend.required import required
from frontend.study.hints import piece_hint
from frontend.study.punishment import Punishment
from frontend.text.notation import Notation

_GLANCE, _CLOSE_LOOK = Limit(depth=10, seconds=0.12), Limit(depth=14, seconds=0.5)
_NOTICEABLE_MS = 900
_WHOLE_PIECE, _PLAIN_PLIES = 3, 3
_STEPS_OF_TELLING = 2


class Doubt(NamedTuple):
    answer: Answer
    told: int = 0
    """How often the user has asked why. The first answer gives the idea, and the second the opponent's line."""

    @property
    def tried(self) -> Position:
        return self.answer.judged.tried

    @property
    def has_more(self) -> bool:
        return self.told < _STEPS_OF_TELLING

    @property
    def tactic(self) -> Reason | None:
        reason = main_reason(self.answer.reasons)
        return reason if reason and reason.motif in TACTICS and reason.line else None

    def text(self, notation: Notation) -> str:
        if not self.told:
            return tr("Have another look at {move}.", move=notation.numbered(self.tried))
        tactic, punishment = self.tactic, Punishment.of(self.answer)
        if tactic and tactic.is_missed:
            idea = f"{tr('You had something much better.')} {say(idea_of(tactic.line))}"
            return idea if self.has_more else f"{idea} {say(piece_hint(tactic.line[0])[0])}"
        if not self.has_more:
            return punishment.text(notation) or tr("The game is over.")
        if tactic:
            return f"{tr('Take the place of your opponent.')} {say(idea_of(tactic.line))}"
        if self.tried.outcome():
            return tr("See what this move leaves your opponent to play.")
        return tr("The coach sees no simple tactic. Ask yourself what this move gives up.")

    def arrows(self) -> list[Arrow]:
        is_shown = not (self.has_more or (self.tactic and self.tactic.is_missed))
        return Punishment.of(self.answer).arrows(self.tried) if is_shown else []


def _loses_plainly(reason: Reason) -> bool:
    is_grave = reason.motif is Motif.MATE or (reason.motif in TACTICS and reason.number >= _WHOLE_PIECE)
    is_trade = reason.motif is Motif.BAD_TRADE and reason.number >= _WHOLE_PIECE
    return reason.start is Start.AFTER and (is_grave or is_trade) and len(reason.line) <= _PLAIN_PLIES


def doubt_about(tried: Position, tablebase: Tablebase | None) -> Steps[Doubt | None]:
    """Doubts a blunder, or a mistake that plainly loses a piece. Most moves are cleared by one short search."""
    for limit in (_GLANCE, _CLOSE_LOOK):
        judged = yield from judge_move(tried, limit)
        found = Answer(judged, *(yield from explain(judged, limit, tablebase)))
        if found.judgement not in (Judgement.MISTAKE, Judgement.BLUNDER):
            return None
    return Doubt(found) if found.judgement is Judgement.BLUNDER or any(map(_loses_plainly, found.reasons)) else None


def _look_ahead(position: Position) -> Steps[Doubt | None]:
    """Searches while the user thinks, so that the engine has started and half of the work is done."""
    yield [Request(position, _GLANCE, lines=1)]
    return None


def _name_of(tried: Position) -> tuple[str, str]:
    return required(tried.parent).key(), tried.move


class GameCoach(QObject):
    """It stores nothing. After a restart it looks again at a move that the opponent has not answered."""

    def __init__(self, driver: LocalDriver, evaluator: Evaluator) -> None:
        super().__init__()
        self.doubt: Doubt | None = None
        self._driver, self._evaluator = driver, evaluator
        self._inquiry: Inquiry | None = None
        self._looked_at: Position | None = None
        """The position that the engine was asked about last."""
        self._passed: set[tuple[str, str]] = set()
        """The moves that need no more asking, including those that the user took back and may choose again."""
        self._overruled: tuple[int, str] | None = None
        """The ply of the last move that was played anyway, and the move that the coach had seen."""
        self._has_failed = self._is_slow = False
        self._timer = single_shot_timer(self, self._on_slow)
        driver.changed.connect(self._follow_game)

    @property
    def has_doubt(self) -> bool:
        return self.doubt is not None

    @property
    def status(self) -> Message | None:
        is_looking = self._is_slow and self.holds_the_answer() and not self.doubt
        return Message("The coach is looking at your move…") if is_looking else None

    def holds_the_answer(self) -> bool:
        driver, head = self._driver, self._driver.head
        is_users = head.ply > driver.start.ply and driver.user_sides == [head.position.side.other]
        return is_users and _name_of(head.position) not in self._passed

    def let_pass(self) -> None:
        """Lets the move on the board stand, and the opponent answer it."""
        driver, doubt, self.doubt = self._driver, self.doubt, None
        if doubt and doubt.tactic:
            self._overruled = driver.head.ply, doubt.tactic.line[0].move
        if self.holds_the_answer():
            self._passed.add(_name_of(driver.head.position))
        self._timer.stop()
        with driver.document.one_change():
            if doubt:
                driver.resume()
            driver.referee.release()
            driver.changed.emit()

    def tell_more(self) -> None:
        if self.doubt and self.doubt.has_more:
            self.doubt = self.doubt._replace(told=self.doubt.told + 1)
            self._driver.changed.emit()

    def close(self) -> None:
        self._driver.changed.disconnect(self._follow_game)
        self._timer.stop()
        self.doubt = None
        if self._inquiry:
            self._inquiry.cancel()

    @property
    def _is_due(self) -> bool:
        """Whether the last move has to be looked at. So has one that ends the game without a win, as by stalemate."""
        driver, position = self._driver, self._driver.head.position
        if driver.phase is Phase.OVER:
            outcome = position.outcome()
            return outcome is not None and outcome.winner is not position.side.other and self.holds_the_answer()
        return self.holds_the_answer()

    def _follow_game(self) -> None:
        driver, position = self._driver, self._driver.head.position
        is_due = self._is_due
        if self.doubt and not (is_due and self.doubt.tried is position):
            self._passed.add(_name_of(self.doubt.tried))
            self.doubt = None
        if not is_due:
            self._timer.stop()
            self._is_slow = False
        if self.doubt or driver.phase is Phase.PAUSED:
            return
        if is_due and not (self._is_slow or self._timer.isActive()):
            self._timer.start(_NOTICEABLE_MS)
        if self._inquiry:  # An engine that is cancelled while it starts would have to start again.
            return
        if is_due:
            self._ask(position, doubt_about(position, self._evaluator.tablebase(position.rules)))
        elif driver.is_live and driver.user_sides == [position.side] and position is not self._looked_at:
            self._ask(position, _look_ahead(position))

    def _ask(self, position: Position, steps: Steps[Doubt | None]) -> None:
        self._looked_at = position
        try:
            self._inquiry = self._evaluator.start(steps, mark("Coach"), self._on_done, self._on_stopped)
        except PotezaError:  # Help is banned, and then the opponent may not play either.
            if self._is_due:
                self.let_pass()

    @property
    def _has_looked(self) -> bool:
        return self._looked_at is self._driver.head.position and self._is_due

    def _on_done(self, doubt: Doubt | None) -> None:
        self._inquiry = None
        if not self._has_looked:
            self._follow_game()
        elif doubt is None:
            self.let_pass()
        elif doubt.tactic and self._overruled == (self._driver.head.ply - 2, doubt.tactic.line[0].move):
            # The user has just been asked about this very danger or chance.
            self._overruled = self._driver.head.ply, doubt.tactic.line[0].move
            self.let_pass()
        else:
            self.doubt = doubt
            self._driver.changed.emit()

    def _on_stopped(self, problem: Message | None) -> None:
        """Without an engine the game goes on unchecked, and the user is told so once."""
        self._inquiry = None
        if self._is_due:
            self.let_pass()
            if problem and not self._has_failed:
                self._has_failed = True
                self._driver.report(Message("The coach cannot check your moves. {problem}", problem=problem))

    def _on_slow(self) -> None:
        self._is_slow = True
        self._driver.changed.emit()
