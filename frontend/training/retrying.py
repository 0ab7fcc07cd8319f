"""Makes exercises of the mistakes that a review has marked in a game. They leave the game and the deck as they are."""

from collections.abc import Callable
from functools import partial

from frontend.evaluation.accuracy import summarise
from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.message import Message
from frontend.protocols.messages import Limit
from frontend.study.verdict import best_move, verdict_text
from frontend.text.notation import Notation
from frontend.training.cards import Kind
from frontend.training.exercises import Exercise, Mode, Progress, Step

_SHORTEST_SEARCH_SECONDS = 0.3


def _verdict_on_the_game(node: Node, notation: Notation) -> Message:
    """Names the game's move before its verdict, which would otherwise seem to judge the move just found."""
    move, verdict = notation.numbered(node.position), verdict_text(node, notation)
    return Message("The game had {move}. {verdict}", move=move, verdict=verdict)


def retry_exercises(
    game: Game, side: Side, seconds: float, notation: Notation, show: Callable[[Node], object]
) -> list[Exercise]:
    """Returns an exercise for each of a side's mistakes. `seconds` is a review's time for a move."""
    mistakes, exercises = [node for node, _ in summarise(game)[side].mistakes], []
    for place, node in enumerate(mistakes):
        earlier = [Step(one.position.move) for one in node.path()[:-1]]
        count = Message("Mistake {number} of {total}", number=place + 1, total=len(mistakes))
        exercises.append(
            Exercise(
                Kind.MISTAKE,
                Message("Retry my mistakes"),
                game.root.position,
                side,
                [*earlier, Step(best_move(node) or "", Mode.ASKED)],
                progress=Progress(count, place, len(mistakes)),
                first_ply=max(0, len(earlier) - 1),
                played=node.position.move,
                limit=Limit(seconds=max(_SHORTEST_SEARCH_SECONDS, seconds)),
                takes_any_good_move=True,
                after=partial(_verdict_on_the_game, node, notation),
                open_game=partial(show, node),
            )
        )
    return exercises
