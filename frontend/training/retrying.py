"""Makes exercises of the mistakes that a review has marked in a game. They leave the game and the deck as they are."""

from collections.abc import Callable
from functools import partial

from frontend.evaluation.accuracy import summarise
from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.message import Message
from frontend.protocols.messages import Limit
from frontend.study.verdict import best_move, merit_of, verdict_text
from frontend.text.notation import Notation
from frontend.training.cards import Card, Kind, card_key
from frontend.training.deck import Deck
from frontend.training.exercises import Exercise, Mode, Progress, Step

_SHORTEST_SEARCH_SECONDS = 0.3


def _verdict_on_the_game(node: Node, notation: Notation) -> Message:
    """Names the game's move before its verdict, which would otherwise seem to judge the move just found."""
    move, verdict = notation.numbered(node.position), verdict_text(node, notation)
    return Message("The game had {move}. {verdict}", move=move, verdict=verdict)


def exercise_of(game: Game, node: Node, seconds: float) -> Exercise:
    """Asks for a better move than a mistake, or for a praised move itself. `seconds` is a review's time for a move."""
    earlier, move, is_praised = (
        [Step(one.position.move) for one in node.path()[:-1]],
        node.position.move,
        merit_of(node),
    )
    return Exercise(
        Kind.PUZZLE if is_praised else Kind.MISTAKE,
        Message("Retry my mistakes"),
        game.root.position,
        node.position.side.other,
        [*earlier, Step(move if is_praised else best_move(node) or "", Mode.ASKED)],
        first_ply=max(0, len(earlier) - 1),
        played="" if is_praised else move,
        limit=Limit(seconds=max(_SHORTEST_SEARCH_SECONDS, seconds)),
        takes_any_good_move=True,
    )


def retry_exercises(
    game: Game, side: Side, seconds: float, notation: Notation, show: Callable[[Node], object]
) -> list[Exercise]:
    """Returns an exercise for each of a side's mistakes."""
    mistakes, exercises = [node for node, _ in summarise(game)[side].mistakes], []
    for place, node in enumerate(mistakes):
        count = Message("Mistake {number} of {total}", number=place + 1, total=len(mistakes))
        exercises.append(
            exercise_of(game, node, seconds)._replace(
                progress=Progress(count, place, len(mistakes)),
                after=partial(_verdict_on_the_game, node, notation),
                open_game=partial(show, node),
            )
        )
    return exercises


def cards_of(deck: Deck, game: Game, side: Side) -> list[Card]:
    """Returns the deck's cards of mistakes in the positions in which a side had to move in this game."""
    keys = {card_key(Kind.MISTAKE, node.position.key()) for node in game.main_line[:-1] if node.position.side is side}
    return [card for card in map(deck.card, keys) if card and not card.is_suspended]
