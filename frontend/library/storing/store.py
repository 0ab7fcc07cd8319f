"""A library on disk, which notices damage when it reads, and mends it.

A segment's file is whole and on disk before the catalogue's commit names it, so a kill leaves whole batches only. A
file is removed only if a commit has listed it as a leftover. Any other file that the catalogue lacks is taken in.
"""

import contextlib
import os
import sqlite3
import stat
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from frontend.config.atomic import write_file
from frontend.config.copies import copies_of, keep_copy
from frontend.config.locks import locked
from frontend.library import places
from frontend.library.listener import Listener
from frontend.library.places import CATALOGUE, MOVED_NOTE, SEGMENT_SUFFIX
from frontend.library.storing import ledger
from frontend.library.storing.arrays import DamageError, MappedArrays
from frontend.library.storing.catalogue import CatalogueDamageError, new_catalogue
from frontend.library.storing.seal import Verdict
from frontend.library.storing.segment import About, forget_texts
from frontend.library.storing.segment_set import SegmentSet, remove_files
from frontend.message import PotezaError, unwritable
from frontend.standard_streams import is_broken_pipe

T = TypeVar("T")

_SECONDS_BETWEEN_COPIES = 3600
_LARGEST_ALWAYS_COPIED = 2**20
"""A small catalogue is copied at each change, so that its copy can name a segment that is lost along with it."""
_LOCK_SECONDS = 120
_UNHEARD = Listener()


class _MovedError(Exception):
    """Another process has moved the library while this one waited to change it."""


@contextlib.contextmanager
def reporting_errors(folder: Path) -> Iterator[None]:
    """Turns what can go wrong with a library's files into a `PotezaError`."""
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise PotezaError("The disk that holds the library, {folder}, is full.", folder=folder) from error
        raise PotezaError(
            "The library in {folder} cannot be used: {reason}.", folder=folder, reason=str(error)
        ) from error
    except OSError as error:
        if is_broken_pipe(error):
            raise
        raise unwritable(error.filename or folder, error) from error


def start_library(folder: Path) -> None:
    """Makes an empty library, unless another process has just done so."""
    with locked(folder / CATALOGUE):
        if not places.holds_library(folder):
            write_file(folder / CATALOGUE, new_catalogue())
        (folder / MOVED_NOTE).unlink(missing_ok=True)


