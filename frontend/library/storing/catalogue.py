"""The SQLite file, which holds names and says which segments make up the library. A change counts once it is here."""

import contextlib
import json
import sqlite3
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain
from pathlib import Path
from typing import Any

from frontend.config.i18n import tr
from frontend.config.sqlite import Sqlite, is_damage
from frontend.game.outcome import HUMAN_NAME
from frontend.library.records import ME, MY_GAMES
from frontend.library.storing.seal import VERSION, Verdict, seal_of, verdict_on
from frontend.message import PotezaError, excerpt, mark
from frontend.text.words import folded

MY_GAMES_ID = 1
_WAIT_SECONDS = 120
_MOST_REMEMBERED = 100_000
_ROWS_AT_ONCE = 500

# The columns `gone`, `serials` and a deletion's `games` hold packed serials. A segment of version 1 has no `serials`.
_SCHEMA = """
CREATE TABLE facts (
    uuid TEXT NOT NULL, last_game INTEGER DEFAULT 0, generation INTEGER DEFAULT 0, gone BLOB DEFAULT x'',
    ledger TEXT DEFAULT '', ledger_generation INTEGER DEFAULT 0
);
CREATE TABLE names (id INTEGER PRIMARY KEY, kind INTEGER, text TEXT, folded TEXT, UNIQUE (kind, text));
CREATE TABLE player_words (word TEXT, name INTEGER, PRIMARY KEY (word, name)) WITHOUT ROWID;
CREATE TABLE aliases (name TEXT PRIMARY KEY, person TEXT);
CREATE TABLE collections (id INTEGER PRIMARY KEY, name TEXT, is_removed INTEGER DEFAULT 0, gone_links BLOB DEFAULT x'');
CREATE TABLE segments (
    file TEXT PRIMARY KEY, collection INTEGER, superseded_rows BLOB DEFAULT x'', serials BLOB,
    generation INTEGER DEFAULT 0
);
CREATE TABLE leftovers (file TEXT PRIMARY KEY, stamp TEXT);
CREATE TABLE deletions (id INTEGER PRIMARY KEY, games BLOB, moved_files TEXT);
CREATE TABLE imports (collection INTEGER, input TEXT, games INTEGER, PRIMARY KEY (collection, input));
CREATE TABLE accounts (collection INTEGER PRIMARY KEY, site TEXT, name TEXT, state TEXT);
CREATE TABLE site_games (collection INTEGER, id TEXT, PRIMARY KEY (collection, id)) WITHOUT ROWID;
CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT, games TEXT)
"""


class Kind(IntEnum):
    """What a name names. The id 0 stands for none, and for the usual start position."""

    PLAYER = 0
    EVENT = 1
    OPENING = 2
    START = 3


class CatalogueDamageError(PotezaError):
    def __init__(self, path: Path) -> None:
        super().__init__(mark("The library's file {file} is damaged. Try: poteza library rebuild"), file=path)
        self.path = path


def new_catalogue(library: str = "", fill: Callable[["Catalogue"], object] = lambda catalogue: None) -> bytes:
    """Returns the file of a library without games. `library` is its uuid, if it has one already."""
    with contextlib.closing(Catalogue(None)) as catalogue:
        with catalogue.transaction(writes=True, verifies=False):
            catalogue.migrate({VERSION: _SCHEMA})
            catalogue.run("INSERT INTO facts (uuid) VALUES (?)", (library or uuid.uuid4().hex[:12],))
            catalogue.run("INSERT INTO collections (id, name) VALUES (?, ?)", (MY_GAMES_ID, MY_GAMES))
            catalogue.run("INSERT INTO aliases VALUES (?, ?)", (HUMAN_NAME, ME))
            fill(catalogue)
        return catalogue.contents()


