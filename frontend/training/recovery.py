"""Makes a sound database from a copy and the log, and where those do not suffice, from all rows that can be read."""

import contextlib
import os
import shutil
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from frontend.config.atomic import unused_name
from frontend.config.copies import copies_of
from frontend.config.sqlite import UNREADABLE, Sqlite
from frontend.training import checksums
from frontend.training.change_log import ChangeLog, Save, reached
from frontend.training.checksums import Tables, connect

SQLITE_SUFFIXES = ("", "-wal")
_HIGHEST_ROW = 2**32
_PROBES_BEFORE_DOUBLING = 200
_PAGE_BYTES = 4096
_PAGE_COUNT_IN_HEADER = 28


class Layout(NamedTuple):
    version: int
    schema: str
    """It includes the tables of the checksums."""
    lookups: Mapping[str, str]
    earlier: Tables
    """The tables of the versions before, in which the file, a copy or a log may still be."""


def create(connection: Sqlite, schema: str, lookups: Collection[str] = ()) -> Tables:
    connection.run(f"PRAGMA page_size = {_PAGE_BYTES}")
    connection.run_script(schema)
    return checksums.tables_of(connection, lookups)


class Recovery:
    """Builds the new database as `result` in a scratch folder, and changes nothing outside that folder."""

    def __init__(self, path: Path, layout: Layout, scratch: Path) -> None:
        self._path = path
        self._layout, self._earlier = layout, layout.earlier
        self._scratch = scratch
        self.result = scratch / "result"
        self._new = connect(self.result)
        self._new.run("BEGIN")
        self._tables = create(self._new, layout.schema, layout.lookups)

    def close(self) -> None:
        self._new.close()

    def finish(self, number: int = 1) -> None:
        """Completes the database with the rows that it has so far, and gives it this number of saves."""
        for name, query in self._layout.lookups.items():
            self._new.run(f"REPLACE INTO {name} {query} ORDER BY 1, 2")
        checksums.seal(self._new, self._tables, number, self._layout.version)
        self._new.run("COMMIT")

    def run(self, conversion: str, mending: str) -> bool:
        """Returns whether nothing was lost. If something was, the statements of `mending` make the rest consistent.

        Those of `conversion` bring the rows of earlier versions up to date.
        """
        log = ChangeLog(self._path)
        saves, logged = log.saves(), log.last_number()
        start = self._take_copies()
        self._replay(save for save in saves if start is None or save.number > start)
        end = reached(start or 0, saves)
        with self._opened(self._path) as damaged:
            own = _save_number(damaged)
            known = [number for number in (logged, own) if number is not None]
            last = max([end, *known, *(save.number for save in saves)])
            is_whole = bool(known) and end == last and not (own is None and log.is_cut_off())
            if not is_whole and (own is None or own > end):
                is_sound = self._take(damaged)
                self._replay(save for save in saves if save.number > (own or end))
                is_whole = is_sound and own is not None and reached(own, saves) == last
        self._new.run_script(conversion)
        if not is_whole:
            self._new.run_script(mending)
        self.finish(last + 1)
        return is_whole

    def copy(self, source: Sqlite) -> None:
        """Builds the database from the rows of a sound one, without the room that its deleted rows have left."""
        self._take(source)
        self.finish(checksums.save_number(source))

    def _take_copies(self) -> int | None:
        """Takes the newest sound copy, and returns its number of saves. Without one, it takes what each still has."""
        for copy in copies_of(self._path):
            with self._opened(copy) as source:
                if (number := _save_number(source)) is not None and self._is_sound(source):
                    self._take(source)
                    return number
        for copy in reversed(copies_of(self._path)):
            with self._opened(copy) as source:
                self._take(source)
        return None

    @contextlib.contextmanager
    def _opened(self, path: Path) -> Iterator[Sqlite]:
        """Opens a scratch copy of a file, since SQLite may write to what it opens."""
        source = _tolerant(self._scratch_copy(path))
        try:
            if self._known_tables(source) is None:
                source.close()
                self._graft_schema(copy := self._scratch_copy(path))
                source = _tolerant(copy)
            yield source
        finally:
            source.close()

    def _scratch_copy(self, path: Path) -> Path:
        (copy := unused_name(self._scratch, "source", "")).touch()
        for suffix in SQLITE_SUFFIXES:
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        size = copy.stat().st_size  # SQLite would fill a page that is cut off with zeros, and so change its rows.
        os.truncate(copy, size - size % _PAGE_BYTES)
        return copy

    def _known_tables(self, source: Sqlite) -> Tables | None:
        with contextlib.suppress(*UNREADABLE):
            if (tables := checksums.tables_of(source, self._layout.lookups)) in (self._tables, self._earlier):
                return tables
        return None

    def _graft_schema(self, path: Path) -> None:
        """The first page says where each table starts, which is the same in all files that have this schema."""
        with contextlib.closing(connect()) as empty, path.open("r+b") as file:
            create(empty, self._layout.schema)
            file.write(empty.contents()[:_PAGE_BYTES])
            file.seek(_PAGE_COUNT_IN_HEADER)
            file.write(bytes(4))  # SQLite then goes by the file's size.

    def _is_sound(self, source: Sqlite) -> bool:
        with contextlib.suppress(*UNREADABLE):
            checksums.verify_rows(source, self._known_tables(source) or self._tables)
            return True
        return False

    def _take(self, source: Sqlite) -> bool:
        """Takes every row that can be read and does not contradict its checksum. Returns whether that was all."""
        is_sound = self._is_sound(source)
        for name, columns in (self._known_tables(source) or self._tables).items():
            if is_sound:
                self._new.run(f"DELETE FROM {name}")
            for row in _readable_rows(source, f"SELECT rowid, {', '.join(columns)} FROM {name}"):
                if is_sound or not _contradicts_sum(source, name, row, len(self._earlier.get(name, columns))):
                    self._put(name, row)
        return is_sound

    def _replay(self, saves: Iterable[Save]) -> None:
        for save in saves:
            for name, row in save.rows():
                self._put(name, row)

    def _put(self, name: str, row: tuple[Any, ...]) -> None:
        if len(row) == 1:
            self._new.run(f"DELETE FROM {name} WHERE rowid = ?", row)
            return
        columns, marks = ", ".join(self._tables[name][: len(row) - 1]), ", ?" * (len(row) - 1)
        with contextlib.suppress(sqlite3.IntegrityError):
            self._new.run(f"REPLACE INTO {name} (rowid, {columns}) VALUES (?{marks})", row)


