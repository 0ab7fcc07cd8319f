"""The store of puzzles, the player's puzzle rating, and the choice of the next puzzle."""

import contextlib
import csv
import functools
import hashlib
import heapq
import json
import random
import weakref
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from frontend.config import repairs
from frontend.config.paths import training_folder
from frontend.config.strength import expected_score
from frontend.game.outcome import Ending
from frontend.game.rules import Position
from frontend.game_specs import SPEC_OF
from frontend.message import Message, PotezaError, excerpt
from frontend.rules import rules_for
from frontend.training import puzzle_packs
from frontend.training.cards import Card, Grade, Kind
from frontend.training.database import Database, once_more_if_recovered
from frontend.training.deck import Deck
from frontend.training.difficulty import Solution
from frontend.training.puzzle_moves import checked_line
from frontend.training.puzzle_packs import BAND, Packs, Row

USUAL_RATING = 1500
"""Earlier versions stored this for a puzzle that came without a rating."""
STARTER_SET = Path(__file__).with_name("starter_set.csv")
ENGINE_MADE = "engineMade"
"""The theme of every puzzle of the starter set."""
TSUME = "tsume"
FROM_ADD_ON = "lichessAddOn"
"""The theme of every puzzle that the add-on has brought, by which it is removed again."""

_FIRST_RATING = 1200
_SPREAD = 75
_SCORES = {Grade.AGAIN: 0, Grade.HARD: 0.5, Grade.GOOD: 1}
_PARTS = 24
_IN_STOCK, _DRAWN, _BESIDE = 10, 500, 3
# A row's themes can end with `#` and one of these marks, which says where its rating is from. A real rating has its
# mark only if it is 1500.
_ESTIMATE, _REAL = "estimate", "real"
_UNRATED = (
    "rating IS NULL",
    f"rating = {USUAL_RATING} AND NOT instr(themes, '#') AND NOT instr(themes, '{ENGINE_MADE}')",
)
_BY_RATING = "puzzles INDEXED BY puzzles_by_rating"
_OF_THEME = "instr(' ' || themes || ' ', ?1)"
# The index has the themes too, so that looking for a rare one reads nothing else.
_SCHEMA = """
CREATE TABLE puzzles (
    name TEXT UNIQUE, game TEXT, fen TEXT, lead_in TEXT, moves TEXT, also TEXT, rating INTEGER, themes TEXT
);
CREATE INDEX puzzles_by_rating ON puzzles (rating, themes);
CREATE TABLE themes (name TEXT PRIMARY KEY, puzzles INTEGER)
"""


class Puzzle(NamedTuple):
    """Its lists are words with spaces between them."""

    name: str
    game: str
    fen: str
    lead_in: str
    """The opponent's move that comes before the solution, if there is one."""
    moves: str
    also: str = ""
    """Other first moves that are right."""
    rating: int | None = None
    """It is `None` if the file had none and the model of people has not yet given one."""
    themes: str = ""
    is_estimate: bool = False

    @property
    def is_rated_by_its_file(self) -> bool:
        return self.rating is not None and not self.is_estimate

    @property
    def start(self) -> Position:
        return rules_for(self.game).read_position(self.fen)

    @property
    def contents(self) -> str:
        """Is equal for two puzzles that ask the same, whatever their names, ratings, themes and move counters."""
        position = [field for field in self.fen.split() if not field.isdecimal()]
        return repr((position, self.lead_in, self.moves, sorted(self.also.split())))

    @property
    def solution(self) -> Solution:
        position = self.start.after(self.lead_in) if self.lead_in else self.start
        return Solution(position, self.moves.split(), self.also.split())

    def card(self) -> Card:
        position = self.solution.position
        answers = dict.fromkeys([self.moves.split()[0], *self.also.split(), *mating_moves(position)])
        return Card.of(Kind.PUZZLE, position, list(answers), self._asdict())


def is_mate(position: Position) -> bool:
    outcome = position.outcome()
    return outcome is not None and outcome.ending is Ending.MATE


def mating_moves(position: Position) -> list[str]:
    return [move for move in dict.fromkeys(one.move for one in position.gestures()) if is_mate(position.after(move))]


class _Rating(NamedTuple):
    value: float = _FIRST_RATING
    answers: int = 0
    last: tuple[int, float] = (0, 0)
    """The id and the time of the last answer that it takes in."""


_ratings = weakref.WeakKeyDictionary[Deck, _Rating]()


