"""A binary database as a file of games that can be read but not written."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Self

from frontend import encoding as encodings
from frontend.game.files import Entry, Format, Reading
from frontend.game.rules import Rules
from frontend.game_specs import FAMILIES, DatabaseSpec, database_of, read_only
from frontend.message import Message, PotezaError, unreadable
from frontend.required import required
from frontend.rules.chess.databases.binary import DamageError, Files, Opener, companion, missing
from frontend.rules.chess.databases.database import Database
from frontend.rules.chess.pgn.writer import game_lines, tag_line
from frontend.rules.chess.rules import CHESS
from frontend.rules.source import Source
from frontend.rules.text_file import TextFile, clean_text

_SAMPLE_BYTES = 16 * 1024


def open_database(path: Path, encoding: str | None = None, members: Mapping[str, Opener] | None = None) -> Source:
    """Opens the database that this file belongs to. With `members`, as from a ZIP file, `path` is only a name."""
    spec = required(database_of(path))
    if spec.refusal:
        raise PotezaError(spec.refusal, file=path)
    if members is not None:
        return DatabaseSource(spec, Files(path, members), encoding)
    try:
        if path.is_fifo():  # Opening it would wait for a writer.
            raise PotezaError("{file} is a pipe, and a database can be read only from its files.", file=path)
        path.open("rb").close()
    except OSError as error:
        raise unreadable(path, error) from error
    if path.is_symlink() and database_of(target := path.resolve()) is spec and not _has_companions(path, spec):
        path = target
    if (main := path if path.suffix.lower() == spec.suffix else companion(path, spec.suffix)) is None:
        raise PotezaError("{problem}", problem=missing(path, spec.suffix))
    return DatabaseSource(spec, Files.beside(main, (spec.suffix, *spec.companions)), encoding)


def _has_companions(path: Path, spec: DatabaseSpec) -> bool:
    """A link to one file of a database has none beside it. An archive needs none."""
    return not spec.companions or all(companion(path, suffix) for suffix in (spec.suffix, spec.companions[0]))


class _MainFile(TextFile):
    """It holds the encoding and notices a change to any file of the database. Its own bytes are never read."""

    def __init__(self, files: Files, encoding: str | None) -> None:
        self._paths = files.on_disk
        super().__init__(files.path, encoding, b"")
        self.wide = None
        try:
            self.stamp = self._current_stamp() if self._paths else None
        except OSError as error:
            raise unreadable(files.path, error) from error

    def _current_stamp(self) -> tuple[int, int, int]:
        statuses = [path.stat() for path in self._paths]
        return max(one.st_mtime_ns for one in statuses), sum(one.st_size for one in statuses), statuses[0].st_ino


class DatabaseSource(Source):
    """A game's number is that of its record, as in the database's own program, so deleted games leave gaps.

    An entry's `start` and `end` only say how far into the database it is, as a share of `size`. The bytes of a game
    are its `Database.identity`.
    """

    rules = CHESS
    format = None
    is_database = True

    def __init__(self, spec: DatabaseSpec, files: Files, encoding: str | None) -> None:
        super().__init__(_MainFile(files, encoding))
        self._files = files
        self._walks = 0
        with self.kept_open():
            self.size = files.required(spec.suffix).size
            try:
                self.database: Database = FAMILIES["chess"].load(spec.reader)(files, self._decode)
            except DamageError:
                raise PotezaError("{file} is cut off or damaged. Copy or download it again.", file=self.path) from None

    @property
    def likely_games(self) -> int:
        return self.database.count

    def reopened(self) -> Self:
        source: Self = open_database(self.path, self.file.chosen_encoding)  # type: ignore[assignment]
        return source

    def entries(self) -> Iterator[Entry]:
        """Passing through the games begins the count of what is left out anew."""
        self.left_out.clear()
        with self.kept_open():
            for record in range(self.database.count):
                if kind := self._left_out_as(record):
                    self.left_out[kind] += 1
                else:
                    yield self._entry(record)

    def entry_numbered(self, number: int) -> Entry | None:
        with self.kept_open():
            is_game = 0 < number <= self.database.count and not self._left_out_as(number - 1)
        return self._entry(number - 1) if is_game else None

    def spans(self) -> Iterator[tuple[Entry, bytes]]:
        return ((entry, self.bytes_of(entry)) for entry in self.entries())

    def bytes_of(self, entry: Entry) -> bytes:
        with self.kept_open(), contextlib.suppress(DamageError):
            return self.database.identity(self._record(entry))
        return b"%d" % entry.number

    def tags_of(self, entry: Entry, data: bytes) -> dict[str, str]:
        with self.kept_open(), contextlib.suppress(DamageError):
            return self.database.tags(self._record(entry))
        return {}

    def quick_pgn(self, entry: Entry) -> bytes | None:
        """Call it only within `kept_open` or during a pass through `entries`, which close the files afterwards."""
        try:
            return self.database.quick_pgn(entry.number - 1)
        except DamageError:
            return None

    def read_span(self, entry: Entry, data: bytes) -> Reading:
        reading = self._game(entry)
        self.left_out.update(reading.left_out)
        place = {"file": self.path, "game": entry.number}
        damage = (Message("{file}, game {game}: {problem}", problem=problem, **place) for _, problem in reading.damage)
        return replace(reading, damage=tuple((entry.line, problem) for problem in damage), is_game=True)

    def text_of(self, entry: Entry, data: bytes) -> str:
        """Returns PGN of as much of the game as can be read."""
        with contextlib.suppress(PotezaError):
            if game := self._game(entry).game:
                return "\n".join([*game_lines(game), ""])
        tags = {"Event": "?"} | self.tags_of(entry, data)
        return "".join(f"{tag_line(*tag)}\n" for tag in tags.items()) + f"\n{tags.get('Result', '*')}\n\n"

    def problems(self) -> list[Message]:
        return self.database.problems

    def omissions(self) -> Iterator[Message]:
        for kind, count in self.left_out.items():
            yield Message("{file}: left out: {kind} ({count}).", file=self.path, kind=Message(kind), count=count)

    def format_for(self, rules: Rules) -> Format:
        raise read_only(self.path)

    def write_text(self, target: BinaryIO, entry: Entry | None, text: str, is_clean: bool = False) -> Entry:
        raise read_only(self.path)

    def _read_game(self, data: bytes) -> Reading:
        raise NotImplementedError("A game of a database is read by its number.")

    def _game(self, entry: Entry) -> Reading:
        try:
            with self.kept_open():
                return self.database.game(self._record(entry))
        except DamageError as error:
            return Reading(None, ((0, error.message),))

    def _left_out_as(self, record: int) -> str | None:
        try:
            return self.database.left_out_as(record)
        except DamageError:
            return None  # Reading it as a game reports the damage.

    def _entry(self, record: int) -> Entry:
        count = self.database.count
        return Entry(record + 1, self.size * record // count, self.size * (record + 1) // count, record + 1)

    def _record(self, entry: Entry) -> int:
        if not 0 < entry.number <= self.database.count:
            raise DamageError("it is no longer in the database.")
        return entry.number - 1

    @contextlib.contextmanager
    def kept_open(self) -> Iterator[None]:
        """The files are open only while something reads them."""
        self._walks += 1
        try:
            yield
        finally:
            self._walks -= 1
            if not self._walks:
                self._files.close()

    def _decode(self, data: bytes) -> str:
        """Text in UTF-8 stays UTF-8 unless the user names an encoding, because a database can hold both kinds."""
        if data.isascii():
            text = data.decode()
            return text if text.isprintable() else clean_text(text)
        if not self.file.chosen_encoding and encodings.is_utf8(data):
            return clean_text(data.decode())
        if not (self.file.chosen_encoding or self.file.code_page):
            self.file.code_page = self._detected_encoding()
        return clean_text(data.decode(self.file.encoding, "replace"))

    def _detected_encoding(self) -> str:
        sample = b""
        with contextlib.suppress(DamageError):
            for text in self.database.sample():
                if len(sample := sample + encodings.lines_not_in_utf8(text)) > _SAMPLE_BYTES:
                    break
        with contextlib.suppress(encodings.UnknownEncodingError):
            if not (found := encodings.detect_encoding(sample, self.path)).startswith("utf"):
                return found
        return self.database.usual_encoding
