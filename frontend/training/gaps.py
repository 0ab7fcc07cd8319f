"""The likely replies that a repertoire does not answer."""

import functools
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.required import required
from frontend.training.deck import Deck
from frontend.training.graph import Graph

_DISMISSED = "dismissed gap "
"""Each dismissed gap is a fact, whose name goes on with the position and the reply."""


class Standing(Enum):
    OPEN = auto()
    OUTSIDE = auto()  # The reply leads to another opening than the one that the files are about.
    DISMISSED = auto()


class Gap(NamedTuple):
    likelihood: float
    """The share of the games with this repertoire in which it would be met."""
    repertoire: int
    line: list[Position]
    """From the start to the position after the reply."""
    is_estimate: bool
    """Whether the model of people has given a part of the likelihood."""


def dismissed(deck: Deck) -> set[tuple[str, str]]:
    """Returns the position's key and the reply of each gap that the user does not want to hear of."""
    names = (name for (name,) in deck.rows(f"SELECT name FROM facts WHERE name GLOB '{_DISMISSED}*'"))
    return {name.removeprefix(_DISMISSED).rpartition(" ")[::2] for name in names}


def set_dismissed(deck: Deck, reply: Position, is_dismissed: bool) -> None:
    name = f"{_DISMISSED}{required(reply.parent).key()} {reply.move}"
    if is_dismissed:
        deck.set_fact(name, 1)
    else:
        deck.rows("DELETE FROM facts WHERE name = ?", name)


def gaps(
    deck: Deck,
    most: int,
    standing: Standing = Standing.OPEN,
    is_wanted: Callable[[Side, str], bool] = lambda side, key: True,
) -> list[Gap]:
    """Returns the likeliest first. `is_wanted` is given the user's side and the position before the reply."""
    found, unwanted = list[Gap](), dismissed(deck)
    graphs = [Graph(deck, side) for side in Side]
    vertex_at = functools.cache(lambda side, key: graphs[side].get(key))
    for likelihood, side, key, move in deck.rows("SELECT * FROM gaps ORDER BY likelihood DESC"):
        if len(found) >= most:
            break
        if ((key, move) in unwanted) != (standing is Standing.DISMISSED) or not is_wanted(Side(side), key):
            continue
        vertex = vertex_at(side, key)
        if vertex and (standing is Standing.DISMISSED or vertex.is_lead_in == (standing is Standing.OUTSIDE)):
            way = graphs[side].way_to(key)
            start = way[0].position
            line = [start, *start.line([*(one.move for one in way[1:]), move])]
            found.append(Gap(likelihood, vertex.repertoire, line, vertex.is_estimate))
    return found
