"""The likely replies that a repertoire does not answer."""

from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.training.deck import Deck
from frontend.training.graph import Graph


class Gap(NamedTuple):
    likelihood: float
    """The share of the games with this repertoire in which it would be met."""
    repertoire: int
    line: list[Position]
    """From the start to the position after the reply."""


def gaps(deck: Deck, most: int) -> list[Gap]:
    found = []
    for likelihood, side, key, move in deck.rows("SELECT * FROM gaps ORDER BY likelihood DESC LIMIT ?", most):
        way = Graph(deck, Side(side)).way_to(key)
        start = way[0].position
        found.append(Gap(likelihood, way[-1].repertoire, [start, *start.line([*(one.move for one in way[1:]), move])]))
    return found
