"""Training one part of a repertoire, whatever the day's queue holds."""

from collections.abc import Iterator
from functools import partial

from frontend.message import Message
from frontend.training.branches import Branch, Tree, Way
from frontend.training.cards import Grade, Kind, card_key
from frontend.training.deck import Deck
from frontend.training.exercises import Exercise, Mode, Progress, Step


def branch_exercises(tree: Tree, branch: Branch, title: Message) -> Iterator[Exercise]:
    """Asks each of the user's moves in a branch once, line by line. The moves that lead to the branch are played."""
    deck, own = tree.deck, [way for way in tree.ways_in(branch) if way.vertex.is_own]
    left = {way.vertex.key for way in own}
    total, followed = len(left), {way.before.before for way in own if way.before}
    for last in (way for way in own if way not in followed):
        path, done = last.path(), total - len(left)
        steps = [_step(deck, way, way.vertex.key in left) for way in path]
        left -= {way.vertex.key for way in path}
        if any(step.mode is not Mode.PLAYED for step in steps):
            progress, start = Progress(Message("Moves left: {count}", count=total - done), done, total), path[0].vertex
            exercise = Exercise(Kind.REPERTOIRE, title, start.position, tree.part.side, steps, partial(_grade, deck))
            yield exercise._replace(comments=start.comments, progress=progress)


def _step(deck: Deck, way: Way, is_wanted: bool) -> Step:
    vertex, edge = way.vertex, way.edge
    card = deck.card(card_key(Kind.REPERTOIRE, vertex.key)) if is_wanted else None
    if card is None or card.is_suspended:
        return Step(edge.move, comments=edge.comments)
    right = [other.move for other in vertex.trained if other.move != edge.move]
    wrong = {other.move: other.comments for other in vertex.edges if other.is_bad}
    return Step(edge.move, Mode.NEW if card.due is None else Mode.ASKED, right, wrong, edge.comments, card.key)


def _grade(deck: Deck, step: Step, grade: Grade) -> None:
    """A right answer before its day says little, so it leaves the schedule as it is."""
    if (card := deck.card(step.key)) and (card.due is None or deck.is_due(card) or grade is Grade.AGAIN):
        deck.answer(step.key, grade)
