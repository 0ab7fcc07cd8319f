"""A text file of any encoding, read as bytes in which each ASCII byte stands for its ASCII character."""

import codecs
import contextlib
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from frontend import encoding as encodings
from frontend.message import PotezaError, unreadable

_CHUNK_BYTES = 256 * 1024
_SAMPLE_BYTES = 16 * 1024
_MOST_SAMPLED_CHUNKS = 128
"""They count from the first line that is not UTF-8, so a huge file is not read to its end for a few names."""
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_SPACES = re.compile("[\x0b\x0c\u00a0\u2000-\u200a\u202f\u3000]")
_LINE_ENDS = re.compile("(?<!\r)\r+\n|[\r\x85\u2028\u2029]")  # the lookbehind keeps a run of CRs linear

Contents = bytes | Callable[[], BinaryIO]
"""The bytes themselves, or a function that opens a new stream of them."""


def clean_text(text: str) -> str:
    """Normalises line ends and spaces, and removes control characters. Line numbers stay as they were."""
    if "\r" in text or not text.isascii():
        text = _LINE_ENDS.sub("\n", text)
    return _SPACES.sub(" ", _INVISIBLE.sub("", text))


def lacks_letters(encoding: str) -> PotezaError:
    return PotezaError("The game has letters that {encoding} lacks. Save it to another file.", encoding=encoding)


class TextFile:
    def __init__(self, path: Path, encoding: str | None = None, contents: Contents | None = None) -> None:
        """With `contents`, as from the clipboard or an archive, `path` is only a name for messages."""
        self.path = path
        self._open = contents if callable(contents) else lambda: path.open("rb")
        self.chosen_encoding = encodings.known_encoding(encoding) if encoding else None
        self.wide: str | None = None
        """The file's own encoding, if what is read is a copy in UTF-8."""
        self.code_page: str | None = None
        """The encoding of the lines that are not UTF-8. It is detected when the first of them is decoded."""
        self._copy: BinaryIO | None = io.BytesIO(contents) if isinstance(contents, bytes) else None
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
        file = TextFile(self.path, self.chosen_encoding)
        file.code_page = self.code_page
        return file

    @property
    def encoding(self) -> str:
        """The encoding that the user chose, or else the one found in what has been decoded so far."""
        return self.wide or self.chosen_encoding or self.code_page or "utf-8"

    @contextlib.contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            if self._copy is None:
                with self._open() as file:
                    yield file
            else:
                yield io.BufferedReader(_View(self._copy))
        except OSError as error:
            raise unreadable(self.path, error) from error

    def read(self) -> bytes:
        with self.opened() as file:
            return file.read()

    def pieces(self, start: int, end: int = sys.maxsize) -> Iterator[bytes]:
        """A part of what `read` returns, in pieces that end with their lines."""
        with self.opened() as file:
            file.seek(start)
            while piece := file.read(min(_CHUNK_BYTES, end - start)):
                piece += file.readline(end - start - len(piece))
                start += len(piece)
                yield piece

    def decode(self, data: bytes) -> str:
        """Turns a part of what `read` returns into text.

        Lines in UTF-8 stay UTF-8 in any file, because a game is saved so when the file's code page lacks its letters.
        """
        if self.chosen_encoding and not self.wide:
            return data.removeprefix(codecs.BOM_UTF8).decode(self.chosen_encoding, "replace")
        if data.isascii() or encodings.is_utf8(data):  # The first test saves a call for each game of a large file.
            return data.decode()
        self.code_page = code_page = self.code_page or encodings.detect_encoding(self._sample())
        lines = data.splitlines(keepends=True)
        return "".join(line.decode("utf-8" if encodings.is_utf8(line) else code_page, "replace") for line in lines)

    def _sample(self) -> bytes:
        sample, left = b"", _MOST_SAMPLED_CHUNKS
        with self.opened() as file:
            while (
                left
                and len(sample) < _SAMPLE_BYTES
                and (chunk := file.read(_CHUNK_BYTES) + file.readline(_CHUNK_BYTES))
            ):
                sample += encodings.lines_not_in_utf8(chunk)
                left -= bool(sample)
        return sample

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
        if self.stamp and not self.path.is_file():
            with self.path.open("rb") as pipe:
                self._copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
                shutil.copyfileobj(pipe, self._copy)
        with self.opened() as file:
            chosen, head = self.chosen_encoding, file.read(_SAMPLE_BYTES)
            name = chosen or encodings.detect_encoding(head)
            if name in ("utf-16", "utf-32"):  # Naming the byte order keeps it, and its mark, through a save.
                name += "-be" if head.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
            if name in encodings.WIDE or (chosen and not name.startswith("utf-8") and not encodings.keeps_ascii(name)):
                self.wide = name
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
