"""From the repertoire files to positions, cards and gaps. It reads the library, so the window leaves it to a worker."""

import contextlib
import hashlib
import heapq
import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from frontend.game.outcome import Side
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Game
from frontend.jobs.progress import Progress
from frontend.library.filters import Filter
from frontend.library.listener import Listener
from frontend.library.querying.explorer import explore
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.store import Library, reporting_errors
from frontend.message import Message, PotezaError
from frontend.rules.files import open_source
from frontend.training.cards import Card, Kind
from frontend.training.deck import Deck
from frontend.training.graph import Edge, is_bad
from frontend.training.library_games import without_library
from frontend.training.repertoires import Repertoire, make_paths_relative, repertoires, text_to_train

_MOST_GAPS = 200
_RAREST_LOOKED_UP = 1e-4
"""The library is not asked about a position that comes up less often than this."""
_UNSEEN_GAMES = 0.5
"""A reply that the library does not have counts as played in this many games."""


@dataclass
class _Place:
    position: Position
    repertoire: int
    edges: dict[str, Edge] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    parent: str = ""
    move: str = ""
    likelihood: float = 0


def refresh(deck: Deck, library: Library | None, listener: Listener) -> bool:
    """Builds everything anew if a file or the library has changed, and returns whether it has.

    Without a library, what was built with one stays until a file changes. Then all replies count as equally likely.
    """
    make_paths_relative(deck)
    listed = repertoires(deck)
    texts = [text_to_train(deck, one, listener.remark) for one in listed]
    games = sum(one.count for one in library.segments if one.collection != MY_GAMES_ID) if library and listed else 0
    digest = hashlib.sha256(repr(([(one.id, one.side) for one in listed], texts)).encode()).hexdigest()
    if digest == deck.fact("repertoires") and (library is None or games == deck.fact("library games")):
        return False
    builders = [_Builder(side) for side in Side]
    for repertoire, text in zip(listed, texts, strict=True):
        listener.progress(Progress(Message("Reading {file}…", file=repertoire.path.name)))
        for game in _games(repertoire, text, listener):
            builders[repertoire.side].add(game, repertoire.id)
    try:
        with reporting_errors(library.folder) if library else contextlib.nullcontext():
            gaps = [gap for builder in builders for gap in builder.weigh(library)]
    except PotezaError as error:
        if library is None:
            raise
        listener.remark(without_library(error))
        return refresh(deck, None, Listener(listener.progress))
    cards = [card for builder in builders for card in builder.cards()]
    rows = [row for builder in builders for row in builder.rows()]
    with deck.changing():
        deck.rows("UPDATE cards SET is_active = 0 WHERE kind = ?", Kind.REPERTOIRE.value)
        deck.put(cards)
        unscheduled = "SELECT key FROM cards WHERE due IS NULL AND key IN (SELECT card FROM answers)"
        deck.reschedule(key for (key,) in deck.rows(unscheduled))  # A card that was lost gets its progress back.
        deck.rows("DELETE FROM positions")
        deck.for_all("INSERT INTO positions VALUES (?, ?, ?)", rows)
        deck.rows("DELETE FROM gaps")
        deck.for_all("INSERT INTO gaps VALUES (?, ?, ?, ?)", heapq.nlargest(_MOST_GAPS, gaps))
        deck.for_all(
            "UPDATE repertoires SET copy = ? WHERE id = ?", zip(texts, (one.id for one in listed), strict=True)
        )
        deck.set_fact("repertoires", digest)
        deck.set_fact("library games", games)
    return True


def _games(repertoire: Repertoire, text: bytes, listener: Listener) -> Iterator[Game]:
    try:
        for reading in open_source(repertoire.path, contents=text).readings():
            for _, problem in reading.damage:
                listener.problem(problem)
            if reading.game:
                yield reading.game
    except PotezaError as error:
        listener.problem(error.message)


