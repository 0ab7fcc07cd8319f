"""What the report's page and the explorer ask of the library's worker."""

import contextlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from frontend.game.outcome import Side
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.requests import Task
from frontend.preparing.report import Report

if TYPE_CHECKING:
    from frontend.library.storing.store import Library


@dataclass
class GetReports(Task[list[Report]]):
    wanted: Filter

    def run(self, library: "Library", listener: Listener) -> list[Report]:
        from frontend.preparing.gathering import gather

        return gather(library, self.wanted, listener)


@dataclass
class GetRepertoireMoves(Task[dict[str, dict[str, bool]]]):
    """Answers with the repertoires' moves in each position, by its key.

    A move is true if the user plays it, and false if it is an opponent's move that has an answer.
    """

    needs_library = False

    def run(self, library: None, listener: Listener) -> dict[str, dict[str, bool]]:
        from frontend.training.deck import Deck, has_deck
        from frontend.training.graph import Graph

        moves: dict[str, dict[str, bool]] = {}
        if not has_deck():
            return moves
        with contextlib.closing(Deck()) as deck:
            for side in Side:
                graph, keys = Graph(deck, side), deck.rows("SELECT key FROM positions WHERE side = ?", side.value)
                vertices = {key: vertex for (key,) in keys if (vertex := graph.get(key)) and vertex.trained}
                for key, vertex in vertices.items():
                    for edge in (edge for edge in vertex.trained if vertex.is_own or edge.target in vertices):
                        marks = moves.setdefault(key, {})
                        marks[edge.move] = vertex.is_own or marks.get(edge.move, False)
        return moves
