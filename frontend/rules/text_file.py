"""A text file of any encoding, read as bytes in which each ASCII byte stands for its ASCII character."""

import codecs
import contextlib
import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from frontend.message import PotezaError, unreadable
from frontend.rules import encoding as encodings

_CHUNK_BYTES = 256 * 1024
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_SPACES = re.compile("[\x0b\x0c\u00a0\u2000-\u200a\u202f\u3000]")
_LINE_ENDS = re.compile("(?<!\r)\r+\n|[\r\x85\u2028\u2029]")  # the lookbehind keeps a run of CRs linear


def clean_text(text: str) -> str:
    """Normalises line ends and spaces, and removes control characters. Line numbers stay as they were."""
    if "\r" in text or not text.isascii():
        text = _LINE_ENDS.sub("\n", text)
    return _SPACES.sub(" ", _INVISIBLE.sub("", text))


def lacks_letters(encoding: str) -> PotezaError:
    return PotezaError("The game has letters that {encoding} lacks. Save it to another file.", encoding=encoding)


class TextFile:
    def __init__(self, path: Path, encoding: str | None = None, contents: bytes | None = None) -> None:
        """With `contents`, as from the clipboard, `path` is only a name for messages."""
        self.path = path
        self.chosen_encoding = encodings.known_encoding(encoding) if encoding else None
        self.wide: str | None = None
        """The file's own encoding, if what is read is a copy in UTF-8."""
        self._copy: BinaryIO | None = None if contents is None else io.BytesIO(contents)
        try:
            self.stamp = self._current_stamp() if contents is None else None
            self._prepare()
        except OSError as error:
            raise unreadable(path, error) from error

    def has_changed(self) -> bool:
        try:
            return self.stamp is not None and self.stamp != self._current_stamp()
        except OSError:
            return True

    def reopened(self) -> "TextFile":
        return TextFile(self.path, self.chosen_encoding)

    @contextlib.contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            if self._copy is None:
                with self.path.open("rb") as file:
                    yield file
            else:
                yield io.BufferedReader(_View(self._copy))
        except OSError as error:
            raise unreadable(self.path, error) from error

    def read(self) -> bytes:
        with self.opened() as file:
            return file.read()

    def as_stored(self, data: bytes) -> bytes:
        """Converts bytes as `read` returns them back into the file's own encoding."""
        try:
            return data.decode().encode(self.wide) if self.wide else data
        except UnicodeEncodeError:
            raise lacks_letters(self.wide or "") from None

    def _current_stamp(self) -> tuple[int, int, int]:
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino

    def _prepare(self) -> None:
        """Copies a pipe, and recodes as UTF-8 text that is not ASCII-compatible, because games are found in bytes."""
        if self._copy is None and not self.path.is_file():
            with self.path.open("rb") as pipe:
                self._copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
                shutil.copyfileobj(pipe, self._copy)
        with self.opened() as file:
            chosen, marked = self.chosen_encoding, encodings.wide_encoding(file.read(4096))
            self.wide = marked if chosen in (None, "utf-16", "utf-32") else None
            if chosen and not self.wide and not chosen.startswith("utf-8") and not encodings.keeps_ascii(chosen):
                self.wide = {"utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(chosen, chosen)
            if self.wide:
                file.seek(0)
                copy = tempfile.TemporaryFile()  # noqa: SIM115
                for text in codecs.iterdecode(iter(lambda: file.read(_CHUNK_BYTES), b""), self.wide, "replace"):
                    copy.write(text.encode())
                self._copy = copy


class _View(io.RawIOBase):
    """A reader with its own position in a shared file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: "memoryview") -> int:  # type: ignore[override]
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
