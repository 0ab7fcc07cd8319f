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
from frontend.library.records import Tally
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.store import Library, reporting_errors
from frontend.message import Message, PotezaError
from frontend.rules.files import open_source
from frontend.training.cards import Card, Kind
from frontend.training.deck import Deck
from frontend.training.gaps import dismissed
from frontend.training.graph import CHAPTERS, Chapter, Edge, is_bad, score_of
from frontend.training.library_games import without_library
from frontend.training.repertoires import Repertoire, make_paths_relative, repertoires, text_to_train
from frontend.training.replies import ENOUGH_GAMES, RAREST_REPLY, Replies, note_silent, replies_version, stored_replies

_VERSION = 2
"""What an earlier version has built is built again."""
_MOST_GAPS = 500
_LONGEST_TITLE = 80
_NO_GAMES = Tally(0, 0, 0, 0)
_RAREST_LOOKED_UP = 1e-4
"""The library is not asked about a position that comes up less often than this."""
_UNSEEN_GAMES = 0.5
"""A reply that the library does not have counts as played in this many games."""
_RAREST_FORESEEN, _MOST_FORESEEN = 1e-3, 300
"""The model is asked only about positions that come up this often, and only about this many."""


@dataclass
class _Place:
    position: Position
    repertoire: int
    edges: dict[str, Edge] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    parent: str = ""
    move: str = ""
    likelihood: float = 0
    is_silent: bool = False
    """Whether the opponent is to move, and the library has too few games to say how."""
    is_estimate: bool = False
    """Whether the model of people has had a say in the way here, or in the replies."""
    tally: Tally = _NO_GAMES
    files: dict[int, set[str]] = field(default_factory=dict)
    """The moves that each repertoire has here."""
    lead_in_of: tuple[int, ...] = ()
    """The repertoires that only pass through here on the way to their opening."""

    @property
    def owner(self) -> int | None:
        """Returns the first repertoire whose opening the position belongs to."""
        return next((one for one in self.files if one not in self.lead_in_of), None)


def refresh(deck: Deck, library: Library | None, listener: Listener) -> bool:
    """Builds everything anew if a file, the library or the model's replies have changed, and returns whether it has.

    Without a library, what was built with one stays until a file changes. Where neither the library nor the model has
    spoken, the prepared replies count as equally likely.
    """
    make_paths_relative(deck)
    listed = repertoires(deck)
    texts = [text_to_train(deck, one, listener.remark) for one in listed]
    games = sum(one.count for one in library.segments if one.collection != MY_GAMES_ID) if library and listed else 0
    digest = hashlib.sha256(repr((_VERSION, [(one.id, one.side) for one in listed], texts)).encode()).hexdigest()
    version, had_games = replies_version(deck), deck.fact("library games")
    is_current = (games, version) == (had_games, deck.fact("built with replies"))
    if digest == deck.fact("repertoires") and (is_current or (library is None and had_games)):
        return False
    replies = stored_replies(deck)
    builders, chapters = [_Builder(side, replies) for side in Side], list[Chapter]()
    for repertoire, text in zip(listed, texts, strict=True):
        listener.progress(Progress(Message("Reading {file}…", file=repertoire.path.name)))
        for number, game in enumerate(_games(repertoire, text, listener), 1):
            builders[repertoire.side].add(game, repertoire.id, len(chapters))
            chapters.append(Chapter(repertoire.id, number, _title(game), game.root.position.key()))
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
    places = (place for builder in builders for place in builder.places.values() if place.is_silent)
    silent = heapq.nlargest(_MOST_FORESEEN, places, key=lambda place: place.likelihood)
    gaps = heapq.nlargest(_MOST_GAPS + len(dismissed(deck)), gaps)
    with deck.changing():
        deck.rows("UPDATE cards SET is_active = 0 WHERE kind = ?", Kind.REPERTOIRE.value)
        deck.put(cards)
        unscheduled = "SELECT key FROM cards WHERE due IS NULL AND key IN (SELECT card FROM answers)"
        deck.reschedule(key for (key,) in deck.rows(unscheduled))  # A card that was lost gets its progress back.
        deck.rows("DELETE FROM positions")
        deck.for_all("INSERT INTO positions VALUES (?, ?, ?)", rows)
        deck.rows("DELETE FROM gaps")
        deck.for_all("INSERT INTO gaps VALUES (?, ?, ?, ?)", gaps)
        deck.set_fact(CHAPTERS, json.dumps(chapters))
        note_silent(deck, [place.position for place in silent], {key for builder in builders for key in builder.places})
        deck.set_fact("built with replies", version)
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


def _title(game: Game) -> str:
    """Lichess names a chapter in a tag of its own, and books often do so in the players' names."""
    players = " – ".join(name for side in game.rules.side_names if (name := game.tags.get(side, "").strip("? ")))
    return (game.tags.get("ChapterName") or players or game.tags.get("Event", "").strip("? "))[:_LONGEST_TITLE]


