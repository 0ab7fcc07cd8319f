"""Training's SQLite files. A change is on disk when its transaction ends, and a damaged file recovers by itself."""

import contextlib
import functools
import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from frontend.config import repairs
from frontend.config.copies import copies_of, set_aside
from frontend.config.locks import beside, locked
from frontend.config.sqlite import UNREADABLE, LaterVersionError, Sqlite, is_damage
from frontend.message import Message, PotezaError, unwritable
from frontend.training import checksums
from frontend.training.change_log import ChangeLog
from frontend.training.checksums import VERSION, CorruptionError, Tables
from frontend.training.recovery import SQLITE_SUFFIXES, Layout, Recovery, create

T = TypeVar("T")

SMALL_BYTES = 8 * 2**20
"""A file up to this size is verified whole whenever it is opened. In a larger one, `sound` verifies what is read."""
_WAIT_SECONDS = 30
_SHORTEST_FULL_LOG = 2**18


class RecoveredError(PotezaError):
    """A transaction met damage. The file has been recovered without it, so it can be tried again."""


def once_more_if_recovered(step: Callable[[], T]) -> T:
    with contextlib.suppress(RecoveredError):
        return step()
    return step()


def is_stored(path: Path) -> bool:
    """Says whether there is a database at this path, or was one that can be recovered."""
    files = (*(Path(f"{path}{suffix}") for suffix in SQLITE_SUFFIXES), ChangeLog(path).path)
    return any(map(os.path.lexists, files)) or bool(copies_of(path))


@functools.cache
def _tables(schema: str, *lookups: str) -> Tables:
    with contextlib.closing(checksums.connect()) as connection:
        return create(connection, schema, lookups)


