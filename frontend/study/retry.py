"""Retry: a side's mistakes are set up again, and the user looks for better moves. The game is never changed."""

from enum import Enum, auto

from frontend.config import settings as keys
from frontend.document.document import GameDocument
from frontend.engines.failure import Failure
from frontend.engines.search import Search
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.game.tree import Node
from frontend.message import Message, mark
from frontend.play.driver import Actions, Choice, Driver, Permissions, Prompt
from frontend.play.engine_service import EngineService
from frontend.protocols.messages import Limit, Request
from frontend.study.accuracy import judgement_for, loss, summarise, winning_percent
from frontend.study.verdict import best_move, refutation_text
from frontend.text.notation import Notation

_SHORTEST_SEARCH_SECONDS = 0.3
_REFUTATION_PLIES = 5


class _Step(Enum):
    ASKING = auto()
    CHECKING = auto()
    REFUTED = auto()
    ANSWERED = auto()


class RetryDriver(Driver):
    """A move is good if a review would find no fault with it. The best move and the try are both searched afresh."""

    def __init__(self, document: GameDocument, side: Side, service: EngineService, notation: Notation) -> None:
        super().__init__(document)
        self._side = side
        self._service = service
        self._notation = notation
        self._mistakes = [node for node, _ in summarise(document.game)[side].mistakes]
        self._index = 0
        self._step = _Step.ASKING
        self._shown = self._before
        self._arrows: list[tuple[str, str]] = []
        self._best: Search | None = None
        self._limit = Limit(seconds=max(_SHORTEST_SEARCH_SECONDS, service.factory.settings[keys.REVIEW_SECONDS]))
        self._engine = service.lend(mark("Retry"), document.game.rules, self.finished.emit)
        self._engine.finished.connect(self._on_searched)
        self._engine.failed.connect(self._on_failure)
        self._engine.start()
        self._set_question()

    @property
    def permissions(self) -> Permissions:
        return Permissions(edit=False, engine_help=False, browse=False)

    @property
    def position(self) -> Position:
        return self._shown

    @property
    def arrows(self) -> list[tuple[str, str]]:
        return self._arrows

    @property
    def outcome(self) -> Outcome | None:
        return None

    @property
    def user_sides(self) -> list[Side]:
        return [self._side]

    @property
    def can_move(self) -> bool:
        return self._step is _Step.ASKING

    def actions(self) -> Actions:
        return Actions(("play.stop_exercise",))

    def submit_move(self, move: str) -> None:
        if self.can_move and self._before.legal_move(move) == move:
            self._show(_Step.CHECKING, self._before.after(move), [], Message("Checking your move…"))
            self.moved.emit(self._shown)
            self._engine.search(Search(Request(self._before, self._limit, lines=1)))

    def dismiss_prompt(self) -> None:
        self.finished.emit()

    def close(self) -> None:
        self._service.give_back(self._engine)

    @property
    def _mistake(self) -> Node:
        return self._mistakes[self._index]

    @property
    def _before(self) -> Position:
        return self._mistake.position.parent or self._mistake.position

    def _show(
        self, step: _Step, shown: Position, arrows: list[tuple[str, str]], text: Message, *choices: Choice
    ) -> None:
        self._step, self._shown, self._arrows = step, shown, arrows
        self._set_prompt(Prompt(text, choices))

    def _set_question(self) -> None:
        task = Message(
            "{number} of {total}: {move} was played here. Find a better move.",
            number=self._index + 1,
            total=len(self._mistakes),
            move=self._notation.numbered(self._mistake.position),
        )
        choices = (mark("Show the answer"), self._reveal), (mark("Skip"), self._next)
        self._show(_Step.ASKING, self._before, [(self._mistake.position.move, "R")], task, *choices)

    def _on_searched(self, search: Search) -> None:
        tried = self._shown
        if self._best and search.request.position is tried:
            self._judge(self._best, search, search.score)
            return
        self._best = search
        if search.move == tried.move != self._mistake.position.move:
            self._praise()
        elif outcome := tried.outcome():
            self._judge(
                search, None, Score(0) if outcome.winner is None else Score(1, mate=True).seen_by(outcome.winner)
            )
        else:
            self._engine.search(Search(Request(tried, self._limit, lines=1)))

    def _judge(self, best: Search, reply: Search | None, score: Score | None) -> None:
        lost, rules = 100.0, self._mistake.position.rules
        if best.score and score:
            lost = loss(winning_percent(best.score, rules), winning_percent(score, rules), self._side)
        if judgement_for(lost) is None and self._shown.move != self._mistake.position.move:
            self._praise()
        else:
            self._refute(best, reply)

    def _praise(self) -> None:
        praise = Message("{move} is a good move.", move=self._notation.move(self._shown))
        self._show(_Step.ANSWERED, self._shown, [], praise, (mark("Continue"), self._next))

    def _refute(self, best: Search, reply: Search | None) -> None:
        tried, move = self._shown, self._notation.move(self._shown)
        words = reply.best[1].line if reply and 1 in reply.best else ()
        if reply and reply.move and tried.legal_move(words[0] if words else "") != reply.move:
            words = (reply.move,)
        if line := tried.line(words[:_REFUTATION_PLIES]):
            text = Message("{move} is met by {line}.", move=move, line=" ".join(self._notation.line(line)))
        else:
            text = Message("{move} is not it.", move=move)
        if reason := refutation_text(tried, best, reply, self._notation):
            text = Message("{problem} {advice}", problem=text, advice=reason)
        choices = (mark("Try again"), self._set_question), (mark("Show the answer"), self._reveal)
        self._show(_Step.REFUTED, tried, [(one.move, "R") for one in line[:1]], text, *choices)

    def _reveal(self) -> None:
        if (answer := best_move(self._mistake)) is None:
            text, arrows = Message("The review has recorded no better move here."), []
        else:
            text = Message("{move} was best.", move=self._notation.move(self._before.after(answer)))
            arrows = [(answer, "G")]
        self._show(_Step.ANSWERED, self._before, arrows, text, (mark("Continue"), self._next))

    def _next(self) -> None:
        if self._index + 1 < len(self._mistakes):
            self._index += 1
            self._set_question()
        else:
            done = mark("Back to the game"), self.finished.emit
            self._show(_Step.ANSWERED, self._shown, [], Message("That was the last mistake."), done)

    def _on_failure(self, failure: Failure) -> None:
        self._step = _Step.ANSWERED
        self._set_prompt(Prompt(failure.message, ((mark("Try again"), self._set_question),), is_problem=True))