def puzzle_rating(deck: Deck) -> int:
    """Computes it by Elo's formula, with large steps at first. It goes on from its last result if that still holds."""
    rating, count, last = _ratings.get(deck, _Rating())
    query = (
        "SELECT (SELECT count(*) FROM puzzle_answers) - (SELECT count(*) FROM puzzle_answers WHERE id > ?1)"
        " FROM puzzle_answers WHERE id = ?1 AND time = ?2"
    )
    if deck.one(query, *last) != count:  # A recovery has lost answers.
        rating, count, last = _Rating()
    query = "SELECT id, time, rating, grade FROM puzzle_answers WHERE id > ? ORDER BY id"
    for number, time, theirs, grade in deck.rows(query, last[0]):
        rating += max(20, 160 - 10 * count) * (_SCORES[grade] - expected_score(rating, theirs))
        count, last = count + 1, (number, time)
    _ratings[deck] = _Rating(rating, count, last)
    return round(rating)


def note_result(deck: Deck, puzzle: Puzzle, grade: Grade) -> None:
    """A puzzle that was not solved without help joins the queue. One without a rating counts as an even match."""
    rating = puzzle_rating(deck) if puzzle.rating is None else puzzle.rating
    with deck.changing():
        query = "INSERT OR IGNORE INTO puzzle_answers (puzzle, time, rating, grade) VALUES (?, ?, ?, ?)"
        deck.rows(query, puzzle.name, deck.now(), rating, grade.value)
        if grade is not Grade.GOOD:
            deck.put([(card := puzzle.card(), 0)])
            deck.answer(card.key, Grade.AGAIN)


