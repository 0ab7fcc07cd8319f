"""The driver of Guess the move. Each move gets one guess, and then the game goes on as it was played."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import pyqtSignal

from frontend.coach.answering import Answer
from frontend.coach.reasons import Motif
from frontend.coach.wording import reasons_text
from frontend.config.i18n import tr
from frontend.engines.timers import single_shot_timer
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.steps import Steps
from frontend.game.rules import Position
from frontend.message import Message, mark
from frontend.play.driver import Actions
from frontend.study.answers import answer_arrows, answer_text, own_line
from frontend.study.hints import HintStep
from frontend.text.notation import Notation
from frontend.training import drill
from frontend.training.exercise_driver import ExerciseDriver, State
from frontend.training.exercises import Exercise, Mode
from frontend.training.guesses import MOST_POINTS, Guess, Result, judge_guess
from frontend.training.puzzles import Puzzle
from frontend.training.telling import WATCHING, Verdict

_MOST_LISTED = 12
_VERDICTS = {
    Result.SAME: (mark("{move} is the game's move. Points: {points}"), True),
    Result.BETTER: (mark("{move} is better than the game's move. Points: {points}"), True),
    Result.AS_GOOD: (mark("{move} is as good as the game's move. Points: {points}"), True),
    Result.SOUND: (mark("{move} is sound, but the game's move is better. Points: {points}"), None),
    Result.INACCURATE: (mark("{move} is not quite it. Points: {points}"), None),
    Result.WRONG: (mark("{move} is not it."), False),
    Result.UNJUDGED: (mark("{move} could not be checked, and does not count."), None),
}


class Guessing(ExerciseDriver):
    tab_text = mark("Guess the move")

    cards_wanted = pyqtSignal(list)
    """Emitted with the puzzles of the missed positions, when the user wants them in the training."""

    def __init__(self, exercise: Exercise, evaluator: Evaluator, notation: Notation) -> None:
        super().__init__(exercise, evaluator, notation)
        self.guesses: list[Guess] = []
        self.missed: list[Puzzle] = []
        """After the last guess, the puzzles that can still join the training."""
        self._timer = single_shot_timer(self, self._play_the_games_move)

    def begin(self) -> None:
        self._go_on()

    @property
    def share_done(self) -> float:
        return 1 if self.is_done else len(self.guesses) / sum(step.mode is Mode.ASKED for step in self._steps)

    @property
    def count(self) -> Message:
        most = MOST_POINTS * sum(one.result is not Result.UNJUDGED for one in self.guesses)
        return Message("Points: {points} of {most}", points=sum(one.points for one in self.guesses), most=most)

    def actions(self) -> Actions:
        handlers = dict[str, Callable[[], object]]()
        if self.is_done:
            handlers = {"training.add_missed": partial(self.cards_wanted.emit, self.missed)} if self.missed else {}
            return Actions((*handlers, "analysis.toggle"), handlers=handlers)
        if self._state is State.ASKING:
            handlers = {"play.hint": self._hint, "training.answer": self._reveal}
        handlers["training.finish"] = self._finish
        return Actions(("play.hint", "training.answer_button", "training.finish"), handlers=handlers)

    def forget_missed(self) -> None:
        """Is called when the missed positions have joined the training."""
        self.missed = []
        self.changed.emit()

    def dismiss_prompt(self) -> None:
        """Whoever stops early gets the summary first."""
        self._finish() if self.guesses and not self.is_done else super().dismiss_prompt()

    def close(self) -> None:
        self._timer.stop()
        super().close()

    @property
    def _played(self) -> Position:
        return self._node.position.after(self._step.move)

    def _judging(self, tried: Position | None) -> Steps[Guess]:
        return judge_guess(self._played, tried, self.exercise.limit, self._evaluator.tablebase(self._played.rules))

    def _go_on(self) -> None:
        if self._is_at_end:
            self._finish()
        elif self._step.mode is Mode.ASKED:
            self._put_question()
            # The engine looks at the game's move while the user thinks, and the evaluator keeps what it finds.
            self._ask_engine(self._judging(None), lambda guess: None, lambda reason: None)
        else:
            self._timer.start(drill.REPLY_MS)
            self._enter(State.WAITING, WATCHING)

    def _put_question(self, *details: Message) -> None:
        self.document.go_to(self._node)
        side = Message(self._played.rules.side_names[self.exercise.side])
        self._enter(State.ASKING, Message("What did {side} play here?", side=side), *details)

    def _play_the_games_move(self) -> None:
        move = self._step.move
        with self.document.one_change():
            if [child.position.move for child in self._node.children] == [move]:
                self._show_proof([], lambda position: [])
            else:
                self._take_try_back()
                self._show_try(move)
            self._node = self._node.children[0]
            self._take_try_back()
            self._go_on()

    def _take_try(self, move: str) -> None:
        self._check(self._node.position.after(move))

    def _reveal(self) -> None:
        self._take_try_back()
        self._check(None)

    def _check(self, tried: Position | None) -> None:
        self._verdict, played = None, self._played
        self._annotate(())
        self._show_try((tried or played).move)
        self._enter(State.TRIED, Message("The coach is thinking…"))
        result = Result.SHOWN if tried is None else Result.SAME if tried.move == played.move else Result.UNJUDGED
        self._ask_engine(self._judging(tried), self._on_judged, partial(self._on_judged, Guess(played, result)))

    def _comment_on(self, found: Answer | None) -> str:
        """For a sound move the engine's line alone says little, and would give the next moves away."""
        if found is None:
            return ""
        if found.judgement:
            return answer_text(found, self._notation)
        return reasons_text([one for one in found.reasons if one.motif is not Motif.DEEP], self._notation)

    def _on_judged(self, guess: Guess, problem: Message | None = None) -> None:
        self.guesses.append(guess := guess._replace(hint=self._hints.get(self._node.ply, HintStep.NONE)))
        if guess.result in _VERDICTS:
            text, is_right = _VERDICTS[guess.result]
            name = self._names(self._node.children[0].position.move)
            self._verdict = Verdict(Message(text, move=name, points=guess.points), is_right)
        on_the_guess, on_the_game = self._comment_on(guess.on_the_guess), self._comment_on(guess.on_the_game)
        if guess.result is Result.SAME and not on_the_game:
            self._play_the_games_move()
            return
        shown, move = guess.on_the_guess or guess.on_the_game, self._notation.numbered(guess.played)
        if shown and self._comment_on(shown):
            self._show_proof(own_line(shown)[1:], partial(answer_arrows, shown))
        if guess.on_the_guess and on_the_game:
            on_the_game = tr("On {move}: {comment}", move=move, comment=on_the_game)
        is_other = self._node.children[0].position.move != guess.played.move
        self.document.go_to(self._node.children[0])
        self._enter(
            State.TRIED,
            Message("The game had {move}.", move=move),
            on_the_guess,
            on_the_game,
            problem if guess.result is Result.UNJUDGED else None,
            choice=(mark("Continue"), self._play_the_games_move),
            arrows=[(guess.played.move, "B")] if is_other else [],
        )

    def _finish(self) -> None:
        self._timer.stop()
        self._take_try_back()
        self._annotate(())
        self._verdict = Verdict(Message("The guessing is over."), True)
        counts = Counter(one.result for one in self.guesses)
        missed = [one for one in self.guesses if one.is_missed]
        self.missed = [puzzle for one in missed if (puzzle := one.puzzle())]
        total = len(self.guesses)
        details = [
            tr("The game's move: {count} of {total}", count=counts[Result.SAME], total=total),
            tr("As good or better: {count}", count=counts[Result.AS_GOOD] + counts[Result.BETTER]),
            tr("A little worse: {count}", count=counts[Result.SOUND] + counts[Result.INACCURATE]),
            tr("Missed: {count}", count=len(missed)),
            ", ".join(self._notation.numbered(one.played) for one in missed[:_MOST_LISTED])
            + ", …" * (len(missed) > _MOST_LISTED),
        ]
        self._enter(State.DONE, self.count, *details, choice=(mark("Back to the game"), self.next_wanted.emit))
