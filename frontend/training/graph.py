"""The positions of all repertoires for one side, merged, as the deck stores them."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from frontend.game.notes import Notes
from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.library.records import Tally
from frontend.rules import rules_for
from frontend.training.deck import Deck

CHAPTERS = "chapters"
_BAD_GLYPHS = {2, 4, 6}


class Edge(NamedTuple):
    move: str
    target: str
    """The next position's key. It is empty for a move that is marked as bad, or switched off."""
    comments: list[str]
    is_bad: bool
    chapters: Sequence[int] = ()
    """The chapters that have the move, by their places in the list of all chapters."""


class Vertex(NamedTuple):
    key: str
    game: str
    fen: str
    is_own: bool
    """Whether the user is to move."""
    parent: str
    """The position before this one on the shortest way here. A start has none."""
    move: str
    repertoire: int
    comments: list[str]
    """Those above a start."""
    edges: list[Edge]
    """For the opponent, the likeliest move comes first."""
    likelihood: float = 0
    """The share of the user's games with this side that would reach the position."""
    is_estimate: bool = False
    """Whether the model of people has had a say in the way here, or in the replies."""
    games: int = 0
    """How many of the library's games reach it."""
    score: float | None = None
    """The share of the points that the user's side made in those games."""
    is_lead_in: bool = False
    """Whether every file only passes through here on the way to its opening, so that other replies are no gaps."""

    @property
    def position(self) -> Position:
        return rules_for(self.game).read_position(self.fen)

    @property
    def trained(self) -> list[Edge]:
        return [edge for edge in self.edges if edge.target]


class Chapter(NamedTuple):
    """One game of a repertoire's file."""

    repertoire: int
    number: int
    title: str
    start: str
    """The key of its first position."""


def chapters(deck: Deck) -> list[Chapter]:
    stored = deck.one("SELECT value FROM facts WHERE name = ? AND json_valid(value)", CHAPTERS)
    return [Chapter(*one) for one in json.loads(stored or "[]")]


def score_of(tally: Tally, side: Side) -> float | None:
    """Returns a side's share of the points in those games that have a result."""
    wins = tally.first_wins, tally.second_wins
    return (wins[side] + tally.draws / 2) / count if (count := sum(wins) + tally.draws) else None


def is_bad(notes: Notes) -> bool:
    return bool(_BAD_GLYPHS.intersection(notes.glyphs))


class Graph:
    def __init__(self, deck: Deck, side: Side) -> None:
        self._deck = deck
        self.side = side

    def get(self, key: str) -> Vertex | None:
        query = f"SELECT facts, {self._deck.sound('positions')} FROM positions WHERE side = ? AND key = ?"
        if (facts := self._deck.one(query, self.side.value, key)) is None:
            return None
        vertex = Vertex(key, *json.loads(facts))
        return vertex._replace(edges=[Edge(*edge) for edge in vertex.edges])

    def way_to(self, key: str) -> list[Vertex]:
        """The positions from a start to this one."""
        return list(self._back_from(key))[::-1]

    def _back_from(self, key: str) -> Iterator[Vertex]:
        while key and (vertex := self.get(key)):
            yield vertex
            key = vertex.parent
