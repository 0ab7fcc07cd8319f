"""What a drill tells the user at one moment, and the sentences in which it does so."""

from collections.abc import Sequence
from typing import NamedTuple

from frontend.game.rules import Position
from frontend.message import Message
from frontend.text.notation import Notation
from frontend.training.cards import Kind
from frontend.training.exercises import Exercise


class Verdict(NamedTuple):
    text: Message
    is_right: bool | None
    """It is `None` for a move that counts as neither right nor wrong."""


class Telling(NamedTuple):
    question: Message
    """What the user should do now, or how the exercise has ended."""
    verdict: Verdict | None = None
    """The verdict on the user's last move. It stays on show until the next."""
    details: Sequence[Message | str] = ()
    """Whole sentences. One that is a string is already in the user's language."""
    comment: str = ""
    """What the repertoire says about a wrong move."""


WATCHING = Message("Watch the board…")


def question_of(exercise: Exercise, position: Position, notation: Notation) -> Message:
    """Returns the question that an exercise asks in this position."""
    if exercise.played:
        move = notation.numbered(position.after(exercise.played))
        return Message("{move} was played here. Find a better move.", move=move)
    if exercise.kind is Kind.PUZZLE:
        return Message("Find the best move for {side}.", side=Message(position.rules.side_names[exercise.side]))
    return Message("Play your repertoire's move.")


def names_of(position: Position, moves: Sequence[str], notation: Notation) -> str:
    """Lists moves that can each be played in a position."""
    return ", ".join(notation.move(position.after(move)) for move in moves)
