"""All cards, the log of answers, and the day's queue."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from frontend.config.paths import training_folder
from frontend.training.cards import Card, Grade, Kind
from frontend.training.database import Database
from frontend.training.schedule import CLOCK_TOLERANCE, day_of, schedule_of

FILE_NAME = "training.sqlite"

# A card that its repertoire no longer has is only made inactive. An answer with a game was given in that real game.
_SCHEMA = """
CREATE TABLE cards (
    key TEXT PRIMARY KEY, kind TEXT, game TEXT, fen TEXT, answers TEXT, details TEXT, due REAL,
    is_suspended INTEGER DEFAULT 0, is_active INTEGER DEFAULT 1, priority REAL, answered REAL, learnt REAL
);
CREATE INDEX due_cards ON cards (due, kind) WHERE is_active AND NOT is_suspended AND due IS NOT NULL;
CREATE INDEX new_cards ON cards (kind, priority DESC) WHERE is_active AND NOT is_suspended AND due IS NULL;
CREATE INDEX answered_cards ON cards (answered) WHERE answered IS NOT NULL;
CREATE INDEX learnt_cards ON cards (learnt, kind) WHERE learnt IS NOT NULL;
CREATE TABLE answers (id INTEGER PRIMARY KEY, card TEXT, time REAL, grade INTEGER, game TEXT, UNIQUE (card, game));
CREATE TABLE repertoires (id INTEGER PRIMARY KEY, path BLOB, side INTEGER, game TEXT, copy BLOB);
CREATE TABLE positions (side INTEGER, key TEXT, facts TEXT, PRIMARY KEY (side, key)) WITHOUT ROWID;
CREATE TABLE gaps (likelihood REAL, side INTEGER, position TEXT, move TEXT);
CREATE TABLE mined_games (key TEXT PRIMARY KEY, date INTEGER, opening TEXT, accuracy REAL, text TEXT);
CREATE TABLE mined_library_games (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE losses (game TEXT, points REAL, phase TEXT, kind TEXT, clock REAL);
CREATE TABLE puzzle_answers (id INTEGER PRIMARY KEY, puzzle TEXT UNIQUE, time REAL, rating INTEGER, grade INTEGER);
CREATE TABLE facts (name TEXT PRIMARY KEY, value)
"""
_CARD = "SELECT key, kind, game, fen, answers, details, due, is_suspended FROM cards"
_IN_PLAY = "is_active AND NOT is_suspended"
_DUE = f"INDEXED BY due_cards WHERE {_IN_PLAY} AND due IS NOT NULL AND due < ?"
_NEW = f"INDEXED BY new_cards WHERE {_IN_PLAY} AND due IS NULL AND kind = ?"
_FROM_THE_FUTURE = f"INDEXED BY answered_cards WHERE {_IN_PLAY} AND answered > ?"
_KINDS_WITH_NEW_CARDS = (Kind.REPERTOIRE, Kind.MISTAKE)


class Counts(NamedTuple):
    due: dict[Kind, int]
    new: int
    """How many new cards today's queue has."""
    waiting: int
    """How many more there are."""


def _card(row: Any) -> Card:
    key, kind, game, fen, answers, details, due, is_suspended = row
    return Card(key, Kind(kind), game, fen, answers.split(), json.loads(details), due, bool(is_suspended))


def has_deck() -> bool:
    return (training_folder() / FILE_NAME).exists()


class Deck(Database):
    def __init__(self, new_a_day: Callable[[], int] = lambda: 0, clock: Callable[[], float] = time.time) -> None:
        super().__init__(training_folder() / FILE_NAME, _SCHEMA)
        self._new_a_day = new_a_day
        self.now = clock

    def fact(self, name: str) -> Any:
        return self.one("SELECT value FROM facts WHERE name = ?", name)

    def set_fact(self, name: str, value: object) -> None:
        self.rows("REPLACE INTO facts VALUES (?, ?)", name, value)

    def put(self, cards: Iterable[tuple[Card, float]]) -> None:
        """Each card comes with its priority among the new ones. One that is there already keeps its progress."""
        self.for_all(
            "INSERT INTO cards (key, kind, game, fen, answers, details, priority) VALUES (?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET is_active = 1, fen = excluded.fen, answers = excluded.answers,"
            " details = excluded.details, priority = excluded.priority",
            (
                (one.key, one.kind.value, one.game, one.fen, " ".join(one.answers), json.dumps(one.details), priority)
                for one, priority in cards
            ),
        )

    def card(self, key: str) -> Card | None:
        return next(map(_card, self.rows(f"{_CARD} WHERE key = ? AND is_active", key)), None)

    def cards(self) -> Iterator[Card]:
        return map(_card, self.each(f"{_CARD} WHERE is_active ORDER BY due IS NULL, due, priority DESC"))

    def suspended(self, most: int) -> list[Card]:
        return list(map(_card, self.rows(f"{_CARD} WHERE is_active AND is_suspended LIMIT ?", most)))

    def suspend(self, key: str, is_suspended: bool = True) -> None:
        self.rows("UPDATE cards SET is_suspended = ? WHERE key = ?", is_suspended, key)

    def answer(self, key: str, grade: Grade, game: str | None = None) -> bool:
        """Returns whether it counted. A real game counts only once for a card."""
        with self.changing():
            query = "INSERT OR IGNORE INTO answers (card, time, grade, game) VALUES (?, ?, ?, ?) RETURNING id"
            if not self.one(query, key, self.now(), grade.value, game):
                return False
            self._schedule(key, self.rows("SELECT time, grade, game FROM answers WHERE card = ? ORDER BY id", key))
        return True

    def rebuild(self) -> None:
        """Computes every card's schedule from the log again."""
        with self.changing():
            self.rows("UPDATE cards SET due = NULL, answered = NULL, learnt = NULL")
            log = self.rows("SELECT card, time, grade, game FROM answers ORDER BY card, id")
            for key, answers in groupby(log, lambda row: row[0]):
                self._schedule(key, [row[1:] for row in answers])

    def _schedule(self, key: str, answers: list[Any]) -> None:
        """A card that was first met in a real game, or as a puzzle, takes nothing from the day's new cards."""
        kind = Kind(key.partition(" ")[0])
        due, answered = schedule_of(kind, [answer[:2] for answer in answers], self.now())
        learnt = answers[0][0] if answers[0][2] is None and kind is not Kind.PUZZLE else None
        self.rows("UPDATE cards SET due = ?, answered = ?, learnt = ? WHERE key = ?", due, answered, learnt, key)

    def is_due(self, card: Card) -> bool:
        """A card whose last answer lies in the future is due, so that a wrong clock cannot hide it for years."""
        if card.due is None or card.is_suspended:
            return False
        query = "SELECT answered > ? FROM cards WHERE key = ?"
        return card.due < day_of(self.now())[1] or bool(self.one(query, self.now() + CLOCK_TOLERANCE, card.key))

    def _learnt_today(self) -> dict[Kind, int]:
        query = "SELECT kind, count(*) FROM cards WHERE learnt >= ? AND learnt < ? GROUP BY kind"
        counts = dict(self.rows(query, *day_of(self.now())))
        return {kind: counts.get(kind.value, 0) for kind in _KINDS_WITH_NEW_CARDS}

    def new_left(self) -> int:
        """How many more new cards today may have."""
        extra = self.fact("extra") if self.fact("day of extra") == day_of(self.now())[0] else 0
        allowed = self._new_a_day() + int(extra)
        query = "SELECT count(*) FROM (SELECT 1 FROM cards WHERE learnt >= ? AND learnt < ? LIMIT ?)"
        return int(allowed - self.one(query, *day_of(self.now()), allowed))

    def allow_more(self, count: int) -> None:
        """Today gets this many more new cards."""
        with self.changing():
            self.set_fact("extra", max(0, sum(self._learnt_today().values()) - self._new_a_day()) + count)
            self.set_fact("day of extra", day_of(self.now())[0])

    def queue(self, most: int = -1) -> Iterator[Card]:
        """What is due by now, then the day's new cards, then what is due later today."""
        now, end = self.now(), day_of(self.now())[1]
        yield from map(_card, self.rows(f"{_CARD} {_DUE} ORDER BY due LIMIT ?", now, most))
        yield from map(
            _card, self.rows(f"{_CARD} {_FROM_THE_FUTURE} AND due >= ? LIMIT ?", now + CLOCK_TOLERANCE, end, most)
        )
        left, learnt = self.new_left() if most < 0 else min(most, self.new_left()), self._learnt_today()
        new = {kind: self.rows(f"{_CARD} {_NEW} ORDER BY priority DESC LIMIT ?", kind.value, left) for kind in learnt}
        for _ in range(min(left, sum(map(len, new.values())))):
            kind = min((one for one in new if new[one]), key=learnt.__getitem__)  # The kinds take turns.
            learnt[kind] += 1
            yield _card(new[kind].pop(0))
        yield from map(_card, self.rows(f"{_CARD} {_DUE} AND due >= ? ORDER BY due LIMIT ?", end, now, most))

    def next_card(self) -> Card | None:
        return next(self.queue(1), None)

    def left(self, most: int) -> int:
        """The length of today's queue, counted no further than `most`."""
        due = self.one(f"SELECT count(*) FROM (SELECT 1 FROM cards {_DUE} LIMIT ?)", day_of(self.now())[1], most)
        query, left = f"SELECT count(*) FROM (SELECT 1 FROM cards {_NEW} LIMIT ?)", self.new_left()
        return int(min(most, due + min(left, sum(self.one(query, kind.value, left) for kind in _KINDS_WITH_NEW_CARDS))))

    def counts(self) -> Counts:
        now, end = self.now(), day_of(self.now())[1]
        due = dict(self.rows(f"SELECT kind, count(*) FROM cards {_DUE} GROUP BY kind", end))
        query = f"SELECT kind, count(*) FROM cards {_FROM_THE_FUTURE} AND due >= ? GROUP BY kind"
        odd = dict(self.rows(query, now + CLOCK_TOLERANCE, end))
        new = sum(self.one(f"SELECT count(*) FROM cards {_NEW}", kind.value) for kind in _KINDS_WITH_NEW_CARDS)
        today = min(new, self.new_left())
        return Counts({kind: due.get(kind.value, 0) + odd.get(kind.value, 0) for kind in Kind}, today, new - today)

    def due_by_day(self, days: int) -> list[int]:
        """From today on. What is overdue counts for today."""
        end = day_of(self.now())[1]
        query = f"SELECT max(0, CAST((due - ?) / 86400 + 1 AS INTEGER)), count(*) FROM cards {_DUE} GROUP BY 1"
        counts = dict(self.rows(query, end, end + (days - 1) * 86_400))
        return [counts.get(day, 0) for day in range(days)]