class Database:
    upgrade = ""
    """Statements that bring the tables of version 1 to those of version 2."""
    added_columns: Mapping[str, Sequence[str]] = {}
    """The definitions of the columns that version 3 has added at the end of each table."""
    added_tables = ""
    """Statements that create the tables which version 4 has added. A database without any stays at version 3."""
    lookups: Mapping[str, str] = {}
    """Tables that only lead to rows of the others, each with the query that gives all of its rows."""
    conversion = ""
    """Statements that bring the rows of earlier versions up to date, and leave all others alone."""
    mending = ""
    """Statements that make the tables agree with each other after rows have been lost."""
    after_a_loss = Message("All that could still be read has been recovered. The rest is lost.")
    is_copied_when_large = False

    def __init__(self, path: Path, schema: str) -> None:
        self.path = path
        schema = f"{schema};{checksums.SCHEMA}"
        whole = f"{schema};{self.added_tables}"
        self._tables = _tables(whole, *self.lookups)
        self._earlier_tables = {
            name: columns[: len(columns) - len(self.added_columns.get(name, ()))]
            for name, columns in _tables(schema).items()
        }
        self._version = VERSION + bool(self.added_tables)
        self._layout = Layout(self._version, whole, self.lookups, self._earlier_tables)
        self._log = ChangeLog(path)
        self._changes: dict[tuple[str, int], str] = {}
        self._connection = checksums.connect()
        self._inode: int | None = None
        self._is_changing = self._is_closed = False
        with self._reporting_errors():
            try:
                self._open(is_thorough=False)
            except UNREADABLE as error:
                self._recover(error)

    def close(self) -> None:
        self._is_closed = True
        self._connection.close()

    def check(self) -> None:
        """Verifies a large file as a small one is verified when it is opened. It takes seconds."""
        if not self.is_small():
            with self._reporting_errors():
                try:
                    self._verify()
                    self._renew_copy()
                except UNREADABLE as error:
                    self._recover(error)

    def shrink(self) -> None:
        """Frees the room of deleted rows. SQLite's VACUUM might renumber the others, and so spoil their checksums."""
        with self._reporting_errors(), locked(self.path, _WAIT_SECONDS):
            self._follow_replacement()
            self._connection.run("PRAGMA wal_checkpoint(TRUNCATE)")
            self._replace(lambda recovery: recovery.copy(self._connection))

    def sound(self, table: str) -> str:
        """Returns an SQL expression that is true. If the table's current row is damaged, it starts a recovery."""
        return f"require({checksums.matches_sum(self._tables, table)})"

    def copy_to(self, path: Path) -> None:
        """Writes the database, as it is at one moment, to a new file."""
        with self._reporting_errors():
            self._connection.copy_to(path)

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        if self._is_changing:
            yield
            return
        with self._reporting_errors(), locked(self.path, _WAIT_SECONDS):
            try:
                self._follow_replacement()
                number = self._require_last_save()
            except UNREADABLE as error:
                self._recover(error)
                number = self._require_last_save()
            self._changes.clear()
            try:
                with self._transaction():
                    yield
                    if self._changes:
                        checksums.count_save(self._connection)
            except sqlite3.DatabaseError as error:
                self._recover(error)
                raise RecoveredError("The last step met a damaged file. Please try it again.") from error
            if self._changes:
                self._log_changes(number + 1)

    def each(self, query: str, *values: object) -> Iterator[Any]:
        if self._is_changing:
            yield from self._connection.run(query, values).fetchall()
            return
        has_begun = False
        with self._reporting_errors():
            try:
                self._follow_replacement()
                for row in self._connection.run(query, values):
                    has_begun = True
                    yield row
            except UNREADABLE as error:
                self._recover(error)
                if has_begun:
                    raise RecoveredError("The last step met a damaged file. Please try it again.") from error
                yield from self._connection.run(query, values)

    def rows(self, query: str, *values: object) -> list[Any]:
        def run() -> list[Any]:
            with contextlib.nullcontext() if query.startswith(("SELECT", "PRAGMA")) else self.changing():
                return list(self.each(query, *values))

        return once_more_if_recovered(run)

    def one(self, query: str, *values: object) -> Any:
        """Returns the first value of the first row, or `None` if there is no row."""
        return rows[0][0] if (rows := self.rows(query, *values)) else None

    def for_all(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        with self.changing():
            self._connection.run_many(query, rows)

    @contextlib.contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise PotezaError("{file} cannot be used: {reason}.", file=self.path, reason=str(error)) from error
        except OSError as error:
            raise unwritable(self.path, error) from error

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        self._is_changing = True
        try:
            with self._connection.transaction():
                yield
        finally:
            self._is_changing = False

    def is_small(self) -> bool:
        return not self.path.exists() or self.path.stat().st_size <= SMALL_BYTES

    def _open(self, is_thorough: bool) -> None:
        """Connects to the file, and raises one of `UNREADABLE` if it is missing, damaged or older than its log."""
        if not (self.path.exists() and self.path.stat().st_size):
            raise CorruptionError("it is empty")  # SQLite would start afresh, and delete the -wal file.
        older, self._inode = self._connection, self.path.stat().st_ino
        self._connection = checksums.connect(self.path, _WAIT_SECONDS)
        try:
            self._require_version()
            self._require_last_save()
            checksums.verify_layout(self._connection)
            if is_thorough or self.is_small():
                self._verify()
            self._connection.run("PRAGMA journal_mode = WAL")  # A long import then never keeps a drill waiting.
            checksums.keep_sums(self._connection, self._tables, self._changes)
        finally:
            older.close()
        if is_thorough or self.is_small():
            self._renew_copy()
        if self._log.last_number() is None:
            with contextlib.suppress(OSError):
                self._log.note(checksums.save_number(self._connection))

    def _follow_replacement(self) -> None:
        """Another process may have recovered the file, which puts a new one in its place."""
        if sys.platform == "win32":  # There an open file cannot be replaced, so it is rewritten where it is.
            return
        with contextlib.suppress(FileNotFoundError):
            if self.path.stat().st_ino == self._inode:
                return
        self._open(is_thorough=False)

    def _require_version(self) -> None:
        steps = dict.fromkeys(range(2, self._version), self._migrate_with_sums)
        steps |= {1: self._migrate_from_1} if self._log.last_number() is None else {}
        if step := steps.get(self._connection.version):
            with locked(self.path, _WAIT_SECONDS):
                self._connection.migrate({self._version: step})
        if (version := self._connection.version) > self._version:
            # One flipped bit is no later version, if the count of saves still has the present one.
            if (version ^ self._version).bit_count() == 1:
                with contextlib.suppress(*UNREADABLE):
                    version = checksums.save_number(self._connection) and 0
            if version:
                raise LaterVersionError(self.path)
        if version != self._version:
            raise CorruptionError("its version is wrong")

    def _migrate_from_1(self) -> None:
        checksums.verify_structure(self._connection)
        self._require_earlier_tables()
        self._connection.run_script(f"{self.upgrade};{checksums.SCHEMA}")
        self._extend()
        checksums.seal(self._connection, self._tables, 1, self._version)

    def _migrate_with_sums(self) -> None:
        """The rows that get new checksums are verified first. The number of saves stays, so the log just goes on."""
        self._require_earlier_tables()
        checksums.verify_layout(self._connection)
        checksums.verify_rows(self._connection, {name: self._earlier_tables[name] for name in self.added_columns})
        number = self._require_last_save()
        self._extend()
        widened = {name: self._tables[name] for name in self.added_columns}
        checksums.seal(self._connection, widened, number, self._version)

    def _require_earlier_tables(self) -> None:
        if checksums.tables_of(self._connection) != self._earlier_tables:
            raise CorruptionError("its schema has changed")

    def _extend(self) -> None:
        for name, columns in self.added_columns.items():
            for column in columns:
                self._connection.run(f"ALTER TABLE {name} ADD COLUMN {column}")
        self._connection.run_script(f"{self.added_tables};{self.conversion}")

    def _require_last_save(self) -> int:
        """Returns the number of saves. The log is written after the database, so it can never rightly be ahead."""
        logged, number = self._log.last_number(), checksums.save_number(self._connection)
        if number < (logged or 0):
            raise CorruptionError("it is older than its log")
        return number

    def _verify(self) -> None:
        checksums.verify_structure(self._connection)
        checksums.verify_rows(self._connection, self._tables)
        checksums.verify_lookups(self._connection, self.lookups)

    def _log_changes(self, number: int) -> None:
        """The change is committed, so it stands even if the log cannot be written. The next copy makes up for that."""
        with contextlib.suppress(OSError, *UNREADABLE):
            has_gap = self._log.last_number() != number - 1
            is_small = self._saved_bytes() <= SMALL_BYTES
            self._log.append(number, self._changes, self.is_copied_when_large or is_small)
            if is_small and (has_gap or self._is_log_full()):
                self._verify()
                self._renew_copy()
        self._changes.clear()

    def _saved_bytes(self) -> int:
        """Asking SQLite is quicker than asking Windows for the file's size, but it needs a sound file."""
        return int(self._connection.one("PRAGMA page_count") * self._connection.one("PRAGMA page_size"))

    def _is_log_full(self) -> bool:
        return self._log.size > max(_SHORTEST_FULL_LOG, self._saved_bytes() // 2)

    def _renew_copy(self) -> None:
        """Copies the file, which has just been verified, unless the last copy and a short log give the same."""
        if not (self.is_copied_when_large or self.is_small()):
            return
        with contextlib.suppress(OSError, PotezaError):  # Training goes on when there is no room for a copy.
            if self._is_log_full() or not self._log.leads_to(checksums.save_number(self._connection)):
                with locked(self.path, _WAIT_SECONDS):
                    self._log.start_anew(checksums.save_number(self._connection), self._connection.contents())

    def _is_damage(self, error: BaseException) -> bool:
        """A header that is damaged can also make SQLite refuse to write to a file that is not read-only."""
        is_refused = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY
        return is_damage(error) or (is_refused and os.access(self.path, os.W_OK))

    def _recover(self, error: BaseException) -> None:
        """Replaces the file if it is damaged or missing. If the error has another cause, it is raised again."""
        if self._is_closed or not self._is_damage(error):
            raise error
        with locked(self.path, _WAIT_SECONDS):
            if not is_stored(self.path):
                self._replace(Recovery.finish)
            elif not self._is_mended_by_opening():
                files = [path for suffix in SQLITE_SUFFIXES if (path := Path(f"{self.path}{suffix}")).exists()]
                kept = {path: set_aside(path) for path in files if path == self.path or path.stat().st_size}
                is_whole = self._replace(lambda recovery: recovery.run(self.conversion, self.mending))
                outcome = Message("All of it has been recovered.") if is_whole else self.after_a_loss
                repairs.report(repairs.recovered(self.path, kept.get(self.path), outcome))

    def _is_mended_by_opening(self) -> bool:
        """Says whether the file is sound after all, as it is when another process has just recovered it."""
        try:
            self._open(is_thorough=True)
            self._connection.run("UPDATE saves SET number = number")
        except UNREADABLE as error:
            if self._is_damage(error):
                return False
            raise
        return True

    def _replace(self, build: Callable[[Recovery], T]) -> T:
        """Puts the database that `build` makes in the file's place, and returns what `build` returned."""
        scratch = beside(self.path, "recovery")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            with contextlib.closing(Recovery(self.path, self._layout, scratch)) as recovery:
                result = build(recovery)
            self._connection.close()
            _install(recovery.result, Path(os.path.realpath(self.path)))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        self._open(is_thorough=True)
        return result


def _install(new: Path, target: Path) -> None:
    try:
        for suffix in ("-shm", "-wal", "-journal"):
            Path(f"{target}{suffix}").unlink(missing_ok=True)
        new.replace(target)
    except PermissionError:  # Windows cannot replace a file that another Poteza has open, but SQLite can rewrite it.
        with contextlib.closing(Sqlite(new)) as source:
            source.copy_to(target)
