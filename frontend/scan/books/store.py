"""What is remembered of books: what their pages hold, the user's corrections and analyses, and the place in each.

A book is known by a hash of its contents, so it may be moved or renamed.
"""

import contextlib
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from frontend.config import repairs
from frontend.config.copies import set_aside
from frontend.config.paths import reading_folder
from frontend.config.sqlite import UNREADABLE, Sqlite, is_damage
from frontend.message import Message, PotezaError, excerpt
from frontend.scan.books.records import Box, Corrected, Figure, ScannedPage, Token

SCAN_VERSION = 1
"""Raise this when pages would be read differently. They are then scanned again, and corrections still apply."""
_COLUMNS = {
    "books": "book TEXT PRIMARY KEY, path BLOB, page REAL, zoom REAL",
    "pages": "book TEXT, page INTEGER, version INTEGER, figures BLOB, tokens BLOB, PRIMARY KEY (book, page)",
    "corrections": "book TEXT, page INTEGER, diagram BLOB",
    "analyses": "book TEXT, passage TEXT, file TEXT, PRIMARY KEY (book, passage)",
}
_SCHEMA = {1: ";".join(f"CREATE TABLE {table} ({columns})" for table, columns in _COLUMNS.items())}
_OF_THE_USER = "books", "corrections", "analyses"
_CHECKSUM_BYTES = 4


class Bookmark(NamedTuple):
    page: float = 1
    """The top of the view is on this page, and as far down it as the fraction says."""
    zoom: float = 1


def store_path() -> Path:
    return reading_folder() / "books.sqlite"


def _checksum(page: object, text: bytes) -> bytes:
    return zlib.crc32(text, zlib.crc32(repr(page).encode())).to_bytes(_CHECKSUM_BYTES)


def _encoded(page: int, value: object) -> bytes:
    """SQLite does not notice a changed byte in a value, which could be another piece. So a checksum comes first."""
    text = msgspec.json.encode(value)
    return _checksum(page, text) + text


def _is_sound(page: object, data: object) -> bool:
    return isinstance(data, bytes) and data[:_CHECKSUM_BYTES] == _checksum(page, data[_CHECKSUM_BYTES:])


def _decoded(page: object, data: bytes, kind: Any) -> Any:
    """Returns `None` for a damaged value."""
    try:
        return msgspec.json.decode(data[_CHECKSUM_BYTES:], type=kind) if _is_sound(page, data) else None
    except (msgspec.MsgspecError, UnicodeError):
        return None


def _opened(path: Path | None) -> Sqlite:
    database = Sqlite(path)
    try:
        database.migrate(_SCHEMA)
        for table, columns in _COLUMNS.items():
            names = [column.split()[0] for column in columns.partition(", PRIMARY")[0].split(", ")]
            rows = database.run(f"SELECT {', '.join(names)} FROM {table}")
            rows.fetchall() if table in _OF_THE_USER else rows.fetchone()
            rows.close()
    except BaseException:
        database.close()
        raise
    return database


