"""The driver that takes the user through one exercise. Its moves are only previews, so nothing goes to My games."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial

from PyQt6.QtCore import QTimer, pyqtSignal

from frontend.document.document import GameDocument
from frontend.game.notes import Notes, prose
from frontend.game.outcome import Outcome, Side
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.play.driver import Actions, Choice, Driver, Permissions, Prompt
from frontend.play.engine_service import EngineService
from frontend.text.notation import Notation
from frontend.training.cards import Card, Grade, Kind
from frontend.training.checking import Check, Checker
from frontend.training.exercises import Exercise, Mode, Step
from frontend.training.puzzles import is_mate

QUICK_MS, REPLY_MS = 190, 450
"""The pause before a move that is well known, and before one that the user has to see."""


class _State(Enum):
    WAITING = auto()  # For a move that is played for the user, or for the engine.
    ASKING = auto()
    PAUSED = auto()  # For the user to go on.
    DONE = auto()


def _joined(first: Message, second: Message | str | None) -> Message:
    return Message("{problem} {advice}", problem=first, advice=second) if second else first


class Drill(Driver):
    exercise: Exercise

    next_wanted = pyqtSignal()
    game_wanted = pyqtSignal(Card)
    failed = pyqtSignal(Message)
    """An answer could not be stored."""

    def __init__(self, exercise: Exercise, service: EngineService, notation: Notation) -> None:
        super().__init__(GameDocument(Game(exercise.start)))
        self.exercise = exercise
        self._notation = notation
        self._checker = Checker(service)
        self._is_showing = any(step.mode is Mode.NEW for step in exercise.steps)
        """Whether this is the first time through a line, in which its new moves are shown."""
        self._node = self.document.game.root
        self._state = _State.WAITING
        self._arrows: list[tuple[str, str]] = []
        self._grades: dict[int, Grade] = {}
        self._last_asked = ""
        self._hinted: set[int] = set()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(lambda: self._play(self._step.move))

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
        return self._arrows if self.is_at_head else []

    @property
    def can_move(self) -> bool:
        return self._state is _State.ASKING and self.is_at_head

    @property
    def is_done(self) -> bool:
        return self._state is _State.DONE

    @property
    def has_hint(self) -> bool:
        return self._state is _State.ASKING and not self._is_showing

    @property
    def card_key(self) -> str:
        """The card that is asked, or was last."""
        return self.exercise.card.key if self.exercise.card else self._last_asked

    def actions(self) -> Actions:
        if self.is_done:
            return Actions(("analysis.toggle",))
        buttons = "play.hint", "training.answer_button", "training.suspend_button"
        return Actions(buttons, handlers={"play.hint": self.hint} if self.has_hint else {})

    def submit_move(self, move: str) -> None:
        if not (self.can_move and self.position.legal_move(move) == move):
            return
        step, tried = self._step, self.position.after(move)
        if self._is_showing:
            self._play(move) if move == step.move else self._put_question(Message("Play the move that is shown."))
        elif move == step.move:
            self._grade_right()
            self._play(move)
        elif move in step.right or (self.exercise.kind is not Kind.REPERTOIRE and is_mate(tried)):
            self._accept_other(move)
        else:
            self._examine(move)

    def hint(self) -> None:
        """It marks the piece to move."""
        grid = self._node.position.rules.grid
        if self.has_hint and (span := self._node.position.span(self._step.move)):
            self._hinted.add(self._question)
            self._annotate([f"[%csl G{grid.name(span[0])}]"])
            self._put_question(
                Message("Drop a piece from your hand.") if span[0] in grid.hands else Message("Move the marked piece.")
            )

    def reveal(self) -> None:
        self._grade(Grade.AGAIN)
        self._take_try_back()
        moves = [self._step.move, *self._step.right]
        self._put_question(Message("The answer is {move}. Play it.", move=", ".join(map(self._name, moves))), moves)

    def dismiss_prompt(self) -> None:
        self.finished.emit()

    def close(self) -> None:
        self._timer.stop()
        self._checker.cancel()

    @property
    def _step(self) -> Step:
        return self.exercise.steps[self._node.ply]

    @property
    def _is_at_end(self) -> bool:
        return self._node.ply >= len(self.exercise.steps)

    @property
    def _question(self) -> int:
        """A repertoire line has a question at each step, and any other exercise is one question."""
        return self._node.ply if self.exercise.kind is Kind.REPERTOIRE else 0

    def _name(self, move: str) -> str:
        return self._notation.move(self._node.position.after(move))

    def _annotate(self, comments: Sequence[str]) -> None:
        with self.document.previewing():
            self.document.go_to(self._node)
            self.document.annotate(Notes(tuple(comments)))

    def _add(self, moves: Sequence[str]) -> None:
        with self.document.previewing():
            self.document.add_line(list(moves))

    def _take_try_back(self) -> None:
        with self.document.previewing(), self.document.edit() as game:
            for child in self._node.children:
                game.remove(child)
        self.document.go_to(self._node)

    def _enter(self, state: _State, text: Message, *choices: Choice, arrows: Sequence[tuple[str, str]] = ()) -> None:
        self._state, self._arrows = state, list(arrows)
        self._set_prompt(Prompt(text, choices))

    def _pause(self, text: Message, then: Callable[[], object]) -> None:
        self._enter(_State.PAUSED, text, (mark("Continue"), then))

    def _play(self, move: str) -> None:
        step = self._step
        self.document.go_to(self._node)
        self._add([move])
        self._node = self.document.cursor
        # While a line is asked, a comment could give the next move away.
        if step.comments and (self._is_showing or self._is_at_end):
            self._annotate(step.comments)
        self.moved.emit(self._node.position)
        if self._is_showing and step.mode is Mode.NEW and step.comments and not self._is_at_end:
            self._pause(Message("{problem}", problem=excerpt(prose(tuple(step.comments)), 300) or "…"), self._go_on)
        else:
            self._go_on()

    def _go_on(self) -> None:
        if self._is_at_end and self._is_showing:
            self._pause(Message("Now play the line from memory."), self._ask_from_the_start)
        elif self._is_at_end:
            self._finish()
        elif self._is_for_user(self._step):
            self._put_question()
        else:
            near = self.exercise.steps[max(0, self._node.ply - 1) : self._node.ply + 2]
            self._timer.start(REPLY_MS if any(map(self._is_for_user, near)) else QUICK_MS)
            self._enter(_State.WAITING, Message("{problem}", problem="…"))

    def _is_for_user(self, step: Step) -> bool:
        return step.mode is Mode.NEW or (step.mode is Mode.ASKED and not self._is_showing)

    def _ask_from_the_start(self) -> None:
        self._is_showing, self._node = False, self.document.game.root
        self._take_try_back()
        self.begin()

    def _put_question(self, text: Message | None = None, shown: Sequence[str] = ()) -> None:
        self._last_asked = self._step.key
        card, arrows = self.exercise.card, [(move, "G") for move in shown]
        if self._is_showing:
            usual, arrows = (
                Message("A new move: {move}. Play it.", move=self._name(self._step.move)),
                [(self._step.move, "G")],
            )
        elif card and card.kind is Kind.MISTAKE:
            usual = Message("You played {move}. Find a better move.", move=self._name(card.details["played"]))
            arrows.append((card.details["played"], "R"))
        elif self.exercise.kind is Kind.PUZZLE:
            usual = Message(
                "Find the best move for {side}.", side=Message(self.position.rules.side_names[self.exercise.side])
            )
        else:
            usual = Message("Play your repertoire's move.")
        self._enter(_State.ASKING, text or usual, arrows=arrows)

    def _ask_again(self, text: Message | None = None) -> None:
        self._take_try_back()
        self._put_question(text)

    def _grade(self, grade: Grade) -> None:
        """Only the first answer to a question counts."""
        if self._question not in self._grades:
            self._grades[self._question] = grade
            try:
                self.exercise.grade(self._step, grade)
            except PotezaError as error:
                self.failed.emit(error.message)

    def _grade_right(self, is_last: bool = False) -> None:
        if is_last or self.exercise.kind is Kind.REPERTOIRE or self._node.ply + 1 == len(self.exercise.steps):
            self._grade(Grade.HARD if self._question in self._hinted else Grade.GOOD)

    def _accept_other(self, move: str) -> None:
        self._grade_right(is_last=True)
        own, planned = self._name(move), self._name(self._step.move)
        self._add([move])
        self.moved.emit(self.position)
        if self.exercise.kind is not Kind.REPERTOIRE:
            self._node = self.document.cursor
            self._finish()
            return

        def go_on() -> None:
            self._take_try_back()
            self._play(self._step.move)

        self._pause(Message("{move} is right too. This line goes on with {other}.", move=own, other=planned), go_on)

    def _examine(self, move: str) -> None:
        step, before, card = self._step, self._node.position, self.exercise.card
        may_be_sound = self.exercise.kind is Kind.REPERTOIRE and move not in step.wrong
        if not may_be_sound:
            self._grade(Grade.AGAIN)
        self._add([move])
        self.moved.emit(self.position)
        self._enter(_State.WAITING, Message("Checking your move…"))
        if card and move == card.details.get("played") and card.details["refutation"]:
            self._on_checked(move, Check(refutation=tuple(card.details["refutation"])))
        else:
            right = before.after(step.move) if may_be_sound else None
            self._checker.check(before.after(move), right, partial(self._on_checked, move))

    def _on_checked(self, move: str, check: Check) -> None:
        name = self._name(move)
        if check.is_sound:
            self._ask_again(Message("{move} is a sound move, but not your repertoire's. Try again.", move=name))
            return
        self._grade(Grade.AGAIN)
        line = self._node.position.after(move).line(check.refutation)
        if line:
            text = Message("{move} is met by {line}.", move=name, line=" ".join(self._notation.line(line)))
            self.document.go_to(self._node.children[0])
            self._add(check.refutation)
            self.document.go_to(self._node.children[0].children[0])
        else:
            text = Message("{move} is not it.", move=name)
        text = _joined(text, excerpt(prose(tuple(self._step.wrong.get(move, ()))), 300))
        self._enter(_State.PAUSED, text, (mark("Try again"), self._ask_again), (mark("Show the answer"), self.reveal))

    def _finish(self) -> None:
        exercise, worst = self.exercise, min(self._grades.values(), default=Grade.GOOD)
        choices: list[Choice] = [(mark("Continue"), self.next_wanted.emit)]
        text = Message("Right!") if worst is Grade.GOOD else Message("Done, with some help.")
        if (card := exercise.card) and card.kind is Kind.MISTAKE:
            choices.append((mark("Open the game"), partial(self._open_game, card)))
            if len(card.answers) > 1:
                names = ", ".join(self._notation.move(card.position.after(move)) for move in card.answers)
                text = _joined(text, Message("The good moves are {moves}.", moves=names))
        self._enter(_State.DONE, _joined(text, exercise.after()), *choices)

    def _open_game(self, card: Card) -> None:
        self.game_wanted.emit(card)
        self._finish()
