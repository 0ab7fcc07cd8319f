"""Guess the move: the exercise that a game makes, what a guess is worth, and the cards of those that were missed."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from frontend.coach.answering import Answer, answer
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluation import count_moves
from frontend.evaluation.steps import Steps
from frontend.game.outcome import Side
from frontend.game.rules import NULL_MOVE, Position, Tablebase
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt
from frontend.protocols.messages import Limit
from frontend.study.hints import HintStep
from frontend.training.cards import Grade, Kind
from frontend.training.deck import Deck
from frontend.training.exercises import GUESSED, Exercise, Mode, Step
from frontend.training.puzzles import Puzzle

MOST_POINTS = 3
_AS_GOOD = 2
"""Two moves are equally good if they differ by at most this many points of winning percentage."""


class Result(Enum):
    SAME = auto()
    BETTER = auto()
    AS_GOOD = auto()
    SOUND = auto()
    INACCURATE = auto()
    WRONG = auto()
    SHOWN = auto()  # The user asked for the answer.
    UNJUDGED = auto()  # It is not the game's move, and no engine could say more. It does not count.


_POINTS = {Result.SAME: 3, Result.BETTER: 3, Result.AS_GOOD: 3, Result.SOUND: 2, Result.INACCURATE: 1}


class Guess(NamedTuple):
    played: Position
    """The position after the game's move."""
    result: Result
    on_the_game: Answer | None = None
    on_the_guess: Answer | None = None
    hint: HintStep = HintStep.NONE

    @property
    def points(self) -> int:
        """Each step of a hint costs a point."""
        return max(0, _POINTS.get(self.result, 0) - self.hint)

    @property
    def is_missed(self) -> bool:
        return self.result in (Result.WRONG, Result.SHOWN)

    def puzzle(self) -> Puzzle | None:
        """Returns the position as a puzzle, if the engine has named a good move. That need not be the game's."""
        game, position = self.on_the_game, self.played.parent
        if game is None or game.best is None or position is None:
            return None
        moves = list(dict.fromkeys([game.best] if game.judgement else [self.played.move, game.best]))
        earlier = position.parent if position.move != NULL_MOVE else None
        start = (earlier.fen(), position.move) if earlier else (position.fen(), "")
        return Puzzle(
            f"guess {position.key()}", position.rules.name, *start, moves[0], " ".join(moves[1:]), themes=GUESSED
        )


def _result_of(guess: Answer, game: Answer) -> Result:
    if guess.judged.after is None or game.judged.after is None:
        return Result.UNJUDGED
    if guess.judgement is None and game.judgement:
        return Result.BETTER
    is_as_good = game.judged.after - guess.judged.after <= _AS_GOOD
    if guess.judgement is None:
        return Result.AS_GOOD if is_as_good or guess.best == guess.judged.tried.move else Result.SOUND
    if is_as_good and game.judgement:
        return Result.AS_GOOD
    return Result.INACCURATE if guess.judgement is Judgement.INACCURACY else Result.WRONG


def judge_guess(played: Position, tried: Position | None, limit: Limit, tablebase: Tablebase | None) -> Steps[Guess]:
    """Holds a guess against the game's move and the engine's. `tried` is `None` if the user has made no guess."""
    game = yield from answer(played, limit, tablebase)
    if tried is None or tried.move == played.move:
        return Guess(played, Result.SAME if tried else Result.SHOWN, game)
    guess = yield from answer(tried, limit, tablebase)
    return Guess(played, _result_of(guess, game), game, guess)


def guess_exercise(game: Game, node: Node, side: Side) -> Exercise:
    """Asks a side's moves from `node` on, or from the start if the line ends there. Forced moves are not asked."""
    first = node.ply if node.children else 0
    steps = []
    for one in (*node.path(), *node.continuation()):
        before = (one.parent or one).position
        is_asked = one.ply > first and before.side is side and one.position.move != NULL_MOVE
        steps.append(Step(one.position.move, Mode.ASKED if is_asked and count_moves(before) > 1 else Mode.PLAYED))
    if not any(step.mode is Mode.ASKED for step in steps):
        name = Message(game.rules.side_names[side])
        raise PotezaError("From here on, {side} has no move to guess. Go back in the game first.", side=name)
    names = [game.tags.get(name, "?") for name in game.rules.side_names]
    title = Message("Guess the move")
    if any(name not in ("", "?") for name in names):
        title = Message("Guess the move: {players}", players=" – ".join(excerpt(name, 24) for name in names))
    return Exercise(Kind.PUZZLE, title, game.root.position, side, steps, first_ply=first)


def add_to_the_queue(deck: Deck, puzzles: Iterable[Puzzle]) -> None:
    """They are due today, as missed puzzles are, and leave the puzzle rating as it is."""
    with deck.changing():
        for card in (puzzle.card() for puzzle in puzzles):
            if deck.card(card.key) is None:
                deck.put([(card, 0)])
            deck.answer(card.key, Grade.AGAIN)
