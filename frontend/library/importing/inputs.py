"""What an import is given: files, folders and archives, each read as a stream."""

import bz2
import contextlib
import gzip
import io
import lzma
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from frontend.game_specs import DATABASES, database_of
from frontend.library.places import ARCHIVE_SUFFIXES
from frontend.library.storing.zstd import zstd
from frontend.message import Message, PotezaError, unreadable
from frontend.rules.files import SUFFIXES, family_of_file, one_for_each_database, open_database, open_source
from frontend.rules.source import USUAL_GAME_BYTES, Source
from frontend.rules.text_file import standard_input

_UNPACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    ".zst": zstd.open,
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile, RuntimeError)
_GAME_SUFFIXES = {suffix for own in SUFFIXES.values() for suffix in own} | {spec.suffix for spec in DATABASES}
_USUAL_PACKING = 5
_USUAL_RECORD_BYTES = 50
"""A database's main file has about this many bytes for each game."""


class OpenZip:
    """Keeps the ZIP file that was last read open, because opening one reads the list of all its members."""

    def __init__(self) -> None:
        self._archive: zipfile.ZipFile | None = None

    def archive(self, path: Path) -> zipfile.ZipFile:
        """A `ZipFile` closes itself when nothing refers to it any more."""
        if self._archive is None or self._archive.filename != os.fspath(path):
            self._archive = zipfile.ZipFile(path)
        return self._archive