def _recovered(path: Path) -> Sqlite:
    """Starts a new file with all of the user's own rows that can still be read. The pages are scanned again."""
    kept, rows = set_aside(path), list[tuple[str, tuple[object, ...]]]()
    with contextlib.closing(Sqlite(kept)) as old:
        for table in _OF_THE_USER:
            with contextlib.suppress(*UNREADABLE):
                for row in old.run(f"SELECT * FROM {table}"):
                    rows.append((table, row))
    path.unlink()
    database = _opened(path)
    with database.transaction():
        for table, row in rows:
            with contextlib.suppress(sqlite3.Error):
                database.run(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    outcome = Message("The corrections that could still be read have been kept. The books will be scanned again.")
    repairs.report(repairs.recovered(path, kept, outcome))
    return database


class BookStore:
    """One book's part of the store. A method that cannot write raises a `PotezaError`."""

    def __init__(self, key: str, is_on_disk: bool = True) -> None:
        self._key, self._path = key, store_path()
        self._is_on_disk = self._may_recover = is_on_disk
        with self._reporting():
            self._database = self._open() if is_on_disk else _opened(None)
            self._opened_number = self._file_number()

    def _open(self) -> Sqlite:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            return _opened(self._path)
        except UNREADABLE as error:
            if not is_damage(error):
                raise
        return _recovered(self._path)

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, *UNREADABLE) as error:
            raise PotezaError("Cannot save {file}: {reason}.", file=self._path, reason=excerpt(str(error))) from error

    def _run(self, query: str, values: tuple[object, ...]) -> list[Any]:
        """Damage deep in the file shows only when it is met. Another window may have met it, and replaced the file."""
        with self._reporting():
            if self._is_on_disk and self._file_number() != self._opened_number:
                self._take(self._open())
            try:
                return self._database.run(query, (self._key, *values)).fetchall()
            except UNREADABLE as error:
                if not (self._may_recover and is_damage(error)):
                    raise
            self._may_recover = False  # A failed attempt must not leave another copy for each query.
            self._database.close()  # Windows cannot remove an open file.
            try:
                _recovered(self._path).close()
            finally:
                self._take(Sqlite(self._path))
            return self._database.run(query, (self._key, *values)).fetchall()

    def _take(self, database: Sqlite) -> None:
        self._database.close()
        self._database, self._opened_number = database, self._file_number()

    def _file_number(self) -> int | None:
        return self._path.stat().st_ino if self._is_on_disk and self._path.exists() else None

    def _write(self, query: str, *values: object) -> None:
        self._run(query, values)

    def _read(self, query: str, *values: object) -> list[Any]:
        """What cannot be read counts as not yet known."""
        try:
            return self._run(query, values)
        except PotezaError:
            return []

    def close(self) -> None:
        self._database.close()

    def bookmark(self) -> Bookmark | None:
        rows = self._read("SELECT page, zoom FROM books WHERE book = ?")
        return next((Bookmark(*row) for row in rows if all(isinstance(one, float) for one in row)), None)

    def earlier_bookmark(self, path: Path) -> Bookmark | None:
        """Returns the place in another book that was last seen under this name, such as an earlier edition."""
        rows = self._read("SELECT page, zoom FROM books WHERE book != ? AND path = ? ORDER BY rowid DESC", bytes(path))
        return next((Bookmark(*row) for row in rows if all(isinstance(one, float) for one in row)), None)

    def set_bookmark(self, path: Path, bookmark: Bookmark) -> None:
        self._write("REPLACE INTO books VALUES (?, ?, ?, ?)", bytes(path), *bookmark)

    def figures(self) -> dict[int, list[Figure]]:
        """Returns the diagrams of each page that has been scanned, with the user's corrections."""
        rows = self._read("SELECT page, figures, tokens FROM pages WHERE book = ? AND version = ?", SCAN_VERSION)
        whole = ((page, _decoded(page, data, list[Figure])) for page, data, text in rows if _is_sound(page, text))
        found = {page: figures for page, figures in whole if figures is not None}
        return found | {page: self.corrected(page, found[page]) for page in self.corrections() if page in found}

    def corrections(self) -> dict[int, int]:
        """Returns how many corrections each page has had, in all windows."""
        return dict(self._read("SELECT page, count(*) FROM corrections WHERE book = ? GROUP BY page"))

    def corrected(self, page: int, figures: list[Figure]) -> list[Figure]:
        """The latest correction counts of those that lie where a diagram is."""
        rows = self._read("SELECT diagram FROM corrections WHERE book = ? AND page = ? ORDER BY rowid", page)
        for diagram in filter(None, (_decoded(page, data, Corrected) for (data,) in rows)):
            centre = Box.of(diagram).centre
            figures = [one._replace(diagram=diagram) if Box.of(one.diagram).has(centre) else one for one in figures]
        return figures

    def tokens(self, page: int) -> list[Token] | None:
        rows = self._read("SELECT tokens FROM pages WHERE book = ? AND page = ?", page)
        tokens: list[Token] | None = _decoded(page, rows[0][0], list[Token]) if rows else None
        return tokens

    def put(self, page: ScannedPage) -> None:
        figures, tokens = _encoded(page.number, page.figures), _encoded(page.number, page.tokens)
        self._write("REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", page.number, SCAN_VERSION, figures, tokens)

    def correct(self, page: int, diagram: Corrected) -> None:
        self._write("INSERT INTO corrections VALUES (?, ?, ?)", page, _encoded(page, diagram))

    def analysis(self, passage: str) -> str:
        """Returns the name of the file in My games that has the user's analysis of a passage, or nothing."""
        rows = self._read("SELECT file FROM analyses WHERE book = ? AND passage = ?", passage)
        return str(rows[0][0]) if rows else ""

    def set_analysis(self, passage: str, file: str) -> None:
        self._write("REPLACE INTO analyses VALUES (?, ?, ?)", passage, file)