def _tolerant(path: Path) -> Sqlite:
    connection = connect(path)
    connection.run("PRAGMA writable_schema = ON")  # SQLite then also reads a file that has been cut off.
    return connection


def _save_number(source: Sqlite) -> int | None:
    with contextlib.suppress(*UNREADABLE):
        return checksums.save_number(source)
    return None


def _contradicts_sum(source: Sqlite, name: str, row: tuple[Any, ...], earlier_columns: int) -> bool:
    """A row whose checksum is lost, or that is from before there were checksums, is believed.

    A file of an earlier version that has been given the present schema has nothing in the columns that were added.
    """
    forms = [row] if any(one is not None for one in row[earlier_columns + 1 :]) else [row, row[: earlier_columns + 1]]
    with contextlib.suppress(*UNREADABLE):
        sums = source.run("SELECT sum FROM sums WHERE name = ? AND row = ?", (name, row[0])).fetchall()
        return sums not in ([], *([(checksums.row_sum(*form),)] for form in forms))
    return False


def _readable_rows(source: Sqlite, query: str) -> Iterator[tuple[Any, ...]]:
    """Reads a table in order. After a bad page it asks for single rows, ever further on, until one can be read."""
    last = failures = 0
    seen = {0}
    while last < _HIGHEST_ROW:
        if not failures:
            with contextlib.suppress(*UNREADABLE):
                for row in source.run(f"{query} WHERE rowid > ? ORDER BY rowid", (last,)):
                    if row[0] in seen:  # A page that is cut off can send SQLite back to the table's start.
                        break
                    seen.add(row[0])
                    last = max(last, row[0])
                    yield row
                else:
                    return
        last += 2 ** (failures // _PROBES_BEFORE_DOUBLING)
        try:
            found = source.run(f"{query} WHERE rowid = ?", (last,)).fetchall()
        except UNREADABLE:
            found = []
        yield from found
        failures = 0 if found else failures + 1
