"""The driver that takes the user through one exercise's line, and grades the answers."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QTimer

from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.steps import evaluate
from frontend.game.notes import Notes, prose
from frontend.game.rules import Position
from frontend.message import Message, PotezaError, mark
from frontend.play.driver import Actions
from frontend.protocols.messages import Request
from frontend.study.hints import HintStep
from frontend.study.punishment import Punishment
from frontend.text.notation import Notation
from frontend.training.cards import Grade, Kind
from frontend.training.exercise_driver import ExerciseDriver, State
from frontend.training.exercises import Exercise, Mode, Step
from frontend.training.puzzles import is_mate
from frontend.training.telling import WATCHING, Verdict, names_of, question_of
from frontend.training.tries import Try, Worth, judge_try

QUICK_MS, REPLY_MS = 190, 450
"""The pause before a move that is well known, and before one that the user has to see."""


class Drill(ExerciseDriver):
    def __init__(self, exercise: Exercise, evaluator: Evaluator, notation: Notation) -> None:
        super().__init__(exercise, evaluator, notation)
        self._is_showing = any(step.mode is Mode.NEW for step in exercise.steps)
        """Whether this is the first time through a line, in which its new moves are shown."""
        self._grades: dict[int, Grade] = {}
        self._last_asked = ""
        self._helped: set[int] = set()
        """The questions that have had a hint, or a second try after a move that was good too."""
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._play_reply)

    def begin(self) -> None:
        self._annotate(self.exercise.comments if self._is_showing else ())
        self._go_on()

    @property
    def share_done(self) -> float:
        asked = [ply for ply, step in enumerate(self._steps) if self._is_for_user(step)]
        own = 1 if self.is_done else sum(ply < self._node.ply for ply in asked) / max(1, len(asked))
        if any(step.mode is Mode.NEW for step in self._steps):  # The line is played twice.
            own = (own + (not self._is_showing)) / 2
        progress = self.exercise.progress
        return (progress.done + own) / progress.total

    @property
    def card_key(self) -> str:
        return self.exercise.card.key if self.exercise.card else self._last_asked

    def actions(self) -> Actions:
        exercise, handlers = self.exercise, dict[str, Callable[[], object]]()
        if self.is_done:
            handlers = {"training.open_game": exercise.open_game} if exercise.open_game else {}
            return Actions((*handlers, "analysis.toggle"), handlers=handlers)
        buttons = ["play.hint", "training.answer_button"]
        if self._state in (State.ASKING, State.TRIED) and not self._is_showing:
            handlers = {"play.hint": self._hint, "training.answer": self._reveal}
        if exercise.card or any(step.key for step in self._steps):
            buttons.append("training.suspend_button")
        elif exercise.takes_any_good_move:
            buttons.append("training.skip")
            handlers["training.skip"] = self.next_wanted.emit
        return Actions(buttons, handlers=handlers)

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

    def close(self) -> None:
        self._timer.stop()
        super().close()

    @property
    def _question(self) -> int:
        """Numbers the open question. A repertoire line has one at each step, and any other exercise has just one."""
        return self._node.ply if self.exercise.kind is Kind.REPERTOIRE else 0

    def _is_for_user(self, step: Step) -> bool:
        return step.mode is Mode.NEW or (step.mode is Mode.ASKED and not self._is_showing)

    def _solution(self) -> list[Position]:
        """Returns the positions along the rest of the exercise."""
        return self._node.position.line(step.move for step in self._steps[self._node.ply :])

    def _known_line(self) -> list[Position]:
        return line if len(line := self._solution()) > 1 else []

    def _pause(self, question: Message, then: Callable[[], object]) -> None:
        self._enter(State.PAUSED, question, choice=(mark("Continue"), then))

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
            self._enter(State.WAITING, Message("The engine is looking for the answer…"))
            request = Request(self._node.position, self.exercise.limit, lines=1)
            self._ask_engine(evaluate(request), self._on_answer_found, self._give_up)
        elif self._is_for_user(self._step):
            self._put_question()
        else:
            near = self._steps[max(0, self._node.ply - 1) : self._node.ply + 2]
            self._timer.start(REPLY_MS if any(map(self._is_for_user, near)) else QUICK_MS)
            self._enter(State.WAITING, WATCHING)

    def _on_answer_found(self, found: Evaluation) -> None:
        if found.move and found.move != self.exercise.played:
            self._steps[self._node.ply] = self._step._replace(move=found.move)
            self._go_on()
        else:
            self._give_up(Message("The engine finds no better move here."))

    def _give_up(self, reason: Message | None) -> None:
        going_on = mark("Continue"), self.next_wanted.emit
        self._enter(State.DONE, Message("This move cannot be asked."), reason, choice=going_on)

    def _ask_from_the_start(self) -> None:
        self._is_showing, self._node, self._verdict = False, self.document.game.root, None
        self._take_try_back()
        self.begin()

    def _put_question(self, *details: Message) -> None:
        self._last_asked, played = self._step.key, self.exercise.played
        self.document.go_to(self._node)
        if self._is_showing:
            question = Message("A new move: {move}. Play it.", move=self._names(self._step.move))
            self._enter(State.ASKING, question, arrows=[(self._step.move, "G")])
        else:
            question = question_of(self.exercise, self._node.position, self._notation)
            self._enter(State.ASKING, question, *details, arrows=[(played, "R")] if played else [])

    def _ask_again(self, verdict: Verdict | None = None) -> None:
        self._take_try_back()
        self._verdict = verdict
        self._put_question()

    def _hint(self, least: HintStep = HintStep.IDEA) -> None:
        """A repertoire's move is remembered and not worked out, so its hints begin with the piece."""
        self._helped.add(self._question)
        super()._hint(HintStep.PIECE if self.exercise.kind is Kind.REPERTOIRE else least)

    def _reveal(self) -> None:
        self._grade(Grade.AGAIN)
        self._take_try_back()
        self._verdict, moves = None, [self._step.move, *self._step.right]
        question = Message("The answer is {move}. Play it.", move=self._names(*moves))
        self._enter(State.ASKING, question, arrows=[(move, "G") for move in moves])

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
            self._grade(Grade.HARD if self._question in self._helped else Grade.GOOD)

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
        """Has the coach judge a move that is not among the answers."""
        exercise, tried = self.exercise, self._node.position.after(move)
        if is_known_wrong := move in (*self._step.wrong, exercise.played):
            self._grade(Grade.AGAIN)
        self._verdict = None
        self._show_try(move)
        self._enter(State.TRIED, Message("Checking your move…"))
        tablebase, is_repertoire = self._evaluator.tablebase(tried.rules), exercise.kind is Kind.REPERTOIRE
        self._ask_engine(
            judge_try(tried, self._solution(), exercise.limit, tablebase, is_repertoire),
            partial(self._on_judged, is_known_wrong),
            partial(self._on_not_judged, tried, is_known_wrong),
        )

    def _on_judged(self, is_known_wrong: bool, found: Try) -> None:
        move, exercise = found.punishment.tried.move, self.exercise
        name, is_mating = self._names(move), found.worth not in (Worth.SOUND, Worth.FAULTY)
        if found.worth is Worth.FAULTY or (is_known_wrong and not is_mating):
            remark = found.remark() if found.worth is Worth.FAULTY else ""
            self._refute(found.punishment, remark, found.still_wins)
        elif exercise.kind is Kind.REPERTOIRE:
            text = Message("{move} is a sound move, but not your repertoire's. Try again.", move=name)
            self._ask_again(Verdict(text, None))
        elif not is_known_wrong and (exercise.takes_any_good_move or found.worth is Worth.MATES_AS_WELL):
            self._accept_other(move)
        else:
            self._helped.add(self._question)
            if is_mating:
                text = Message("{move} mates too.", move=name)
            elif found.still_wins:
                text = Message("{move} wins too.", move=name)
            else:
                text = Message("{move} is a sound move.", move=name)
            self._verdict = Verdict(text, None)
            self._offer_another_try(found.remark())

    def _on_not_judged(self, tried: Position, is_known_wrong: bool, reason: Message | None) -> None:
        """Without an engine, a move that is not among the answers is wrong, unless any good move would do."""
        exercise = self.exercise
        if exercise.takes_any_good_move and not is_known_wrong:
            again = mark("Try again"), self._ask_again
            self._enter(State.TRIED, Message("Your move could not be checked."), reason, choice=again)
        else:
            self._refute(Punishment(tried, tried.line(exercise.refutation if tried.move == exercise.played else ())))

    def _refute(self, punishment: Punishment, remark: str = "", still_wins: bool = False) -> None:
        self._grade(Grade.AGAIN)
        move = punishment.tried.move
        name, comment = self._names(move), prose(tuple(self._step.wrong.get(move, ())))
        if still_wins:
            self._verdict = Verdict(Message("{move} still wins, but is not it.", move=name), False)
        else:
            self._verdict = Verdict(Message("{move} is not it.", move=name), False)
        self._show_proof(punishment.line, punishment.arrows)
        self._offer_another_try(punishment.text(self._notation), remark, comment=comment)

    def _offer_another_try(self, *details: str, comment: str = "") -> None:
        again = mark("Try again"), self._ask_again
        self._enter(State.TRIED, Message("Try again, or see the answer."), *details, choice=again, comment=comment)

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
        self._enter(State.DONE, text, good, exercise.after(), choice=(mark("Continue"), self.next_wanted.emit))
