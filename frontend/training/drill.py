"""The driver that takes the user through one exercise. Its moves are only previews, so nothing goes to My games."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from PyQt6.QtCore import QTimer, pyqtSignal

from frontend.document.document import GameDocument
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Inquiry
from frontend.evaluation.judging import JudgedMove, judge_move
from frontend.evaluation.steps import Steps, evaluate
from frontend.game.notes import Notes, prose
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, mark
from frontend.play.driver import Actions, Choice, Driver, Permissions, Prompt
from frontend.protocols.messages import Request
from frontend.text.notation import Notation
from frontend.training.cards import Grade, Kind
from frontend.training.exercises import Exercise, Mode, Step
from frontend.training.puzzles import is_mate
from frontend.training.telling import WATCHING, Telling, Verdict, names_of, question_of

T = TypeVar("T")

QUICK_MS, REPLY_MS = 190, 450
"""The pause before a move that is well known, and before one that the user has to see."""


class _State(Enum):
    WAITING = auto()  # A move is about to be played for the user, or the engine is looking for the answer.
    ASKING = auto()
    TRIED = auto()  # A try is on the board, and is being checked or has been refuted.
    PAUSED = auto()  # The user has something to read before going on.
    DONE = auto()


class Drill(Driver):
    exercise: Exercise

    next_wanted = pyqtSignal()
    failed = pyqtSignal(Message)
    """Emitted when an answer could not be stored."""

    def __init__(self, exercise: Exercise, evaluator: Evaluator, notation: Notation) -> None:
        super().__init__(GameDocument(Game(exercise.start)))
        self.exercise = exercise
        self.telling = Telling(WATCHING)
        self._steps = list(exercise.steps)
        self._evaluator = evaluator
        self._notation = notation
        self._inquiry: Inquiry | None = None
        self._is_showing = any(step.mode is Mode.NEW for step in exercise.steps)
        """Whether this is the first time through a line, in which its new moves are shown."""
        self._add([step.move for step in exercise.steps[: exercise.first_ply]])
        self._node = self.document.cursor
        self._state = _State.WAITING
        self._verdict: Verdict | None = None
        self._arrows: list[tuple[str, str]] = []
        self._arrows_at = self._node
        self._grades: dict[int, Grade] = {}
        self._last_asked = ""
        self._hinted: set[int] = set()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._play_reply)

    def begin(self) -> None:
        self._annotate(self.exercise.comments if self._is_showing else ())
        self._go_on()

    @property
    def permissions(self) -> Permissions:
        return Permissions(edit=False, engine_help=self.is_done)

    @property
    def status(self) -> Message:
        return self.exercise.title

    @property
    def head(self) -> Node:
        return self._node

    @property
    def outcome(self) -> Outcome | None:
        return None

    @property
    def user_sides(self) -> list[Side]:
        return [self.exercise.side]

    @property
    def arrows(self) -> list[tuple[str, str]]:
        return self._arrows if self.document.cursor is self._arrows_at else []

    @property
    def can_move(self) -> bool:
        return self._state is _State.ASKING and self.is_at_head

    @property
    def is_done(self) -> bool:
        return self._state is _State.DONE

    @property
    def share_done(self) -> float:
        """Returns how much of the whole sitting has been done, from 0 to 1."""
        asked = [ply for ply, step in enumerate(self._steps) if self._is_for_user(step)]
        own = 1 if self.is_done else sum(ply < self._node.ply for ply in asked) / max(1, len(asked))
        if any(step.mode is Mode.NEW for step in self._steps):  # The line is played twice.
            own = (own + (not self._is_showing)) / 2
        progress = self.exercise.progress
        return (progress.done + own) / progress.total

    @property
    def card_key(self) -> str:
        """Returns the key of the card that is asked, or that was asked last."""
        return self.exercise.card.key if self.exercise.card else self._last_asked

    def actions(self) -> Actions:
        exercise, handlers = self.exercise, dict[str, Callable[[], object]]()
        if self.is_done:
            handlers = {"training.open_game": exercise.open_game} if exercise.open_game else {}
            return Actions((*handlers, "analysis.toggle"), handlers=handlers)
        buttons = ["play.hint", "training.answer_button"]
        if self._state in (_State.ASKING, _State.TRIED) and not self._is_showing:
            handlers = {"play.hint": self._hint, "training.answer": self._reveal}
        if exercise.card or any(step.key for step in self._steps):
            buttons.append("training.suspend_button")
        elif exercise.takes_any_good_move:
            buttons.append("training.skip")
            handlers["training.skip"] = self.next_wanted.emit
        return Actions(buttons, handlers=handlers)

    def submit_move(self, move: str) -> None:
        if not (self.can_move and self.position.legal_move(move) == move):
            return
        with self.document.one_change():
            self._take_try(move)

    def _play_reply(self) -> None:
        with self.document.one_change():
            self._play(self._step.move)

    def _take_try(self, move: str) -> None:
        step, tried = self._step, self.position.after(move)
        if move == step.move:
            self._accept(move)
            self._play(move)
        elif self._is_showing:
            self._verdict = Verdict(Message("Play the move that is shown."), None)
            self._put_question()
        elif move in step.right or (self.exercise.kind is not Kind.REPERTOIRE and is_mate(tried)):
            self._show_try(move)
            self._accept_other(move)
        else:
            self._examine(move)

    def dismiss_prompt(self) -> None:
        self.finished.emit()

    def close(self) -> None:
        self._timer.stop()
        self._stop_asking()

    @property
    def _step(self) -> Step:
        return self._steps[self._node.ply]

    @property
    def _is_at_end(self) -> bool:
        return self._node.ply >= len(self._steps)

    @property
    def _question(self) -> int:
        """Numbers the open question. A repertoire line has one at each step, and any other exercise has just one."""
        return self._node.ply if self.exercise.kind is Kind.REPERTOIRE else 0

    def _is_for_user(self, step: Step) -> bool:
        return step.mode is Mode.NEW or (step.mode is Mode.ASKED and not self._is_showing)

    def _names(self, *moves: str) -> str:
        return names_of(self._node.position, moves, self._notation)

    def _annotate(self, comments: Sequence[str]) -> None:
        with self.document.previewing():
            self.document.go_to(self._node)
            self.document.annotate(Notes(tuple(comments)))

    def _add(self, moves: Sequence[str]) -> None:
        with self.document.previewing():
            self.document.add_line(list(moves))

    def _show_try(self, move: str) -> None:
        self.document.go_to(self._node)
        self._add([move])
        self.moved.emit(self.position)

    def _take_try_back(self) -> None:
        self._stop_asking()
        with self.document.previewing(), self.document.edit() as game:
            for child in self._node.children:
                game.remove(child)
        self.document.go_to(self._node)

    def _ask_engine(
        self, steps: Steps[T], done: Callable[[T], object], stopped: Callable[[Message | None], object]
    ) -> None:
        try:
            self._inquiry = self._evaluator.start(steps, mark("Training"), done, stopped)
        except PotezaError as error:
            stopped(error.message)

    def _stop_asking(self) -> None:
        if self._inquiry:
            self._inquiry.cancel()
            self._inquiry = None

    def _enter(
        self,
        state: _State,
        question: Message,
        *details: Message | str | None,
        choice: Choice | None = None,
        arrows: Sequence[tuple[str, str]] = (),
        comment: str = "",
    ) -> None:
        """Tells the user where the drill stands. `choice` is what Enter does. The arrows are for the move on show."""
        self._state, self._arrows, self._arrows_at = state, list(arrows), self.document.cursor
        self.telling = Telling(question, self._verdict, [one for one in details if one], comment)
        self._set_prompt(Prompt(question, (choice,) if choice else ()))

    def _pause(self, question: Message, then: Callable[[], object]) -> None:
        self._enter(_State.PAUSED, question, choice=(mark("Continue"), then))

    def _play(self, move: str) -> None:
        step = self._step
        self._show_try(move)
        self._node = self.document.cursor
        # While a line is asked, a comment could give the next move away.
        if step.comments and self._is_showing:
            self._annotate(step.comments)
        if self._is_showing and step.mode is Mode.NEW and step.comments and not self._is_at_end:
            self._pause(Message("Take in the notes on this move."), self._go_on)
        else:
            self._go_on()

    def _go_on(self) -> None:
        if self._is_at_end and self._is_showing:
            self._pause(Message("Now play the line from memory."), self._ask_from_the_start)
        elif self._is_at_end:
            self._finish()
        elif not self._step.move:
            self._enter(_State.WAITING, Message("The engine is looking for the answer…"))
            request = Request(self._node.position, self.exercise.limit, lines=1)
            self._ask_engine(evaluate(request), self._on_answer_found, self._give_up)
        elif self._is_for_user(self._step):
            self._put_question()
        else:
            near = self._steps[max(0, self._node.ply - 1) : self._node.ply + 2]
            self._timer.start(REPLY_MS if any(map(self._is_for_user, near)) else QUICK_MS)
            self._enter(_State.WAITING, WATCHING)

    def _on_answer_found(self, found: Evaluation) -> None:
        if found.move and found.move != self.exercise.played:
            self._steps[self._node.ply] = self._step._replace(move=found.move)
            self._go_on()
        else:
            self._give_up(Message("The engine finds no better move here."))

    def _give_up(self, reason: Message | None) -> None:
        going_on = mark("Continue"), self.next_wanted.emit
        self._enter(_State.DONE, Message("This move cannot be asked."), reason, choice=going_on)

    def _ask_from_the_start(self) -> None:
        self._is_showing, self._node, self._verdict = False, self.document.game.root, None
        self._take_try_back()
        self.begin()

    def _put_question(self, *details: Message) -> None:
        self._last_asked, played = self._step.key, self.exercise.played
        self.document.go_to(self._node)
        if self._is_showing:
            question = Message("A new move: {move}. Play it.", move=self._names(self._step.move))
            self._enter(_State.ASKING, question, arrows=[(self._step.move, "G")])
        else:
            question = question_of(self.exercise, self._node.position, self._notation)
            self._enter(_State.ASKING, question, *details, arrows=[(played, "R")] if played else [])

    def _ask_again(self, verdict: Verdict | None = None) -> None:
        self._take_try_back()
        self._verdict = verdict
        self._put_question()

    def _hint(self) -> None:
        """Marks the piece to move."""
        position = self._node.position
        self._take_try_back()
        self._verdict = None
        if span := position.span(self._step.move):
            self._hinted.add(self._question)
            self._annotate([f"[%csl G{(square := position.rules.grid.name(span[0]))}]"])
            if span[0] in position.rules.grid.hands:
                self._put_question(Message("Drop a piece from your hand."))
            else:
                self._put_question(Message("Move the piece on {square}.", square=square))

    def _reveal(self) -> None:
        self._grade(Grade.AGAIN)
        self._take_try_back()
        self._verdict, moves = None, [self._step.move, *self._step.right]
        question = Message("The answer is {move}. Play it.", move=self._names(*moves))
        self._enter(_State.ASKING, question, arrows=[(move, "G") for move in moves])

    def _grade(self, grade: Grade) -> None:
        """Stores the first answer to the open question. Later ones do not count."""
        if self._question not in self._grades:
            self._grades[self._question] = grade
            try:
                self.exercise.grade(self._step, grade)
            except PotezaError as error:
                self.failed.emit(error.message)

    def _accept(self, move: str, ends_the_question: bool = False) -> None:
        self._verdict = Verdict(Message("{move} is right.", move=self._names(move)), True)
        is_last = ends_the_question or self.exercise.kind is Kind.REPERTOIRE or self._node.ply + 1 == len(self._steps)
        if is_last and not self._is_showing:
            self._grade(Grade.HARD if self._question in self._hinted else Grade.GOOD)

    def _accept_other(self, move: str) -> None:
        """Accepts a move that is on the board, and is as good as the one with which the line goes on."""
        self._accept(move, ends_the_question=True)
        if self.exercise.kind is not Kind.REPERTOIRE:
            self._node = self._node.children[0]
            self._finish()
            return

        def go_on() -> None:
            self._take_try_back()
            self._verdict = None
            self._play(self._step.move)

        self._pause(Message("This line goes on with {move}.", move=self._names(self._step.move)), go_on)

    def _examine(self, move: str) -> None:
        """Has the engine judge a move that is not among the answers, unless its refutation is already known."""
        step, before, exercise = self._step, self._node.position, self.exercise
        is_repertoire, tried = exercise.kind is Kind.REPERTOIRE, before.after(move)
        may_be_good = (is_repertoire or exercise.takes_any_good_move) and move not in (*step.wrong, exercise.played)
        if not may_be_good:
            self._grade(Grade.AGAIN)
        self._verdict = None
        self._show_try(move)
        if move == exercise.played and exercise.refutation:
            self._refute(tried, tried.line(exercise.refutation))
            return
        self._enter(_State.TRIED, Message("Checking your move…"))
        right = before.after(step.move) if may_be_good and is_repertoire else None
        self._ask_engine(
            judge_move(tried, exercise.limit, right),
            partial(self._on_judged, may_be_good),
            partial(self._on_not_judged, tried, may_be_good),
        )

    def _on_judged(self, may_be_good: bool, judged: JudgedMove) -> None:
        tried = judged.tried
        if not (may_be_good and judged.is_good):
            self._refute(tried, judged.refutation)
        elif self.exercise.takes_any_good_move:
            self._accept_other(tried.move)
        else:
            text = Message(
                "{move} is a sound move, but not your repertoire's. Try again.", move=self._names(tried.move)
            )
            self._ask_again(Verdict(text, None))

    def _on_not_judged(self, tried: Position, may_be_good: bool, reason: Message | None) -> None:
        """Without an engine, a move that is not among the answers is wrong, unless any good move would do."""
        if may_be_good and self.exercise.takes_any_good_move:
            again = mark("Try again"), self._ask_again
            self._enter(_State.TRIED, Message("Your move could not be checked."), reason, choice=again)
        else:
            self._refute(tried, [])

    def _refute(self, tried: Position, line: list[Position], reason: str = "") -> None:
        self._grade(Grade.AGAIN)
        name, node = self._names(tried.move), self._node.children[0]
        self._verdict = Verdict(Message("{move} is not it.", move=name), False)
        self.document.go_to(node)
        self._add([one.move for one in line])
        self.document.go_to(node)
        answer = Message("{move} is met by {line}.", move=name, line=" ".join(self._notation.line(line)))
        self._enter(
            _State.TRIED,
            Message("Try again, or see the answer."),
            answer if line else None,
            reason,
            choice=(mark("Try again"), self._ask_again),
            arrows=[(one.move, "R") for one in line[:1]],
            comment=prose(tuple(self._step.wrong.get(tried.move, ()))),
        )

    def _finish(self) -> None:
        """Ends the exercise, and gives the line its comments, which can no longer give anything away."""
        exercise, worst = self.exercise, min(self._grades.values(), default=Grade.GOOD)
        with self.document.previewing(), self.document.edit() as game:
            game.annotate(game.root, Notes(tuple(exercise.comments)))
            for node, step in zip(self._node.path(), self._steps, strict=False):
                game.annotate(node, Notes(tuple(step.comments)))
        self.document.go_to(self._node)
        good = None
        if (card := exercise.card) and card.kind is Kind.MISTAKE and len(card.answers) > 1:
            good = Message("The good moves are {moves}.", moves=names_of(card.position, card.answers, self._notation))
        text = Message("Well done!") if worst is Grade.GOOD else Message("Done, with some help.")
        self._enter(_State.DONE, text, good, exercise.after(), choice=(mark("Continue"), self.next_wanted.emit))