class Catalogue(Sqlite):
    def __init__(self, path: Path | None) -> None:
        """Without a path, the catalogue is in memory. With one, `connect` opens it."""
        super().__init__(wait_seconds=_WAIT_SECONDS)
        self.path = path or Path()
        self._known: defaultdict[Kind, dict[str, int]] = defaultdict(dict)
        self.was_changed = False
        """Whether the last transaction that could write has written anything."""

    def connect(self) -> Verdict:
        """Opens the file afresh, and verifies all of it. It never creates one."""
        self.close()
        self._known.clear()
        if not self.path.is_file():
            return Verdict.DAMAGED
        self.reopen()
        try:
            self.run("PRAGMA cache_spill = OFF")  # Otherwise a large change would lock readers out before its commit.
            self.run("PRAGMA cache_size = -32000")
            self.run("PRAGMA secure_delete = ON")  # Otherwise freed pages would differ on disk from what was sealed.
            with self.transaction(writes=False):
                return verdict_on(self.contents()) if self.version else Verdict.DAMAGED
        except UnicodeDecodeError:  # SQLite's message quotes the damaged text.
            return Verdict.DAMAGED
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
            return Verdict.DAMAGED

    def close(self) -> None:
        """Lets go of the file. Until the next `connect`, the catalogue has no tables."""
        super().close()
        self._connection = self._connect(":memory:")

    def sound_contents(self) -> bytes | None:
        """Returns the file as it is now, unless it is damaged."""
        with self.transaction(writes=False):
            return contents if verdict_on(contents := self.contents()) is Verdict.SOUND else None

    @contextlib.contextmanager
    def transaction(self, writes: bool = True, verifies: bool = True) -> Iterator[None]:
        """One process writes at a time, and seals what it has written. Readers wait only while it commits."""
        if self.is_in_transaction:
            yield
            return
        changes = self.changed_rows
        try:
            with super().transaction(writes):
                if writes and verifies and verdict_on(self.contents()) is not Verdict.SOUND:
                    raise CatalogueDamageError(self.path)
                yield
                if writes:
                    self.was_changed = self.changed_rows > changes
                    if self.was_changed:
                        self.run(f"PRAGMA application_id = {seal_of(self.contents())}")
        except BaseException:
            self._known.clear()  # Some of these names have just been rolled back.
            raise

    def new_generation(self) -> int:
        """Returns a number above all earlier ones. It follows the clock, so that copies of a library compare too."""
        self.run("UPDATE facts SET generation = max(generation + 1, ?)", (time.time_ns() // 1000,))
        return int(self.one("SELECT generation FROM facts"))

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
        found = self._at_once(
            "key, names.id", "json_each(?) CROSS JOIN names ON kind = ? AND text = value", json.dumps(wanted), kind
        )
        ids.update((wanted[place], number) for place, number in found)
        first = (self.one("SELECT max(id) FROM names") or 0) + 1
        missing = enumerate((text for text in wanted if text not in ids), first)
        new = [(number, kind.value, text) for number, text in missing]
        self.add_names(new)
        ids.update((text, number) for number, _, text in new)
        return list(map(ids.__getitem__, texts))

    def add_names(self, names: Iterable[tuple[int, int, str]]) -> None:
        """Stores new names, each with its id and its kind. Nobody searches for a start position by words."""
        rows = [(number, kind, text, "" if kind == Kind.START else folded(text)) for number, kind, text in names]
        self._insert("names", rows)
        players = (row for row in rows if row[1] == Kind.PLAYER)
        self._insert("player_words", [(word, row[0]) for row in players for word in set(row[3].split())])

    # SQLite gives up Python's lock for each row and must then wait for it, so these two handle many rows in one step.
    def _insert(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
            self.run(f"INSERT INTO {table} VALUES {marks}", list(chain.from_iterable(some)))

    def _at_once(self, columns: str, source: str, *values: object) -> list[list[Any]]:
        rows: list[list[Any]] = json.loads(
            self.one(f"SELECT json_group_array(json_array({columns})) FROM {source}", *values)
        )
        return rows

    def names(self, ids: Iterable[int]) -> list[tuple[int, int, str]]:
        """Returns the id, kind and text of those names that exist."""
        source = "names WHERE id IN (SELECT value FROM json_each(?))"
        return list(map(tuple, self._at_once("id, kind, text", source, json.dumps(list(ids)))))

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        return {0: ""} | {number: text for number, _, text in self.names(set(ids))}

    def collection_name(self, number: int) -> str:
        return str(self.one("SELECT name FROM collections WHERE id = ?", number))

    def stored_collection(self, name: str) -> int:
        """Returns the id of the collection that a file of the library names. It is created if it is new."""
        number = self.one("SELECT id FROM collections WHERE name = ?", name)
        query = "INSERT INTO collections (name, is_removed) VALUES (?, 1)"
        return int(number or self.run(query, (name,)).lastrowid or 0)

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
        """Returns the id of a collection, which is created if it is new. It is not listed until it has games."""
        if not name.strip() or not name.isprintable() or len(name) > 100:
            raise PotezaError("A collection's name needs from 1 to 100 letters.")
        with self.transaction(writes=True):
            number = self._collection_called(name, with_removed=True)
            if number == MY_GAMES_ID:
                raise PotezaError("My games holds only the games that you play and edit. Choose another collection.")
            return number or self.stored_collection(name.strip())
