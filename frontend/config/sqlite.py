"""The one wrapper of SQLite: queries, transactions, migrations, and telling damage from other errors."""

import contextlib
import os
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from frontend.message import PotezaError, mark

UNREADABLE = sqlite3.DatabaseError, UnicodeError, MemoryError
"""Reading a damaged file can raise any of these. A damaged length can ask for any amount of memory."""
_CODES_OF_DAMAGE = (
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_TOOBIG,
    sqlite3.SQLITE_CONSTRAINT,
)

Migration = str | Callable[[], object]
"""One step of a schema's history is either SQL statements between semicolons or a function that does the work."""


class LaterVersionError(PotezaError):
    def __init__(self, path: Path) -> None:
        super().__init__(mark("{file} is from a later version of Poteza."), file=path)


def is_damage(error: BaseException) -> bool:
    """Says whether an error can come from a file's contents, rather than from a lock or a full or failing disk."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 255
    return code in _CODES_OF_DAMAGE


def uri_of(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so the server of a Windows network share stays a part of the path."""
    return f"file://{'' if path.as_posix().startswith('/') else '/'}{quote(os.fsencode(path.as_posix()), safe='/:')}"


class Sqlite:
    """A connection to a file or, without a path, to memory. Outside a transaction, each statement commits at once."""

    def __init__(self, path: Path | None = None, wait_seconds: float = 5) -> None:
        self.path = path or Path()
        self._wait_seconds = wait_seconds
        self._cursors: weakref.WeakSet[sqlite3.Cursor] = weakref.WeakSet()
        self._connection = self._connect(path or ":memory:")

    def _connect(self, address: Path | str, uri: bool = False) -> sqlite3.Connection:
        return sqlite3.connect(address, timeout=self._wait_seconds, isolation_level=None, uri=uri)

    def reopen(self) -> None:
        """Connects afresh to the file at `path`, which must exist."""
        self.close()
        self._connection = self._connect(f"{uri_of(self.path.absolute())}?mode=rw", uri=True)

    def close(self) -> None:
        """A query that has not been read to its end would keep the file open, and Windows could not replace it."""
        while self._cursors:
            self._cursors.pop().close()
        self._connection.close()

    def run(self, query: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        self._cursors.add(cursor := self._connection.execute(query, values))
        return cursor

    def run_many(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(query, rows)

    def run_script(self, script: str) -> None:
        """Runs statements between semicolons. Unlike `executescript`, it stays inside the open transaction."""
        for statement in script.split(";"):
            self.run(statement)

    def column(self, query: str, *values: object) -> list[Any]:
        """Returns the first value of each row."""
        return [row[0] for row in self.run(query, values)]

    def one(self, query: str, *values: object) -> Any:
        """Returns the first value of the first row, or `None` if there is no row."""
        return next(iter(self.column(query, *values)), None)

    def define(self, name: str, function: Callable[..., Any]) -> None:
        """Lets this connection's queries call a Python function."""
        self._connection.create_function(name, -1, function)

    @property
    def is_in_transaction(self) -> bool:
        return self._connection.in_transaction

    @property
    def changed_rows(self) -> int:
        """Counts the rows that this connection has inserted, updated or deleted so far."""
        return self._connection.total_changes

    @contextlib.contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        """Commits at the end of the block, or rolls back if it raises. An inner transaction joins the outer one."""
        if self.is_in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE" if writes else "BEGIN")
        with self._connection:
            yield

    def is_being_written(self) -> bool:
        """Says whether another connection is in the middle of a change."""
        self.run("PRAGMA busy_timeout = 0")
        try:
            self.run("BEGIN IMMEDIATE")
            self._connection.rollback()
        except sqlite3.OperationalError as error:
            return bool(error.sqlite_errorcode == sqlite3.SQLITE_BUSY)
        finally:
            self.run(f"PRAGMA busy_timeout = {round(self._wait_seconds * 1000)}")
        return False

    @property
    def version(self) -> int:
        """Gives the version of the schema, which is 0 in a new file."""
        return int(self.one("PRAGMA user_version"))

    def migrate(self, steps: Mapping[int, Migration]) -> None:
        """Runs the steps that the file has not had yet, all or none. Each is listed under the version that it leads to.

        A file whose version is above the last step's is left alone, and raises a `LaterVersionError`.
        """
        if self.version < max(steps):
            with self.transaction():
                reached = self.version  # Another process may have migrated the file while this one waited.
                for version in sorted(one for one in steps if one > reached):
                    step = steps[version]
                    self.run_script(step) if isinstance(step, str) else step()
                    self.run(f"PRAGMA user_version = {version}")
        if self.version > max(steps):
            raise LaterVersionError(self.path)

    def contents(self) -> bytes:
        """Returns the bytes of the database as a file."""
        return self._connection.serialize()

    def load(self, contents: bytes) -> None:
        """Fills a database that is in memory with a file's contents."""
        self._connection.deserialize(contents)

    def copy_to(self, path: Path) -> None:
        """Writes the database, as it is at one moment, to another file. It replaces any database there."""
        with contextlib.closing(Sqlite(path)) as target:
            self._connection.backup(target._connection)
