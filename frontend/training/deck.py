"""All cards, the log of answers, and the day's queue."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from frontend.config.paths import training_folder
from frontend.training.cards import Card, Grade, Kind
from frontend.training.database import Database, is_stored, once_more_if_recovered
from frontend.training.schedule import CLOCK_TOLERANCE, day_of, schedule_of

FILE_NAME = "training.sqlite"
UNSORTED = "is unsorted"
"""The fact that a deck of version 1 has until other people's mistakes have been moved out of it."""

# Each row's checksum is kept under its rowid, which these tables did not have in version 1.
_POSITIONS = "CREATE TABLE positions (side INTEGER, key TEXT, facts TEXT)"
_THEIR_KEYS = """
CREATE UNIQUE INDEX position_keys ON positions (side, key);
CREATE UNIQUE INDEX library_keys ON mined_library_games (key)
"""

# A card that its repertoire no longer has is only made inactive. An answer with a game was given in that real game.
_SCHEMA = f"""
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
{_POSITIONS};
CREATE TABLE gaps (likelihood REAL, side INTEGER, position TEXT, move TEXT);
CREATE TABLE mined_games (key TEXT PRIMARY KEY, date INTEGER, opening TEXT, accuracy REAL, text TEXT, details TEXT);
CREATE TABLE mined_library_games (key TEXT, game TEXT);
CREATE TABLE losses (game TEXT, points REAL, phase TEXT, kind TEXT, clock REAL, is_missed INTEGER, details TEXT);
CREATE TABLE puzzle_answers (id INTEGER PRIMARY KEY, puzzle TEXT UNIQUE, time REAL, rating INTEGER, grade INTEGER);
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
{_THEIR_KEYS}
"""
_UPGRADE = f"""
ALTER TABLE positions RENAME TO old_positions;
ALTER TABLE mined_library_games RENAME TO old_library_games;
{_POSITIONS};
CREATE TABLE mined_library_games (key TEXT);
INSERT INTO positions SELECT * FROM old_positions;
INSERT INTO mined_library_games SELECT * FROM old_library_games;
DROP TABLE old_positions;
DROP TABLE old_library_games;
{_THEIR_KEYS};
INSERT INTO facts SELECT '{UNSORTED}', 1 FROM mined_games LIMIT 1
"""
_ADDED_COLUMNS = {
    "mined_games": ["details TEXT"],
    "mined_library_games": ["game TEXT"],
    "losses": ["is_missed INTEGER", "details TEXT"],
}
# Earlier versions knew the kinds `hanging`, `fork`, `mate` and `missed`, which was a missed mate.
_CONVERSION = """
UPDATE losses SET
    is_missed = kind = 'missed',
    kind = CASE kind WHEN 'hanging' THEN 'hangingPiece' WHEN 'missed' THEN 'mate' ELSE kind END
WHERE is_missed IS NULL
"""
# The repertoires are built again from their files, and a game whose cards are lost is gone through again.
_MENDING = """
DELETE FROM facts WHERE name = 'repertoires';
DELETE FROM positions;
DELETE FROM gaps;
UPDATE cards SET is_active = 0 WHERE kind = 'repertoire';
DELETE FROM cards WHERE NOT json_valid(details);
DELETE FROM mined_games WHERE text != '' AND key NOT IN (
    SELECT ifnull(json_extract(details, '$.game'), '') FROM cards
);
DELETE FROM losses WHERE game NOT IN (SELECT key FROM mined_games);
UPDATE losses SET details = NULL WHERE NOT json_valid(details);
UPDATE mined_games SET details = NULL WHERE CASE WHEN json_valid(details) THEN
    json_extract(details, '$.mistakes') IS NOT (SELECT count(details) FROM losses WHERE game = mined_games.key)
ELSE 1 END;
DELETE FROM mined_library_games
"""
_IN_PLAY = "is_active AND NOT is_suspended"
_DUE = f"INDEXED BY due_cards WHERE {_IN_PLAY} AND due IS NOT NULL AND due < ?"
_NEW = f"INDEXED BY new_cards WHERE {_IN_PLAY} AND due IS NULL AND kind = ?"
_FROM_THE_FUTURE = f"INDEXED BY answered_cards WHERE {_IN_PLAY} AND answered > ?"
_KINDS_WITH_NEW_CARDS = (Kind.REPERTOIRE, Kind.MISTAKE, Kind.PUZZLE)
"""Of the puzzles, only the exercises of a book are ever new cards."""


