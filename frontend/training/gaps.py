"""The likely replies that a repertoire does not answer."""

import json
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.training.deck import Deck
from frontend.training.graph import Graph

ESTIMATED_GAPS = "estimated gaps"
"""The fact that lists the positions whose gaps rest on the model of people."""


class Gap(NamedTuple):
    likelihood: float
    """The share of the games with this repertoire in which it would be met."""
    repertoire: int
    line: list[Position]
    """From the start to the position after the reply."""
    is_estimate: bool
    """Whether the model of people has given a part of the likelihood."""


def gaps(deck: Deck, most: int) -> list[Gap]:
    found, estimated = [], set(json.loads(deck.fact(ESTIMATED_GAPS) or "[]"))
    for likelihood, side, key, move in deck.rows("SELECT * FROM gaps ORDER BY likelihood DESC LIMIT ?", most):
        way = Graph(deck, Side(side)).way_to(key)
        start = way[0].position
        line = [start, *start.line([*(one.move for one in way[1:]), move])]
        found.append(Gap(likelihood, way[-1].repertoire, line, key in estimated))
    return found