class _Builder:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._places: dict[str, _Place] = {}
        self._starts: dict[str, None] = {}
        self._reached: list[str] = []

    def add(self, game: Game, repertoire: int) -> None:
        """A move that is marked in one game is left out of all."""
        start = game.root.position.key()
        self._starts[start], waiting = None, deque([(game.root, start)])
        self._places.setdefault(start, _Place(game.root.position, repertoire)).comments += game.root.notes.comments
        while waiting:
            node, key = waiting.popleft()
            edges = self._places[key].edges
            for child in node.children:
                move, notes, target = child.position.move, child.notes, child.position.key()
                old = edges.get(move, Edge(move, target, [], is_bad=False))
                is_wrong = old.is_bad or (node.position.side is self._side and is_bad(notes))
                is_trained = old.target and not (is_wrong or notes.is_left_out or move == NULL_MOVE)
                comments = list(dict.fromkeys([*old.comments, *notes.lead, *notes.comments]))
                edges[move] = Edge(move, target if is_trained else "", comments, is_wrong)
                if is_trained:
                    self._places.setdefault(target, _Place(child.position, repertoire))
                    waiting.append((child, target))

    def weigh(self, library: Library | None) -> Iterator[tuple[float, int, str, str]]:
        """Finds how often each position comes up, and the shortest way to it. Yields the gaps."""
        seen: set[str] = set()
        # A chapter that begins in the middle of another's line is reached by that line.
        for start in sorted(self._starts, key=lambda key: self._places[key].position.number):
            waiting = deque([start] if start not in seen else [])
            for key in waiting:
                self._places[key].likelihood = 1
                seen.add(key)
            while waiting:
                self._reached.append(key := waiting.popleft())
                place = self._places[key]
                shares = self._shares(place, library)
                for move, share in sorted(shares.items(), key=lambda item: -item[1]):
                    edge = place.edges.pop(move, None)
                    if edge:
                        place.edges[move] = edge
                    target = edge.target if edge else place.position.after(move).key()
                    if target and place.position.side is not self._side and not self._is_answered(place, move, target):
                        yield place.likelihood * share, self._side.value, key, move
                    if target in self._places:
                        self._places[target].likelihood += place.likelihood * share
                    if edge and target not in seen:
                        self._places[target].parent, self._places[target].move = key, move
                        seen.add(target)
                        waiting.append(target)

    def _is_answered(self, place: _Place, move: str, target: str) -> bool:
        has_answer = target in self._places and any(edge.target for edge in self._places[target].edges.values())
        return has_answer or place.position.after(move).outcome() is not None

    def _shares(self, place: _Place, library: Library | None) -> dict[str, float]:
        """How the games that reach a position go on. The user's own moves share them equally."""
        counts = {move: _UNSEEN_GAMES for move, edge in place.edges.items() if edge.target}
        total = sum(counts.values())
        if library and place.position.side is not self._side and place.likelihood >= _RAREST_LOOKED_UP:
            played = explore(library, Filter(without_my_games=True), place.position).moves
            counts |= {one.move: one.tally.games for one in played}
            total = sum(counts.values())
        return {
            move: count / total for move, count in counts.items() if move not in place.edges or place.edges[move].target
        }

    def cards(self) -> Iterator[tuple[Card, float]]:
        """A likelier position comes first. Among equals the earlier one does, so a line is learnt from its start."""
        for place in map(self._places.__getitem__, self._reached):
            answers = [move for move, edge in place.edges.items() if edge.target]
            if place.position.side is self._side and answers:
                yield (
                    Card.of(Kind.REPERTOIRE, place.position, answers),
                    place.likelihood * (1 - 1e-6 * place.position.number),
                )

    def rows(self) -> Iterator[tuple[int, str, str]]:
        for key in self._reached:
            place = self._places[key]
            facts = (
                place.position.rules.name,
                place.position.fen(),
                place.position.side is self._side,
                place.parent,
                place.move,
                place.repertoire,
            )
            yield self._side.value, key, json.dumps([*facts, place.comments, list(place.edges.values())])
