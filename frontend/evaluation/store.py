"""Evaluations on disk. It is only a cache: whatever is damaged, locked or cannot be written counts as unknown."""

import contextlib
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from frontend.config.paths import evaluations_folder
from frontend.config.sqlite import UNREADABLE, LaterVersionError, Sqlite, is_damage
from frontend.evaluation.evaluation import Evaluation, Line, count_moves
from frontend.evaluation.fingerprint import Fingerprint
from frontend.evaluation.key import Key, digest
from frontend.protocols.messages import Limit, MateAnswer, Request

T = TypeVar("T")

MOST_BYTES = 64 * 2**20
_FILE_NAME = "evaluations-1.sqlite"
_SCHEMA = {1: "CREATE TABLE evaluations (key BLOB NOT NULL UNIQUE, records BLOB NOT NULL, checksum INTEGER NOT NULL)"}
_MOST_RECORDS = 4
# The window must not stand still while another process writes.
_WAIT_SECONDS = 0.05


class _Record(msgspec.Struct, array_like=True):
    """An evaluation with what was asked for."""

    limit: Limit
    wanted_lines: int
    engine: str
    lines: tuple[Line, ...]
    move: str | None
    nodes: int
    seconds: float
    mate: MateAnswer | None

    @property
    def depth(self) -> int:
        return min((line.depth for line in self.lines), default=0)

    def answers(self, limit: Limit, lines: int) -> bool:
        """Whether this search went at least as far as one with this limit and this many lines would."""
        if self.mate or self.wanted_lines < lines or not limit:
            return bool(self.mate) or self.wanted_lines >= lines
        share = lines / self.wanted_lines  # Each further line takes about as much work again.
        reached = self.depth, self.seconds * share, self.nodes * share
        if any(wanted and done >= wanted for wanted, done in zip(limit, reached, strict=True)):
            return True
        # An engine may stop short of its limit, as when it has found a mate, and would do so again.
        pairs = zip(limit, self.limit, strict=True)
        is_within = all(not asked or (wanted and wanted <= asked) for wanted, asked in pairs)
        return bool(self.limit) and share == 1 and is_within

    def replaces(self, other: "_Record") -> bool:
        """More lines at the same depth replace nothing, so that a review which is repeated finds the same."""
        is_ahead = (self.depth, -self.wanted_lines) >= (other.depth, -other.wanted_lines)
        return is_ahead and self.answers(other.limit or Limit(depth=other.depth), other.wanted_lines)


class Store:
    def __init__(self, folder: Path | None = None, most_bytes: int = MOST_BYTES) -> None:
        self.path = (folder or evaluations_folder()) / _FILE_NAME
        self._most_bytes = most_bytes
        self._database: Sqlite | None = None

    def get(self, engine: Fingerprint, request: Request) -> Evaluation | None:
        """Returns the deepest evaluation that is as good as the request asks. Without a limit, any depth will do."""
        position, lines, found = request.position, request.lines or 1, None
        if request.moves:
            return None
        with self._forgiving():
            if self._database or self.path.exists():
                records = [one for key in Key(position, engine, request.seeks_mate).readable for one in self._read(key)]
                fitting = (one for one in records if one.answers(request.limit, lines))
                found = max(fitting, key=lambda one: (one.depth, -one.wanted_lines), default=None)
        if found is None:
            return None
        return Evaluation(
            position, found.engine, found.lines[: request.lines], found.move, found.nodes, found.seconds, found.mate
        )

    def put(self, engine: Fingerprint, request: Request, found: Evaluation, used_tablebases: bool = False) -> bool:
        """Keeps an evaluation unless a better one is known. Returns whether it was stored.

        A search of only some moves says nothing about the position, and is never kept.
        """
        if request.moves:
            return False
        if not (found.mate.is_certain if found.mate else found.lines and not request.seeks_mate):
            return False
        wanted = request.lines or 1
        if request.is_endless and len(found.lines) < min(wanted, count_moves(found.position)):
            wanted = len(found.lines)
        new = _Record(
            request.limit, wanted, found.engine, found.lines, found.move, found.nodes, found.seconds, found.mate
        )
        key = Key(found.position, engine, request.seeks_mate).for_storing(found, used_tablebases)
        with self._forgiving():
            records = self._read(key)
            if any(old.replaces(new) for old in records):
                return False
            self._write(key, [new, *(old for old in records if not new.replaces(old))][:_MOST_RECORDS])
            return True
        return False

    def recall(self, key: object, kind: type[T]) -> T | None:
        """Returns what `remember` was given under a key with the same `repr`."""
        with self._forgiving():
            if (self._database or self.path.exists()) and (data := self._read_bytes(digest(key))):
                return msgspec.msgpack.decode(data, type=kind)
        return None

    def remember(self, key: object, value: object) -> None:
        """Keeps a result that is no engine's evaluation."""
        with self._forgiving():
            self._write(digest(key), value)

    def close(self) -> None:
        database, self._database = self._database, None
        if database:
            with contextlib.suppress(*UNREADABLE):
                database.close()

    def _opened(self) -> Sqlite:
        if self._database is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = Sqlite(self.path, _WAIT_SECONDS)
            self._database.run_script("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
            self._database.migrate(_SCHEMA)
        return self._database

    def _read(self, key: bytes) -> list[_Record]:
        return msgspec.msgpack.decode(data, type=list[_Record]) if (data := self._read_bytes(key)) else []

    def _read_bytes(self, key: bytes) -> bytes:
        """The checksum covers the key too, so a damaged index cannot lead to another position's row."""
        query = "SELECT records, checksum FROM evaluations WHERE key = ?"
        for data, checksum in self._opened().run(query, [key]).fetchall():
            if isinstance(data, bytes) and zlib.crc32(key + data) == checksum:
                return data
        return b""

    def _write(self, key: bytes, value: object) -> None:
        """When the file is full, the tenth of its rows that was written longest ago makes room."""
        database, data = self._opened(), msgspec.msgpack.encode(value)
        with database.transaction():
            database.run("INSERT OR REPLACE INTO evaluations VALUES (?, ?, ?)", (key, data, zlib.crc32(key + data)))
            pages = database.one("PRAGMA page_count") - database.one("PRAGMA freelist_count")
            if pages * database.one("PRAGMA page_size") >= self._most_bytes:
                oldest = (
                    "SELECT rowid FROM evaluations ORDER BY rowid LIMIT 1 + (SELECT count(*) FROM evaluations) / 10"
                )
                database.run(f"DELETE FROM evaluations WHERE rowid IN ({oldest})")

    @contextlib.contextmanager
    def _forgiving(self) -> Iterator[None]:
        """Swallows the errors of the file. A damaged file is removed, and the next use starts an empty one."""
        try:
            yield
        except (OverflowError, msgspec.MsgspecError):  # An engine has reported a number beyond 64 bits.
            pass
        except (*UNREADABLE, LaterVersionError, OSError) as error:
            self.close()
            if not isinstance(error, OSError) and is_damage(error):
                for suffix in ("", "-wal", "-shm"):
                    with contextlib.suppress(OSError):
                        self.path.with_name(self.path.name + suffix).unlink()


class NoStore(Store):
    """Keeps nothing, for work in which each search must go exactly as far as it is told to."""

    def get(self, engine: Fingerprint, request: Request) -> None:
        return None

    def put(self, engine: Fingerprint, request: Request, found: Evaluation, used_tablebases: bool = False) -> bool:
        return False
