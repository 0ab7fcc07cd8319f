"""What all drivers of an exercise share: the board, the engine, the hints and what the user is told.

Their moves are only previews, so nothing goes to My games.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TypeVar

from PyQt6.QtCore import pyqtSignal

from frontend.coach.arrows import Arrow
from frontend.coach.hints import idea_of
from frontend.document.document import GameDocument
from frontend.drawing.scene import Shape
from frontend.drawing.shapes import with_toggled
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Inquiry
from frontend.evaluation.steps import Steps, evaluate
from frontend.game.notes import NO_NOTES, Notes
from frontend.game.outcome import Outcome, Side
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, mark
from frontend.play.driver import Choice, Driver, Permissions, Prompt
from frontend.protocols.messages import Request
from frontend.study.hints import HintStep, piece_hint
from frontend.text.notation import Notation
from frontend.training.exercises import Exercise, Step
from frontend.training.telling import WATCHING, Telling, Verdict, names_of

T = TypeVar("T")


class State(Enum):
    WAITING = auto()  # A move is about to be played for the user, or the engine is looking for the answer.
    ASKING = auto()
    TRIED = auto()  # A try is on the board, and is being checked or has been judged.
    PAUSED = auto()  # The user has something to read before going on.
    DONE = auto()


class ExerciseDriver(Driver):
    exercise: Exercise

    next_wanted = pyqtSignal()
    card_suspended = pyqtSignal(str)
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
        self._add([step.move for step in exercise.steps[: exercise.first_ply]])
        self._node = self.document.cursor
        self._state = State.WAITING
        self._verdict: Verdict | None = None
        self._arrows: list[tuple[str, str]] = []
        self._arrows_at = self._node
        self._hints: dict[int, HintStep] = {}
        """How far the hints have gone, by the ply at which they were asked for."""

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
        return self._state is State.ASKING and self.is_at_head

    @property
    def is_done(self) -> bool:
        return self._state is State.DONE

    @property
    def has_proof(self) -> bool:
        """Whether a try is on the board, with moves after it that show what it leads to."""
        return self._state is State.TRIED and any(node.children for node in self._node.children)

    @property
    def share_done(self) -> float:
        """Returns how much of the whole sitting has been done, from 0 to 1."""
        raise NotImplementedError

    @property
    def count(self) -> Message | None:
        """Returns the words for how far the user has come."""
        return self.exercise.progress.text

    @property
    def card_key(self) -> str:
        """Returns the key of the card that is asked, or that was asked last."""
        return ""

    def submit_move(self, move: str) -> None:
        if self.can_move and self.position.legal_move(move) == move:
            with self.document.one_change():
                self._stop_asking()
                self._take_try(move)

    def step_through_proof(self) -> None:
        """Shows the proof's next move, or after its last the try again."""
        if self.has_proof:
            node = self.document.cursor
            goes_on = node.ply > self._node.ply and node.children
            self.document.go_to((node if goes_on else self._node).children[0])

    def dismiss_prompt(self) -> None:
        self.finished.emit()

    def close(self) -> None:
        self._stop_asking()

    def _take_try(self, move: str) -> None:
        raise NotImplementedError

    def _put_question(self, *details: Message) -> None:
        raise NotImplementedError

    def _reveal(self) -> None:
        raise NotImplementedError

    def _known_line(self) -> list[Position]:
        """Returns the answer's line, if the exercise has enough of it to tell its idea without an engine."""
        return []

    @property
    def _step(self) -> Step:
        return self._steps[self._node.ply]

    @property
    def _is_at_end(self) -> bool:
        return self._node.ply >= len(self._steps)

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

    def _show_proof(self, line: Sequence[Position], arrows: Callable[[Position], list[Arrow]]) -> None:
        """Puts a line after the try, which stays on show. The arrows go into the notes of each position."""
        tried, document = self._node.children[0], self.document
        with document.one_change(), document.previewing():
            document.go_to(tried)
            document.add_line([one.move for one in line])
            with document.edit() as game:
                for node in (tried, *tried.continuation()):
                    notes = NO_NOTES
                    for span, colour in {arrow[:2]: arrow.colour for arrow in arrows(node.position)[::-1]}.items():
                        notes = with_toggled(notes, game.rules.grid, Shape(*span, colour))
                    game.annotate(node, notes)
            document.go_to(tried)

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
        state: State,
        question: Message,
        *details: Message | str | None,
        choice: Choice | None = None,
        arrows: Sequence[tuple[str, str]] = (),
        comment: str = "",
    ) -> None:
        """Tells the user how things stand. `choice` is what Enter does. The arrows are for the move on show."""
        self._state, self._arrows, self._arrows_at = state, list(arrows), self.document.cursor
        self.telling = Telling(question, self._verdict, [one for one in details if one], comment)
        self._set_prompt(Prompt(question, (choice,) if choice else ()))

    def _hint(self, least: HintStep = HintStep.IDEA) -> None:
        """Gives the next hint: the idea, then the piece, and at last the move."""
        ply, after = self._node.ply, self._node.position.after(self._step.move)
        self._hints[ply] = step = max(least, self._hints.get(ply, HintStep.NONE).next)
        self._take_try_back()
        self._verdict = None
        if step is HintStep.MOVE or after.last_span() is None:
            self._reveal()
        elif step is HintStep.PIECE:
            text, square = piece_hint(after)
            self._annotate([f"[%csl G{after.rules.grid.name(square)}]"])
            self._put_question(text, Message("The next hint shows the move."))
        elif line := self._known_line() or ([after] if after.outcome() else []):
            self._tell_idea(line)
        else:

            def on_found(found: Evaluation) -> None:
                self._tell_idea([after, *found.best_line()])

            self._put_question(Message("The coach is thinking…"))
            request = Request(after, self.exercise.limit, lines=1)
            self._ask_engine(evaluate(request), on_found, lambda reason: self._tell_idea([after]))

    def _tell_idea(self, line: Sequence[Position]) -> None:
        self._put_question(idea_of(line), Message("The next hint shows the piece."))