class _Builder:
    def __init__(self, side: Side, replies: Replies) -> None:
        self._side = side
        self._replies = replies
        self.places: dict[str, _Place] = {}
        self._starts: dict[str, set[int]] = {}
        """The first positions of the chapters, each with the repertoires that begin there."""
        self._reached: list[str] = []

    def add(self, game: Game, repertoire: int, chapter: int) -> None:
        """A move that is marked in one game is left out of all."""
        start = game.root.position.key()
        self._starts.setdefault(start, set()).add(repertoire)
        waiting = deque([(game.root, start)])
        self.places.setdefault(start, _Place(game.root.position, repertoire)).comments += game.root.notes.comments
        while waiting:
            node, key = waiting.popleft()
            edges = self.places[key].edges
            self.places[key].files.setdefault(repertoire, set()).update(child.position.move for child in node.children)
            for child in node.children:
                move, notes, target = child.position.move, child.notes, child.position.key()
                old = edges.get(move, Edge(move, target, [], is_bad=False))
                is_wrong = old.is_bad or (node.position.side is self._side and is_bad(notes))
                is_trained = old.target and not (is_wrong or notes.is_left_out or move == NULL_MOVE)
                comments = list(dict.fromkeys([*old.comments, *notes.lead, *notes.comments]))
                chapters = old.chapters if chapter in old.chapters[-1:] else [*old.chapters, chapter]
                edges[move] = Edge(move, target if is_trained else "", comments, is_wrong, chapters)
                if is_trained:
                    self.places.setdefault(target, _Place(child.position, repertoire))
                    waiting.append((child, target))

    def _lead_in(self, start: str, repertoire: int) -> list[str]:
        """Returns the positions before a file first branches. A single line has only the opponent's first move."""
        key, way = start, dict[str, None]()
        while key not in way:
            place = self.places[key]
            targets = [target for move in place.files.get(repertoire, ()) if (target := place.edges[move].target)]
            if len(targets) > 1:
                return list(way)
            if not targets:
                break
            way[key], key = None, targets[0]
        return list(way)[:1]

    def weigh(self, library: Library | None) -> Iterator[tuple[float, int, str, str]]:
        """Finds how often each position comes up, and the shortest way to it. Yields the gaps."""
        seen: set[str] = set()
        for start, files in self._starts.items():
            for repertoire in files if self.places[start].position.is_usual_start() else ():
                for key in self._lead_in(start, repertoire):
                    self.places[key].lead_in_of += (repertoire,)
        # A chapter that begins in the middle of another's line is reached by that line.
        for start in sorted(self._starts, key=lambda key: self.places[key].position.number):
            waiting = deque([start] if start not in seen else [])
            for key in waiting:
                self.places[key].likelihood = 1
                seen.add(key)
            while waiting:
                self._reached.append(key := waiting.popleft())
                place = self.places[key]
                shares = self._shares(key, place, library)
                for move, share in sorted(shares.items(), key=lambda item: -item[1]):
                    edge = place.edges.pop(move, None)
                    if edge:
                        place.edges[move] = edge
                    target = edge.target if edge else place.position.after(move).key()
                    if target and place.position.side is not self._side and not self._is_answered(place, move, target):
                        yield place.likelihood * share, self._side.value, key, move
                    if target in self.places:
                        self.places[target].likelihood += place.likelihood * share
                        self.places[target].is_estimate |= place.is_estimate
                    if edge and target not in seen:
                        self.places[target].parent, self.places[target].move = key, move
                        seen.add(target)
                        waiting.append(target)

    def _is_answered(self, place: _Place, move: str, target: str) -> bool:
        has_answer = target in self.places and any(edge.target for edge in self.places[target].edges.values())
        return has_answer or place.position.after(move).outcome() is not None

    def _shares(self, key: str, place: _Place, library: Library | None) -> dict[str, float]:
        """How the games that reach a position go on. The user's own moves share them equally."""
        counts = {move: _UNSEEN_GAMES for move, edge in place.edges.items() if edge.target}
        if place.position.side is not self._side and place.likelihood >= _RAREST_LOOKED_UP:
            played = self._look_up(place, library) if library else {}
            missing = ENOUGH_GAMES - sum(played.values())
            place.is_silent = missing > 0 and place.likelihood >= _RAREST_FORESEEN
            if missing > 0 and (foreseen := self._replies.get(key)):
                place.is_estimate = True
                shares = dict.fromkeys([*counts, *played], RAREST_REPLY) | foreseen
                counts = {move: played.get(move, 0) + missing * share for move, share in shares.items()}
            else:
                counts |= played
        total = sum(counts.values())
        return {
            move: count / total for move, count in counts.items() if move not in place.edges or place.edges[move].target
        }

    def _look_up(self, place: _Place, library: Library) -> dict[str, int]:
        """Returns how often each reply was played, and notes the results here and after the prepared replies."""
        found = explore(library, Filter(without_my_games=True), place.position)
        place.tally = found.total
        for one in found.moves:
            if (edge := place.edges.get(one.move)) and edge.target:
                after = self.places[edge.target]
                after.tally = Tally(*map(sum, zip(after.tally, one.tally, strict=True)))
        return {one.move: one.tally.games for one in found.moves}

    def cards(self) -> Iterator[tuple[Card, float]]:
        """A likelier position comes first. Among equals the earlier one does, so a line is learnt from its start."""
        for place in map(self.places.__getitem__, self._reached):
            answers = [move for move, edge in place.edges.items() if edge.target]
            if place.position.side is self._side and answers:
                yield (
                    Card.of(Kind.REPERTOIRE, place.position, answers),
                    place.likelihood * (1 - 1e-6 * place.position.number),
                )

    def rows(self) -> Iterator[tuple[int, str, str]]:
        for key in self._reached:
            place = self.places[key]
            facts = (
                place.position.rules.name,
                place.position.fen(),
                place.position.side is self._side,
                place.parent,
                place.move,
                place.owner or place.repertoire,
                place.comments,
                list(place.edges.values()),
                place.likelihood,
                place.is_estimate,
                place.tally.games,
                score_of(place.tally, self._side),
                place.owner is None,
            )
            yield self._side.value, key, json.dumps(facts)