class Counts(NamedTuple):
    due: dict[Kind, int]
    new: int
    """How many new cards today's queue has."""
    waiting: int
    """How many more new cards wait for a later day."""

    @property
    def today(self) -> int:
        """Returns the length of today's queue."""
        return sum(self.due.values()) + self.new


def _card(row: Any) -> Card:
    key, kind, game, fen, answers, details, due, is_suspended, _ = row
    return Card(key, Kind(kind), game, fen, answers.split(), json.loads(details), due, bool(is_suspended))


def _is_of(kind: Kind) -> str:
    """Returns a condition that the index of the keys answers, since a key begins with its kind."""
    return f"key > '{kind.value} ' AND key < '{kind.value}!'"


def has_deck() -> bool:
    return is_stored(training_folder() / FILE_NAME)


class Deck(Database):
    upgrade = _UPGRADE
    added_columns = _ADDED_COLUMNS
    conversion = _CONVERSION
    mending = _MENDING
    is_copied_when_large = True

    def __init__(
        self,
        new_a_day: Callable[[], int] = lambda: 0,
        clock: Callable[[], float] = time.time,
        person: str = "",
        folder: Path | None = None,
    ) -> None:
        """Opens the user's deck, or with `person` and `folder` that of somebody else."""
        super().__init__((folder or training_folder()) / FILE_NAME, _SCHEMA)
        self.person = person
        columns = "key, kind, game, fen, answers, details, due, is_suspended"
        self._select = f"SELECT {columns}, {self.sound('cards')} FROM cards"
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
        return next(map(_card, self.rows(f"{self._select} WHERE key = ? AND is_active", key)), None)

    def cards(self) -> Iterator[Card]:
        return map(_card, self.each(f"{self._select} WHERE is_active ORDER BY due IS NULL, due, priority DESC"))

    def mined(self) -> tuple[int, int]:
        """Returns the number of cards that mistakes have made, and of the games that were gone through."""
        cards = self.one("SELECT count(*) FROM cards WHERE kind = ?", Kind.MISTAKE.value)
        return cards, self.one("SELECT count(*) FROM mined_games")

    def count(self, kind: Kind) -> int:
        """Returns how many cards of a kind the deck has, suspended ones included."""
        return int(self.one("SELECT count(*) FROM cards WHERE is_active AND kind = ?", kind.value))

    def has_any(self, kind: Kind) -> bool:
        return bool(self.one(f"SELECT 1 FROM cards WHERE {_is_of(kind)} AND is_active LIMIT 1"))

    def has_cards(self) -> bool:
        return bool(self.one("SELECT 1 FROM cards LIMIT 1"))

    def needs_upkeep(self) -> bool:
        """Says whether there are repertoires to read again, cards to sort by player, or a large file to verify."""
        has_repertoire = self.fact("repertoires") or self.one("SELECT 1 FROM repertoires")
        return bool(has_repertoire or self.fact(UNSORTED) or not self.is_small())

    def latest_mistakes(self, most: int) -> list[Card]:
        """Returns the cards of the mistakes that were found last, the latest first."""
        query = f"{self._select} WHERE is_active AND kind = ? ORDER BY rowid DESC LIMIT ?"
        return list(map(_card, self.rows(query, Kind.MISTAKE.value, most)))

    def of_kind(self, kind: Kind, condition: str, *values: object) -> list[Card]:
        """Returns the cards of a kind that meet a condition in SQL, the latest first. It reads no other kind's rows."""
        query = f"{self._select} WHERE {_is_of(kind)} AND {condition} ORDER BY +rowid DESC"
        return list(map(_card, self.rows(query, *values)))

    def of_book(self, book: str) -> list[Card]:
        """Returns the exercises of the book that has this key, in the book's order."""
        condition = "is_active AND json_extract(details, '$.book.key') = ?"
        cards = self.of_kind(Kind.PUZZLE, condition, book)[::-1]
        return sorted(cards, key=lambda one: one.details["book"]["page"])

    def by_priority(self, kind: Kind) -> list[Card]:
        query = f"{self._select} WHERE is_active AND kind = ? ORDER BY priority DESC"
        return list(map(_card, self.rows(query, kind.value)))

    def game_of(self, card: Card) -> str:
        """Returns the text of the game in which a card's mistake was made, or nothing if that game was lost."""
        return self.one("SELECT text FROM mined_games WHERE key = ?", card.details["game"]) or ""

    def suspended(self, most: int) -> list[Card]:
        return list(map(_card, self.rows(f"{self._select} WHERE is_active AND is_suspended LIMIT ?", most)))

    def suspend(self, key: str, is_suspended: bool = True) -> None:
        self.rows("UPDATE cards SET is_suspended = ? WHERE key = ?", is_suspended, key)

    def withdraw(self, key: str) -> None:
        """Takes a card out of the deck. Its answers stay, so it has its progress back if it is put in again."""
        self.rows("UPDATE cards SET is_active = 0 WHERE key = ?", key)

    def answer(self, key: str, grade: Grade, game: str | None = None) -> bool:
        """Returns whether it counted. A real game counts only once for a card."""

        def store() -> bool:
            with self.changing():
                query = "INSERT OR IGNORE INTO answers (card, time, grade, game) VALUES (?, ?, ?, ?) RETURNING id"
                if is_new := bool(self.one(query, key, self.now(), grade.value, game)):
                    self.reschedule([key])
            return is_new

        return once_more_if_recovered(store)

    def reschedule(self, keys: Iterable[str]) -> None:
        """Computes these cards' schedules from the log. A card without answers stays as it is."""
        query = f"SELECT time, grade, game FROM answers WHERE card = ? AND {self.sound('answers')} ORDER BY id"
        for key in keys:
            if answers := self.rows(query, key):
                self._schedule(key, answers)

    def rebuild(self) -> None:
        """Computes every card's schedule from the log again."""
        with self.changing():
            self.rows("UPDATE cards SET due = NULL, answered = NULL, learnt = NULL")
            log = self.rows("SELECT card, time, grade, game FROM answers ORDER BY card, id")
            for key, answers in groupby(log, lambda row: row[0]):
                self._schedule(key, [row[1:] for row in answers])

    def _schedule(self, key: str, answers: list[Any]) -> None:
        """A card that was first met in a real game, or as a missed puzzle, takes nothing from the day's new cards."""
        kind = Kind(key.partition(" ")[0])
        due, answered = schedule_of(kind, [answer[:2] for answer in answers], self.now())
        query = "SELECT json_extract(details, '$.book') FROM cards WHERE key = ? AND json_valid(details)"
        was_new = answers[0][2] is None and (kind is not Kind.PUZZLE or self.one(query, key))
        learnt = answers[0][0] if was_new else None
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
        yield from map(_card, self.rows(f"{self._select} {_DUE} ORDER BY due LIMIT ?", now, most))
        yield from map(
            _card,
            self.rows(f"{self._select} {_FROM_THE_FUTURE} AND due >= ? LIMIT ?", now + CLOCK_TOLERANCE, end, most),
        )
        left, learnt = self.new_left() if most < 0 else min(most, self.new_left()), self._learnt_today()
        new = {
            kind: self.rows(f"{self._select} {_NEW} ORDER BY priority DESC LIMIT ?", kind.value, left)
            for kind in learnt
        }
        for _ in range(min(left, sum(map(len, new.values())))):
            kind = min((one for one in new if new[one]), key=learnt.__getitem__)  # The kinds take turns.
            learnt[kind] += 1
            yield _card(new[kind].pop(0))
        yield from map(_card, self.rows(f"{self._select} {_DUE} AND due >= ? ORDER BY due LIMIT ?", end, now, most))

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