class Puzzles(Database):
    """A puzzle has a row of its own, or is in a pack. One from a pack is checked whenever it is handed out."""

    added_tables = puzzle_packs.SCHEMA
    lookups = puzzle_packs.LOOKUPS
    after_a_loss = Message(
        "All puzzles that could still be read have been recovered. Import your files again to bring back the rest."
    )
    mending = """
    DELETE FROM themes;
    INSERT INTO themes SELECT value, count(DISTINCT puzzles.rowid)
    FROM puzzles, json_each('[' || replace(json_quote(' ' || themes), ' ', '","') || ']') GROUP BY value;
    DELETE FROM packs WHERE unpacked(rows) IS NULL;
    INSERT INTO themes SELECT key, sum(value) FROM packs, json_each(packs.themes) GROUP BY key
    ON CONFLICT DO UPDATE SET puzzles = puzzles + excluded.puzzles
    """

    def __init__(self) -> None:
        super().__init__(training_folder() / "puzzles.sqlite", _SCHEMA)
        self._packs = Packs(self)

    def has(self, name: str) -> bool:
        return bool(self.one("SELECT 1 FROM puzzles WHERE name = ?", name) or self._packs.holding([name]))

    def named(self, name: str) -> Puzzle | None:
        own = map(self._puzzle, self.rows("SELECT rowid, * FROM puzzles WHERE name = ?", name))
        return next(chain(own, self._checked(self._packed({name}))), None)

    def _packed(self, names: Collection[str]) -> Iterator[Row]:
        for pack in self._packs.holding(names):
            yield from (row for row in self._packs.rows(pack) if row.name in names)

    def _checked(self, rows: Iterable[Row]) -> Iterator[Puzzle]:
        """Yields the puzzles whose moves can be played. Each of the others is named to the user, and removed."""
        for name, fen, moves, rating, themes in rows:
            try:
                yield Puzzle(name, *checked_line(fen, moves.split()), "", int(rating), themes)
            except PotezaError as error:
                text = Message("The puzzle “{name}” is left out: {problem}", name=excerpt(name), problem=error.message)
                repairs.report(text)
                with contextlib.suppress(PotezaError):  # If it cannot be removed now, it will be named again.
                    self._unpack(name)

    def _unpack(self, name: str) -> None:
        """Takes a puzzle out of its pack."""
        with self.changing():
            packs = self._packs.holding([name])
            others = ["\t".join(row) for pack in packs for row in self._packs.rows(pack) if row.name != name]
            self._count(self._packs.remove(packs), -1)
            self._count(self._packs.add(others))

    def _count(self, themes: Counter[str], sign: int = 1) -> None:
        query = "INSERT INTO themes VALUES (?, ?) ON CONFLICT DO UPDATE SET puzzles = puzzles + excluded.puzzles"
        self.for_all(query, ((theme, sign * count) for theme, count in themes.items()))
        self.rows("DELETE FROM themes WHERE puzzles <= 0")

    def _puzzle(self, row: Sequence[Any]) -> Puzzle:
        """Reads a row that begins with its rowid."""
        puzzle = Puzzle(*row[1:])
        themes, _, mark = puzzle.themes.partition(" #")
        is_unrated = puzzle.rating == USUAL_RATING and not mark and not self._seems_rated(row[0], puzzle)
        rating = None if is_unrated else puzzle.rating
        return puzzle._replace(rating=rating, themes=themes, is_estimate=mark == _ESTIMATE or ENGINE_MADE in themes)

    def _seems_rated(self, number: int, puzzle: Puzzle) -> bool:
        """Says whether a 1500 without a mark is a real rating. It is if similar puzzles beside it have others."""
        if ENGINE_MADE in puzzle.themes:
            return True
        query = (
            "SELECT 1 FROM puzzles NOT INDEXED WHERE rowid BETWEEN ?1 - ?2 AND ?1 + ?2 AND rating != ?3"
            " AND NOT instr(themes, '#') AND NOT instr(themes, ?4) AND (themes = '') = ?5"
        )
        is_from_a_table = puzzle.lead_in and puzzle.name != puzzle.solution.position.key()
        return bool(is_from_a_table and self.one(query, number, _BESIDE, USUAL_RATING, ENGINE_MADE, not puzzle.themes))

    def add(self, puzzles: Sequence[Puzzle]) -> int:
        """Returns how many were new. If another puzzle has the name already, a new one gets a longer name.

        A puzzle that is there without a rating from a file takes the one that it is now given.
        """
        with self.changing():
            added: dict[str, Puzzle] = {}
            for one in puzzles:
                other = added.get(one.name) or self.named(one.name)
                if other and other.contents != one.contents:
                    name = f"{one.name} #{hashlib.sha256(one.contents.encode()).hexdigest()[:12]}"
                    added |= {} if self.has(name) else {name: one._replace(name=name)}
                elif not other:
                    added[one.name] = one
                elif one.is_rated_by_its_file and not other.is_rated_by_its_file:
                    self.store_rating(rated := other._replace(rating=one.rating, is_estimate=False))
                    added |= {one.name: rated} if one.name in added else {}
            new = list(added.values())
            self.for_all("INSERT INTO puzzles VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(_row, new))
            self._count(Counter(theme for one in new for theme in {"", *one.themes.split()}))
        return len(new)

    def add_unchecked(self, texts: Sequence[str]) -> tuple[int, set[str]]:
        """Packs rows of the usual form without looking at their moves.

        It returns how many were new, and the rows that `add` has to look into, since their names are taken by
        puzzles that are written differently or have no real rating.
        """

        def add() -> tuple[int, set[str]]:
            new, doubtful = dict[str, str](), set[str]()
            for text in texts:
                if new.setdefault(text.partition("\t")[0], text) != text:
                    doubtful.add(text)
            with self.changing():
                for name, fen, moves in self._stored_lines(set(new)):
                    if (same := new.pop(name, "")) and not same.startswith(f"{name}\t{fen}\t{moves}\t"):
                        doubtful.add(same)
                self._count(self._packs.add(self._as_stored(new.values())))
            return len(new), doubtful

        return once_more_if_recovered(add)

    def _as_stored(self, texts: Iterable[str]) -> Iterable[str]:
        return texts

    def _stored_lines(self, names: set[str]) -> Iterator[tuple[str, str, str]]:
        """Yields the name, the position and the moves of these puzzles. One that may lack a rating has no moves."""
        is_rated = f"instr(themes, '#{_REAL}') OR (rating != {USUAL_RATING} AND NOT instr(themes, '#'))"
        query = (
            f"SELECT name, fen, iif({is_rated}, lead_in || ' ' || moves, '')"
            " FROM json_each(?) CROSS JOIN puzzles ON name = value"
        )
        yield from self.rows(query, json.dumps(list(names)))
        yield from (row[:3] for row in self._packed(names))

    def store_rating(self, puzzle: Puzzle) -> None:
        self.rows("UPDATE puzzles SET rating = ?, themes = ? WHERE name = ?", *_row(puzzle)[-2:], puzzle.name)

    def themes(self) -> dict[str, int]:
        """The number of puzzles with each theme. The empty theme has all."""
        return dict(self.rows("SELECT name, puzzles FROM themes WHERE NOT instr(name, '#')"))

    def themes_on_offer(self) -> Counter[str]:
        """Counts the starter set together with the stored puzzles."""
        return Counter(theme for one in starter_set() for theme in ("", *one.themes.split())) + Counter(self.themes())

    def imported(self) -> Iterator[Puzzle]:
        query = f"SELECT rowid, * FROM puzzles WHERE NOT instr(themes, ?) AND {self.sound('puzzles')}"
        yield from map(self._puzzle, self.each(query, ENGINE_MADE))
        for pack in sorted(self._packs.of_theme("")):
            yield from self._checked(self._packs.rows(pack))

    def unrated(self, theme: str, rng: random.Random) -> Iterator[Puzzle]:
        """Yields the puzzles that have no rating, and those whose real rating of 1500 has no mark yet.

        The first are drawn from all over the store, since a file is often sorted by difficulty.
        """
        last, seen = self.one("SELECT max(rowid) FROM puzzles") or 0, set[int]()
        drawn = json.dumps(rng.sample(range(1, last + 1), min(last, _DRAWN)))
        query = f"SELECT puzzles.rowid FROM json_each(?2) CROSS JOIN puzzles ON puzzles.rowid = value WHERE {_OF_THEME}"
        numbers = self.rows(f"{query} AND ({' OR '.join(_UNRATED)})", _word(theme), drawn)
        while True:
            for (number,) in numbers:
                seen.add(number)
                yield from filter(None, [self._numbered(number)])
            if not (numbers := self._next_unrated(theme, seen)):
                return

    def _next_unrated(self, theme: str, seen: set[int]) -> list[Any]:
        queries = (f"SELECT rowid FROM {_BY_RATING} WHERE {_OF_THEME} AND {one}" for one in _UNRATED)
        rows = (row for query in queries for row in self.each(query, _word(theme)))
        return list(islice((row for row in rows if row[0] not in seen), _DRAWN))

    def count_unrated(self) -> int:
        return sum(self.one(f"SELECT count(*) FROM {_BY_RATING} WHERE {one}") for one in _UNRATED)

    def has_estimates_near(self, deck: Deck, theme: str) -> bool:
        """Says whether enough untried puzzles have been estimated near the player's rating to choose from."""
        query = (
            f"SELECT name FROM {_BY_RATING} WHERE {_OF_THEME} AND instr(themes, ?2)"
            " AND rating BETWEEN ?3 - ?4 AND ?3 + ?4"
        )
        near = self.each(query, _word(theme), f"#{_ESTIMATE}", puzzle_rating(deck), _SPREAD)
        return len(list(islice((name for (name,) in near if not _is_tried(deck, name)), _IN_STOCK))) == _IN_STOCK

    def _numbered(self, number: int) -> Puzzle | None:
        query = f"SELECT rowid, * FROM puzzles WHERE rowid = ? AND {self.sound('puzzles')}"
        return next(map(self._puzzle, self.rows(query, number)), None)

    def sample(self, theme: str, low: int, high: int, count: int, rng: random.Random) -> list[Puzzle]:
        """Returns puzzles from all over a range of ratings, and at least `count` if there are so many.

        One without a rating counts as 1500. The starter set's are added only if the store has too few.
        """
        query = f"SELECT rowid FROM {_BY_RATING} WHERE {_OF_THEME} AND rating "
        rows = self.rows(f"{query} BETWEEN ?2 AND ?3 LIMIT {_DRAWN}", _word(theme), low, high)
        if len(rows) == _DRAWN:  # These are only the easiest, so each part of the range is asked by itself.
            edges = [low + (high + 1 - low) * step // _PARTS for step in range(_PARTS + 1)]
            parts = ((rng.randrange(start, end), end - 1) for start, end in pairwise(edges) if start < end)
            each = f"{query} BETWEEN ?2 AND ?3 LIMIT {count}"
            spread = [row for part in parts for row in self.rows(each, _word(theme), *part)]
            rows = spread if len(spread) >= count else rows
        if low <= USUAL_RATING <= high and len(rows) < _DRAWN:
            rows += self.rows(f"{query} IS NULL LIMIT {_DRAWN}", _word(theme))
        drawn = rng.sample(rows, min(len(rows), _DRAWN))
        stored = [one for (number,) in drawn if (one := self._numbered(number)) and ENGINE_MADE not in one.themes]
        stored += self._sample_of_packs(theme, low, high, count, rng)
        shipped = (
            one for one in starter_set() if _word(theme) in f" {one.themes} " and low <= (one.rating or 0) <= high
        )
        games = Counter(one.game for one in stored)
        return [*stored, *(one for one in shipped if games[one.game] < count)]

    def _sample_of_packs(self, theme: str, low: int, high: int, count: int, rng: random.Random) -> list[Puzzle]:
        """The bands take turns, in a random order, until there are enough puzzles."""

        def of_band(band: int) -> Iterator[Puzzle]:
            for rows in self._packs.in_band(theme, band, rng):
                rng.shuffle(rows)
                yield from self._checked(row for row in rows if low <= int(row.rating) <= high)

        bands = [of_band(band) for band in self._packs.bands(theme) if low // BAND <= band <= high // BAND]
        rng.shuffle(bands)
        return list(islice(filter(None, chain.from_iterable(zip_longest(*bands))), max(count, len(bands))))

    def choose(self, deck: Deck, theme: str, rng: random.Random, game: str = "chess") -> Puzzle | None:
        """Returns an untried puzzle near the player's rating.

        One without a rating is taken only when no rated one is left, and one of the starter set only after those.
        Last come the starter puzzles that earlier versions stored. `game` is the one that the user plays.
        """
        aim = puzzle_rating(deck) + rng.randint(-_SPREAD, _SPREAD)
        near = filter(None, [self._nearest(deck, theme, aim, False), self._nearest_packed(deck, theme, aim, rng)])
        best = min(near, key=lambda one: (one.rating is None, abs((one.rating or 0) - aim)), default=None)
        return best or _nearest_starter(deck, theme, aim, game, rng) or self._nearest(deck, theme, aim, True)

    def _nearest(self, deck: Deck, theme: str, aim: int, is_starter: bool) -> Puzzle | None:
        query = (
            f"SELECT abs(rating - ?2), rowid FROM {_BY_RATING}"
            f" WHERE {_OF_THEME} AND (instr(themes, ?3) > 0) = ?4 AND rating "
        )
        values = _word(theme), aim, ENGINE_MADE, is_starter
        sides = (self.each(query + side, *values) for side in (">= ?2 ORDER BY rating", "< ?2 ORDER BY rating DESC"))
        for _, number in chain(heapq.merge(*sides), self.each(query + "IS NULL", *values)):
            if (puzzle := self._numbered(number)) is None:  # A recovery has just lost it.
                return self._nearest(deck, theme, aim, is_starter)
            if not _is_tried(deck, puzzle.name):
                return puzzle
        return None

    def _nearest_packed(self, deck: Deck, theme: str, aim: int, rng: random.Random) -> Puzzle | None:
        """Returns a puzzle from the nearest band that still has an untried one."""
        query = "SELECT puzzle FROM json_each(?) CROSS JOIN puzzle_answers ON puzzle = value"
        for band in sorted(self._packs.bands(theme), key=lambda band: abs((band + 0.5) * BAND - aim)):
            for rows in self._packs.in_band(theme, band, rng):
                tried = {name for (name,) in deck.rows(query, json.dumps([row.name for row in rows]))}
                rows.sort(key=lambda row: abs(int(row.rating) - aim))
                if puzzle := next(self._checked(row for row in rows if row.name not in tried), None):
                    return puzzle
        return None


def _word(theme: str) -> str:
    return f" {theme} " if theme else " "


def _is_tried(deck: Deck, name: str) -> bool:
    return bool(deck.one("SELECT 1 FROM puzzle_answers WHERE puzzle = ?", name))


def _row(puzzle: Puzzle) -> tuple[object, ...]:
    mark = _ESTIMATE if puzzle.is_estimate else _REAL if puzzle.rating == USUAL_RATING else ""
    is_marked = mark and ENGINE_MADE not in puzzle.themes
    return *puzzle[:-2], f"{puzzle.themes} #{mark}" if is_marked else puzzle.themes


@functools.cache
def starter_set() -> list[Puzzle]:
    """Returns the puzzles that come with Poteza. They are never stored, so a new version simply has other ones."""
    with STARTER_SET.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    installed = {spec.name for spec in SPEC_OF.values() if spec.family.is_installed}
    return [
        Puzzle(name, game, fen, lead_in, moves, "", int(rating), themes, True)
        for name, game, fen, lead_in, moves, _, rating, themes in rows
        if game in installed
    ]


def _nearest_starter(deck: Deck, theme: str, aim: int, game: str, rng: random.Random) -> Puzzle | None:
    """Puzzles of another game than the user's come last."""
    tried, family = {name for (name,) in deck.each("SELECT puzzle FROM puzzle_answers")}, SPEC_OF[game].family.name
    fitting = (one for one in starter_set() if _word(theme) in f" {one.themes} " and one.name not in tried)
    return min(fitting, key=lambda one: (one.game != family, abs((one.rating or 0) - aim), rng.random()), default=None)
