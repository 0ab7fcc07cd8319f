"""Holding a game that was really played against the repertoire."""

from itertools import pairwise
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.message import Message
from frontend.text.notation import Notation
from frontend.training.cards import Grade, Kind, card_key, game_key
from frontend.training.deck import Deck
from frontend.training.graph import Graph, Vertex

_LATEST_PLY = 120


class Departure(NamedTuple):
    node: Node
    """The first move that the repertoire does not have."""
    repertoire: int
    message: Message


def check_game(deck: Deck, game: Game, side: Side, notation: Notation, key: str = "") -> Departure | None:
    """Grades the cards that the game has met, unless it has done so before.

    It names the user's first wrong move or, if there was none, the last move with which the game left the repertoire.
    """
    graph, key, line = Graph(deck, side), key or game_key(game, side), game.main_line[:_LATEST_PLY]
    vertices = [graph.get(node.position.key()) for node in line]
    wrong, left = list[tuple[Node, Vertex]](), list[tuple[Node, Vertex]]()
    with deck.changing():
        for (before, node), (vertex, reached) in zip(pairwise(line), pairwise(vertices), strict=True):
            if vertex and vertex.trained and before.position.side is side:
                is_right = any(edge.move == node.position.move for edge in vertex.trained)
                deck.answer(card_key(Kind.REPERTOIRE, vertex.key), Grade.GOOD if is_right else Grade.AGAIN, key)
                wrong += [] if is_right else [(node, vertex)]
            elif vertex and not reached:
                left.append((node, vertex))
    if not (wrong or left):
        return None
    node, vertex = wrong[0] if wrong else left[-1]
    move = notation.numbered(node.position)
    if wrong:
        right = ", ".join(notation.move(vertex.position.after(edge.move)) for edge in vertex.trained)
        message = Message("You left your repertoire with {move}. It has {right}.", move=move, right=right)
    elif vertex.trained:
        message = Message("Your opponent left your repertoire with {move}.", move=move)
    else:
        message = Message("Your repertoire ended before {move}.", move=move)
    return Departure(node, vertex.repertoire, message)
