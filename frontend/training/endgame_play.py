"""The driver of an endgame that the user plays out against the engine."""

from collections.abc import Callable
from typing import NamedTuple

from PyQt6.QtCore import QTimer

from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.steps import Steps, evaluate
from frontend.game.outcome import Ending
from frontend.game.rules import Position
from frontend.message import Message, PotezaError, mark
from frontend.play.driver import Actions
from frontend.protocols.messages import Request
from frontend.required import required
from frontend.text.notation import Notation
from frontend.training import drill
from frontend.training.cards import Grade
from frontend.training.endgame_goals import Slip, best_move, is_reached, slip_in
from frontend.training.endgames import Goal
from frontend.training.exercise_driver import ExerciseDriver, State
from frontend.training.exercises import Exercise, Step
from frontend.training.telling import Verdict


class _Answer(NamedTuple):
    move: str | None
    slip: Slip | None


class EndgamePlay(ExerciseDriver):
    def __init__(self, exercise: Exercise, evaluator: Evaluator, notation: Notation) -> None:
        super().__init__(exercise, evaluator, notation)
        self._endgame = required(exercise.endgame)
        self._grade: Grade | None = None
        """The first result, which alone is stored."""
        self._has_had_help = False
        self._answer = _Answer(None, None)
        """The engine's answer to the user's last move."""
        self._doubts_the_engine = False
        """Whether the user has played on after the engine said that the goal had slipped."""
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._play_answer)

    def begin(self) -> None:
        self._put_question()

    def close(self) -> None:
        self._pause.stop()
        super().close()

    @property
    def share_done(self) -> float:
        progress = self.exercise.progress
        return (progress.done + (1 if self.is_done else self._moves_made / self._endgame.moves)) / progress.total

    @property
    def count(self) -> Message:
        progress, credit = self.exercise.progress.text, Message("Model-written lesson")
        return Message("{progress} · {credit}", progress=progress, credit=credit) if progress else credit

    @property
    def card_key(self) -> str:
        return self.exercise.card.key if self.exercise.card else ""

    @property
    def _moves_made(self) -> int:
        return (self._node.ply + 1) // 2

    def actions(self) -> Actions:
        handlers: dict[str, Callable[[], object]] = (
            {"training.start_again": self._start_again} if self.document.game.root.children else {}
        )
        if self.is_done:
            return Actions(("training.start_again", "analysis.toggle"), handlers=handlers)
        if self._state is State.PAUSED:
            if (slip := self._answer.slip) and not slip.is_certain and self._answer.move:
                handlers["training.play_on"] = self._play_on
            handlers["training.skip"] = self._skip
            return Actions(tuple(handlers), handlers=handlers)
        if self._state is State.ASKING:
            handlers["play.hint"] = self._reveal
        return Actions(("play.hint", "training.start_again", "training.suspend_button"), handlers=handlers)

    def _request(self, position: Position) -> Request:
        return Request(position, self.exercise.limit, lines=1)

    def _enter_play(self, state: State, *details: Message, arrow: str = "") -> None:
        """Keeps the task and the lesson on show, so that nothing moves while the game goes on."""
        endgame, arrows = self._endgame, [(arrow, "G")] if arrow else []
        self._enter(state, endgame.task, Message(endgame.lesson), *details, arrows=arrows)

    def _put_question(self, *details: Message) -> None:
        self.document.go_to(self._node)
        self._enter_play(State.ASKING, *details)

    def _reveal(self) -> None:
        def show(found: Evaluation) -> None:
            if move := best_move(found):
                self._has_had_help = True
                self._verdict = Verdict(Message("The engine would play {move}.", move=self._names(move)), None)
                self.document.go_to(self._node)
                self._enter_play(State.ASKING, arrow=move)

        self._stop_asking()
        self._ask_engine(evaluate(self._request(self._node.position)), show, self._on_no_engine)

    def _take_try(self, move: str) -> None:
        self._verdict, self._answer = None, _Answer(None, None)
        self._show_try(move)
        tried = self.position
        if tried.outcome() and is_reached(self._endgame, tried, self.exercise.side):
            self._node = self.document.cursor
            self._succeed()
        else:
            self._enter_play(State.WAITING)
            self._ask_engine(self._think(tried), self._on_answer, self._on_no_engine)

    def _think(self, tried: Position) -> Steps[_Answer]:
        found = None if tried.outcome() else (yield from evaluate(self._request(tried)))
        tablebase = self._evaluator.tablebase(tried.rules)
        slip = yield from slip_in(self._endgame, tried, found, self.exercise.limit, tablebase)
        return _Answer(best_move(found) if found else None, slip)

    def _on_no_engine(self, reason: Message | None) -> None:
        self._verdict, self._answer = None, _Answer(None, None)
        self._enter(
            State.PAUSED, Message("The engine cannot answer."), reason, choice=(mark("Try again"), self._take_back)
        )

    def _on_answer(self, answer: _Answer) -> None:
        self._answer = answer
        if answer.slip and (answer.slip.is_certain or not self._doubts_the_engine):
            self._tell_slip(answer.slip)
        elif answer.move is None:
            self._on_no_engine(None)
        else:
            self._pause.start(drill.QUICK_MS)

    def _tell_slip(self, slip: Slip) -> None:
        tried, wants_draw = self._node.children[0].position, self._endgame.goal is Goal.DRAW
        name, outcome = self._names(tried.move), tried.outcome()
        if outcome and outcome.ending is Ending.STALEMATE:
            text = Message("{move} is stalemate.", move=name)
        elif slip.is_certain and slip.is_by_last_move:
            text = (
                Message("{move} loses.", move=name) if wants_draw else Message("{move} lets the win slip.", move=name)
            )
        elif wants_draw:
            text = Message("The engine thinks that the draw has slipped.")
        else:
            text = Message("The engine thinks that the win has slipped.")
        if slip.is_certain:
            self._store(Grade.AGAIN)
        self._verdict, answer = Verdict(text, False), self._answer.move
        question, choice = Message("Look for a better move."), (mark("Take the move back"), self._take_back)
        if not slip.is_by_last_move:
            question, choice = Message("Try it from the start."), (mark("Start again"), self._start_again)
        self.document.go_to(self._node.children[0])
        lesson = Message(self._endgame.lesson)
        self._enter(State.PAUSED, question, lesson, choice=choice, arrows=[(answer, "R")] if answer else [])

    def _play_on(self) -> None:
        self._doubts_the_engine, self._verdict = True, None
        self._play_answer()

    def _play_answer(self) -> None:
        endgame, slip = self._endgame, self._answer.slip
        with self.document.one_change():
            self._node = self._node.children[0]
            self._show_try(required(self._answer.move))
            self._node = self.document.cursor
            position, is_last = self._node.position, self._moves_made >= endgame.moves
            outcome, has_held = position.outcome(), is_last and endgame.goal is Goal.DRAW and not slip
            if is_reached(endgame, position, self.exercise.side) or (has_held and not outcome):
                self._succeed()
            elif outcome:
                self._fail(
                    Message("You have been mated.") if outcome.winner is not None else Message("The game is drawn.")
                )
            elif is_last and slip:
                self._fail(Message("The engine thinks that the goal has slipped."))
            elif is_last:
                self._fail(Message("Your {count} moves are used up.", count=endgame.moves))
            else:
                self._put_question()

    def _fail(self, reason: Message) -> None:
        self._store(Grade.AGAIN)
        self._verdict, self._answer = Verdict(reason, False), _Answer(None, None)
        again = mark("Start again"), self._start_again
        self._enter(State.PAUSED, Message("Try it from the start."), Message(self._endgame.lesson), choice=again)

    def _succeed(self) -> None:
        self._store(Grade.HARD if self._has_had_help else Grade.GOOD)
        self._verdict = Verdict(Message("The goal is reached."), True)
        text = Message("Done, with some help.") if self._has_had_help else Message("Well done!")
        self._enter(State.DONE, text, self.exercise.after(), choice=(mark("Continue"), self.next_wanted.emit))

    def _admit_slip(self) -> None:
        if self._answer.slip:
            self._store(Grade.AGAIN)
        self._verdict, self._answer = None, _Answer(None, None)

    def _take_back(self) -> None:
        self._has_had_help |= self._answer.slip is not None
        self._admit_slip()
        with self.document.one_change():
            self._take_try_back()
            self._put_question()

    def _start_again(self) -> None:
        self._pause.stop()
        self._admit_slip()
        self._node, self._doubts_the_engine, self._has_had_help = self.document.game.root, False, False
        self._take_back()

    def _skip(self) -> None:
        self._admit_slip()
        self.next_wanted.emit()

    def _store(self, grade: Grade) -> None:
        if self._grade is None:
            self._grade = grade
            try:
                self.exercise.grade(Step(""), grade)
            except PotezaError as error:
                self.failed.emit(error.message)
