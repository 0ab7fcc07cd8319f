"""The SQLite file, which holds names and says which segments make up the library. A change counts once it is here."""

import contextlib
import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from pathlib import Path
from typing import Any

from frontend.config.i18n import tr
from frontend.game.outcome import HUMAN_NAME
from frontend.library.filters import folded
from frontend.library.places import CATALOGUE
from frontend.library.records import ME, MY_GAMES
from frontend.message import PotezaError, excerpt

VERSION = 1
MY_GAMES_ID = 1
_WAIT_SECONDS = 120
_MOST_REMEMBERED = 100_000

_SCHEMA = """
CREATE TABLE facts (uuid TEXT NOT NULL, last_game INTEGER NOT NULL);
CREATE TABLE names (id INTEGER PRIMARY KEY, kind INTEGER, text TEXT, folded TEXT, UNIQUE (kind, text));
CREATE TABLE player_words (word TEXT, name INTEGER, PRIMARY KEY (word, name)) WITHOUT ROWID;
CREATE TABLE aliases (name TEXT PRIMARY KEY, person TEXT);
CREATE TABLE collections (id INTEGER PRIMARY KEY, name TEXT, is_removed INTEGER DEFAULT 0);
CREATE TABLE segments (file TEXT PRIMARY KEY, collection INTEGER, superseded_rows BLOB DEFAULT x'');
CREATE TABLE deletions (id INTEGER PRIMARY KEY, games BLOB, moved_files TEXT);
CREATE TABLE imports (collection INTEGER, input TEXT, games INTEGER, PRIMARY KEY (collection, input));
CREATE TABLE accounts (collection INTEGER PRIMARY KEY, site TEXT, name TEXT, state TEXT);
CREATE TABLE site_games (collection INTEGER, id TEXT, PRIMARY KEY (collection, id)) WITHOUT ROWID;
CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT, collection INTEGER, games TEXT)
"""


class Kind(IntEnum):
    """What a name names. The id 0 stands for none, and for the usual start position."""

    PLAYER = 0
    EVENT = 1
    OPENING = 2
    START = 3


class Catalogue:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._connection = sqlite3.connect(folder / CATALOGUE, timeout=_WAIT_SECONDS, isolation_level=None)
        self._known: defaultdict[Kind, dict[str, int]] = defaultdict(dict)
        self.run = self._connection.execute
        self.run_many = self._connection.executemany
        self.run("PRAGMA cache_spill = OFF")  # Otherwise a large change would lock readers out before its commit.
        self.run("PRAGMA cache_size = -32000")
        if self.one("PRAGMA user_version") == 0:
            self._create()
        if self.one("PRAGMA user_version") > VERSION:
            raise PotezaError("The library in {folder} is from a later version of Poteza.", folder=folder)

    def close(self) -> None:
        self._connection.close()

    def copy_to(self, path: Path) -> None:
        with contextlib.closing(sqlite3.connect(path)) as target:
            self._connection.backup(target)

    def contents(self) -> bytes:
        return self._connection.serialize()

    def one(self, query: str, *values: object) -> Any:
        """The first value of the first row, or `None`."""
        return next(iter(self.column(query, *values)), None)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(query, values)]

    @property
    def is_in_transaction(self) -> bool:
        return self._connection.in_transaction

    @contextlib.contextmanager
    def transaction(self, writes: bool) -> Iterator[None]:
        """One process writes at a time. Readers wait only while it commits."""
        if self.is_in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE" if writes else "BEGIN")
        try:
            with self._connection:
                yield
        except BaseException:
            self._known.clear()  # Some of these names have just been rolled back.
            raise

    def _create(self) -> None:
        with self.transaction(writes=True):
            if self.one("PRAGMA user_version") == 0:
                for statement in _SCHEMA.split(";"):
                    self.run(statement)
                self.run("INSERT INTO facts VALUES (?, 0)", (uuid.uuid4().hex[:12],))
                self.run("INSERT INTO collections (id, name) VALUES (?, ?)", (MY_GAMES_ID, MY_GAMES))
                self.run("INSERT INTO aliases VALUES (?, ?)", (HUMAN_NAME, ME))
                self.run(f"PRAGMA user_version = {VERSION}")

    def new_game_ids(self, count: int) -> range:
        first = self.one("SELECT last_game FROM facts") + 1
        self.run("UPDATE facts SET last_game = last_game + ?", (count,))
        return range(first, first + count)

    def name_ids(self, kind: Kind, texts: list[str]) -> list[int]:
        """Adds the names that are new."""
        ids = self._known[kind]
        if len(ids) > _MOST_REMEMBERED:
            ids.clear()
        ids[""], wanted = 0, sorted({text for text in texts if text and text not in ids})
        # The join gives each name's place in the list, which is quicker than reading its text back.
        query = "SELECT key, names.id FROM json_each(?) CROSS JOIN names ON kind = ? AND text = value"
        ids.update((wanted[place], number) for place, number in self.run(query, (json.dumps(wanted), kind)))
        first = (self.one("SELECT max(id) FROM names") or 0) + 1
        missing = enumerate((text for text in wanted if text not in ids), first)
        new = [(number, text, folded(text)) for number, text in missing]
        self.run_many(f"INSERT INTO names VALUES (?, {kind.value}, ?, ?)", new)
        if kind is Kind.PLAYER:
            words = [(word, number) for number, _, plain in new for word in set(plain.split())]
            self.run_many("INSERT INTO player_words VALUES (?, ?)", words)
        ids.update((text, number) for number, text, _ in new)
        return list(map(ids.__getitem__, texts))

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        query = "SELECT id, text FROM names WHERE id IN (SELECT value FROM json_each(?))"
        return {0: ""} | dict(self.run(query, (json.dumps(list(set(ids))),)))

    def _collection_called(self, name: str, with_removed: bool) -> int | None:
        if name.strip().casefold() == tr(MY_GAMES).casefold():
            return MY_GAMES_ID
        rows = self.run("SELECT id, name FROM collections WHERE ? OR NOT is_removed", (with_removed,))
        return next((number for number, own in rows if own.casefold() == name.strip().casefold()), None)

    def collection(self, name: str) -> int:
        if (number := self._collection_called(name, with_removed=False)) is None:
            raise PotezaError("The library has no collection “{name}”.", name=excerpt(name))
        return number

    def collection_to_add_to(self, name: str) -> int:
        """It is created if it is new. Until it has games, it is not listed."""
        if not name.strip() or not name.isprintable() or len(name) > 100:
            raise PotezaError("A collection's name needs from 1 to 100 letters.")
        with self.transaction(writes=True):
            number = self._collection_called(name, with_removed=True)
            if number == MY_GAMES_ID:
                raise PotezaError("My games holds only the games that you play and edit. Choose another collection.")
            query = "INSERT INTO collections (name, is_removed) VALUES (?, 1)"
            return number or self.run(query, (name.strip(),)).lastrowid or 0