def _stamp_of(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


class Input:
    """One text of games."""

    def __init__(self, path: Path, member: zipfile.ZipInfo | None = None, zips: OpenZip | None = None) -> None:
        self.path = path
        self._zips = zips or OpenZip()
        self.member = member
        self._is_packed = bool(member) or path.suffix.lower() in _UNPACKERS
        self.name = path / member.filename.lstrip("/") if member else path
        status = None if str(path) == "-" else path.stat()
        self.size: int = member.compress_size if member else status.st_size if status else 0
        """The bytes on disk."""
        self.identity = f"{self.name.absolute()!a} {self.size} {status.st_mtime_ns}" if status and self.size else ""
        """It is the same for as long as the file is. A pipe has none."""
        self._stamp = _stamp_of(status) if status and self.identity else None
        self.failure: Message | None = None
        """Why an archive could not be unpacked to its end."""
        self._packing = member.file_size / max(1, self.size) if member else 1.0
        """How many bytes of text each byte on disk has given."""

    @property
    def likely_games(self) -> int:
        game_bytes = _USUAL_RECORD_BYTES if database_of(self.name) else USUAL_GAME_BYTES
        return self.size * (_USUAL_PACKING if self._is_packed else 1) // game_bytes

    @property
    def may_be_much_longer(self) -> bool:
        """Whether it may hold far more than its `likely_games`."""
        return self.name.suffix.lower() in _UNPACKERS or self._packing > 4 * _USUAL_PACKING

    @property
    def may_be_chess(self) -> bool:
        name = self.name.with_suffix("") if self.name.suffix.lower() in _UNPACKERS else self.name
        return family_of_file(name, "chess") == "chess"

    def has_changed(self) -> bool:
        """Whether the file has been written to, replaced or removed since it was found."""
        try:
            return self._stamp is not None and self._stamp != _stamp_of(self.path.stat())
        except OSError:
            return True

    def bytes_done(self, text_bytes: int) -> int:
        return min(self.size, int(text_bytes / max(self._packing, 0.01)))

    def open(self, encoding: str | None) -> Source:
        if not self._is_packed:
            return open_source(self.path, encoding, standard_input() if str(self.path) == "-" else None)
        if self.member and database_of(self.name):
            return open_database(self.name, encoding, self._members_beside(Path(self.member.filename)))
        if database_of(self.name.with_suffix("")) and self.name.suffix.lower() in _UNPACKERS:
            raise PotezaError("{file} is a compressed database. Unpack it first.", file=self.name)
        return open_source(self.name, encoding, lambda: io.BufferedReader(_Unpacked(self)))

    def _members_beside(self, main: Path) -> dict[str, Callable[[], BinaryIO]]:
        wanted = str(main.with_suffix("")).casefold()
        members = (
            (Path(one.filename), one) for one in self._zips.archive(self.path).infolist() if one.filename[-1:].isalnum()
        )
        own = ((name, one) for name, one in members if str(name.with_suffix("")).casefold() == wanted)
        return {name.suffix.lower(): partial(self._copy_of, one) for name, one in own}

    def _copy_of(self, member: zipfile.ZipInfo) -> BinaryIO:
        """A database is read out of order, which a compressed stream does not allow."""
        with contextlib.ExitStack() as cleanup:
            try:
                copy = cleanup.enter_context(tempfile.TemporaryFile())
                with self._zips.archive(self.path).open(member) as packed:
                    shutil.copyfileobj(packed, copy)
            except _ERRORS as error:
                raise PotezaError("{problem}", problem=_cannot_unpack(self.path, error)) from error
            cleanup.pop_all()
        return copy

    def unpack(self, file: BinaryIO) -> Any:
        stream: Any = file
        if self.member:
            stream = self._zips.archive(self.path).open(self.member)
        return unpacker(stream) if (unpacker := _UNPACKERS.get(self.name.suffix.lower())) else stream

    def note_position(self, text_bytes: int, bytes_on_disk: int) -> None:
        if not self.member:
            self._packing = text_bytes / max(1, bytes_on_disk)


class _Unpacked(io.RawIOBase):
    """Where an archive is damaged, the text just ends, so that the games before that place are still imported."""

    def __init__(self, source: Input) -> None:
        self._input = source
        self._file = source.path.open("rb")
        self._stream: Any = io.BytesIO()
        self._position = 0
        with self._noting_failure():
            self._stream = source.unpack(self._file)

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except _ERRORS as error:
            self._input.failure, self._stream = _cannot_unpack(self._input.name, error), io.BytesIO()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._noting_failure():
            self._position = self._stream.seek(offset, whence)
        return int(self._position)

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        data = b""
        with self._noting_failure():
            data = self._stream.read1(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        self._input.note_position(self._position, self._file.tell())
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()


def _cannot_unpack(name: Path, error: Exception) -> Message:
    if isinstance(error, EOFError):
        return Message("The archive {file} is cut off.", file=name)
    return Message("The archive {file} cannot be unpacked: {reason}.", file=name, reason=str(error))


def _is_wanted(relative: Path, suffixes: Iterable[str]) -> bool:
    is_hidden = any(part.startswith(".") or part == "__MACOSX" for part in relative.parts)
    return relative.suffix.lower() in suffixes and not is_hidden


def find_inputs(paths: Iterable[Path], report: Callable[[Message], object], more: Iterable[str] = ()) -> list[Input]:
    """In a folder or a ZIP file, the files taken are archives, game files and those with one of `more` suffixes."""
    found: list[Input] = []
    zips = OpenZip()
    suffixes = {*_GAME_SUFFIXES, *more}
    for given in one_for_each_database(paths):
        files, wanted = [given], {*suffixes, *ARCHIVE_SUFFIXES}
        if os.path.isdir(given):  # noqa: PTH112 (Path's version raises if the folder above cannot be read)
            files = sorted(
                one for one in given.rglob("*") if _is_wanted(one.relative_to(given), wanted) and one.is_file()
            )
        if not files:
            report(Message("{file} holds no game.", file=given))
        for path in files:
            try:
                found += _members(path, wanted, report, zips) if path.suffix.lower() == ".zip" else [Input(path)]
            except PotezaError as error:
                report(error.message)
            except OSError as error:
                report(unreadable(path, error).message)
            except _ERRORS as error:
                report(_cannot_unpack(path, error))
    return found


def _members(path: Path, suffixes: set[str], report: Callable[[Message], object], zips: OpenZip) -> list[Input]:
    members = [one for one in zips.archive(path).infolist() if _is_wanted(Path(one.filename), suffixes)]
    if not members:
        raise PotezaError("{file} holds no game.", file=path)
    inputs = [Input(path, member, zips) for member in members]
    for inner in (one for one in inputs if one.name.suffix.lower() == ".zip"):
        report(Message("{file} is a ZIP file inside another. Unpack the outer one first.", file=inner.name))
    return [one for one in inputs if one.name.suffix.lower() != ".zip"]