class Library(SegmentSet):
    def __init__(self, folder: Path, listener: Listener = _UNHEARD, is_scratch: bool = False) -> None:
        """The listener is told of what is mended. A scratch library lists a plain file, and needs no copies."""
        super().__init__(folder)
        self.listener = listener
        self._is_scratch = is_scratch
        self._seen: dict[str, str] = {}
        """The stamp of each of the library's files when they were last read."""
        self._version: int | None = None
        self._damaged: set[Path] = set()
        try:
            self.refresh()
        except BaseException:
            self.catalogue.close()
            raise

    def close(self) -> None:
        self.segments = []
        forget_texts()  # They would keep their segments mapped, and Windows cannot move or delete such a file.
        with contextlib.suppress(sqlite3.Error):  # The catalogue may be closed already.
            self._remove_leftovers()
        self._seen = {}
        self.catalogue.close()

    def _stamps(self) -> dict[str, str]:
        """A file's stamp changes whenever the file is written or replaced."""
        stamps = {}
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for name in os.listdir(self.folder):  # noqa: PTH208 (this runs before every query)
                if (name.endswith(SEGMENT_SUFFIX) and name.isprintable()) or name in (CATALOGUE, MOVED_NOTE):
                    with contextlib.suppress(FileNotFoundError):
                        status = os.stat(f"{self.folder}/{name}")  # noqa: PTH116
                        if stat.S_ISREG(status.st_mode):
                            stamps[name] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        return stamps

    def refresh(self) -> None:
        """Takes in what other processes have committed, follows a move, and mends what is found to be wrong."""
        if self._seen and self._seen == self._stamps() and self._version == self.catalogue.one("PRAGMA data_version"):
            return
        self._connect()
        self._load()
        # A file that the catalogue does not know may be one that another process is about to commit.
        if self.unreadable or ((self._strays() or self._lacks_ledger()) and not self.catalogue.is_being_written()):
            with self.changing():
                pass
        self._remove_leftovers()

    def _connect(self) -> None:
        self._version, self.unreadable = None, set()
        if (folder := places.followed(self.folder)) != self.folder:
            self.folder, self.catalogue.path, self.segments = folder, folder / CATALOGUE, []
        if not places.holds_library(folder):
            self.catalogue.close()
            self._seen, self.segments = {}, []
            if not self._is_scratch and places.is_away(folder):
                raise places.AwayError(folder)
            start_library(folder)
        if self.catalogue.connect() is not Verdict.SOUND:
            from frontend.library.mending.catalogue_recovery import make_usable

            self._seen, self.segments = {}, []
            with locked(self.catalogue.path, _LOCK_SECONDS):
                make_usable(self.catalogue, self.listener)

    def _load(self) -> None:
        with self.catalogue.transaction(writes=False):
            self._version, stamps = (
                self.catalogue.one("SELECT data_version FROM facts, pragma_data_version"),
                self._stamps(),
            )
            self.segments = [one for one in self.segments if stamps.get(one.path.name) == self._seen.get(one.path.name)]
            self._seen = stamps
            self.unreadable |= self._damaged
            self.reload()
        if self.segments and not self._is_scratch:
            places.remember(self.folder)

    def _leftovers(self) -> list[Path]:
        """Returns the files that a commit has replaced, if they are still the very same files."""
        rows = self.catalogue.run("SELECT file, stamp FROM leftovers").fetchall()
        return [self.folder / name for name, stamp in rows if self._seen.get(name) == stamp]

    def _strays(self) -> list[Path]:
        found = {self.folder / name for name in self._seen if name.endswith(SEGMENT_SUFFIX) and name[0] != "."}
        return sorted(found.difference(self.files(), self._leftovers()))

    def _remove_leftovers(self) -> None:
        """Windows keeps a file for as long as any process has it mapped, so each process tries when it has let go."""
        if leftovers := self._leftovers():
            forget_texts()
            now = self._stamps()
            for path in (path for path in leftovers if now.get(path.name) == self._seen[path.name]):
                with contextlib.suppress(OSError):
                    path.unlink()
                    del self._seen[path.name]

    def _stored_ledger(self) -> ledger.Ledger | None:
        """Returns what the ledger's file holds, or `None` if it is missing or damaged."""
        if not (name := self.catalogue.one("SELECT ledger FROM facts")):
            return ledger.Ledger()
        try:
            arrays = MappedArrays(self.folder / name)
            return ledger.read_ledger(arrays) if arrays.is_complete and ledger.is_ledger(arrays) else None
        except DamageError:
            return None

    def _lacks_ledger(self) -> bool:
        with self.catalogue.transaction(writes=False):
            return self._stored_ledger() is None

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """All changes inside it are committed together, or none is. The library is mended before they begin."""
        if self.catalogue.is_in_transaction:
            yield
            return
        while True:
            if not self._seen or self._seen != self._stamps():
                self._connect()
            with contextlib.suppress(_MovedError), self._transaction():
                if MOVED_NOTE in self._seen and places.followed(self.folder) != self.folder:
                    raise _MovedError
                if self.unreadable or self._strays() or self._lacks_ledger():
                    from frontend.library.mending.recovery import Recovery

                    Recovery(self, self.listener).run(self._strays(), self._lacks_ledger())
                    self._damaged.clear()
                else:
                    yield
                    return

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        self.dropped, self.written, catalogue = [], [], self.catalogue
        try:
            with catalogue.transaction(writes=True):
                try:
                    self._load()
                    yield
                    has_new_ledger = not self._is_scratch and self._write_ledger()
                    self._list_leftovers()
                except BaseException:
                    self.segments = []
                    remove_files(self.written)
                    raise
        except BaseException:
            self._seen = {}
            raise
        self._load()
        self._remove_leftovers()
        if catalogue.was_changed and not self._is_scratch:
            self._keep_copy(has_new_ledger)

    def _write_ledger(self) -> bool:
        catalogue = self.catalogue
        if (current := ledger.ledger_in(catalogue)) == self._stored_ledger():
            return False
        old, path, generation = catalogue.one("SELECT ledger FROM facts"), self.new_path(), catalogue.new_generation()
        ledger.write_ledger(path, About(catalogue.one("SELECT uuid FROM facts"), generation), current)
        catalogue.run("UPDATE facts SET ledger = ?, ledger_generation = ?", (path.name, generation))
        self.dropped += [self.folder / old] if old else []
        return True

    def _list_leftovers(self) -> None:
        if self.dropped:
            stamps = self._stamps()
            names = {path.name for path in (*self._leftovers(), *self.dropped)}.intersection(stamps)
            self.catalogue.run("DELETE FROM leftovers")
            self.catalogue.run_many("INSERT INTO leftovers VALUES (?, ?)", ((name, stamps[name]) for name in names))
        remove_files(self.folder.glob(f".*{SEGMENT_SUFFIX}.tmp"))  # A kill has cut off the writing of these.

    def _keep_copy(self, is_urgent: bool) -> None:
        """The change is committed already, so a copy that cannot be written is no reason to fail."""
        path = self.catalogue.path
        with contextlib.suppress(PotezaError, OSError):
            newest = next(iter(copies_of(path)), None)
            is_urgent = is_urgent or path.stat().st_size <= _LARGEST_ALWAYS_COPIED
            if is_urgent or not newest or abs(time.time() - newest.stat().st_mtime) > _SECONDS_BETWEEN_COPIES:
                with locked(path):
                    if contents := self.catalogue.sound_contents():
                        keep_copy(path, contents)

    def mend(self, path: Path) -> None:
        """Replaces a damaged segment by one with all of its games that can still be read."""
        self._damaged.add(path)
        with self.changing():
            pass

    def attempt(self, act: Callable[[], T]) -> T:
        """Does something that can be repeated. If it meets damage, that is mended, and it is done again."""
        met: set[Path] = set()
        while True:
            try:
                return act()
            except (DamageError, CatalogueDamageError) as error:
                if self.catalogue.is_in_transaction or error.path in met:
                    raise
                met.add(error.path)
                self._damaged.add(error.path)
                self._seen = {}
            with contextlib.suppress(DamageError):  # The next round meets that file again.
                self.refresh()

    def change(self, act: Callable[[], T]) -> T:
        """Makes one change, and makes it again if it has met damage."""

        def once() -> T:
            with self.changing():
                return act()

        return self.attempt(once)

    def rewrite_file(self, path: Path) -> None:
        """Rewrites one segment as a change of its own, unless another process has done so."""

        def rewrite() -> None:
            if found := [segment for segment in self.segments if segment.path == path]:
                self.rewrite(found)

        self.change(rewrite)
