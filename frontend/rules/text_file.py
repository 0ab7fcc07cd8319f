"""A text file of any encoding, read as bytes in which each ASCII byte stands for its ASCII character."""

import codecs
import contextlib
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from frontend import encoding as encodings
from frontend.message import PotezaError, unreadable
from frontend.rules import limits

_CHUNK_BYTES = 256 * 1024
_SAMPLE_BYTES = 16 * 1024
_MOST_SAMPLED_CHUNKS = 128
"""They count from the first line that is not UTF-8, so a huge file is not read to its end for a few names."""
# The two joiners stay between characters that are not ASCII, since emoji and Persian are spelt with them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
    "(?<![^\x00-\x7f][\u200c\u200d](?=[^\x00-\x7f]))"
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_SPACES = re.compile("[\x0b\x0c\u00a0\u2000-\u200a\u202f\u3000]")
_LINE_ENDS = re.compile("(?<!\r)\r+\n|[\r\x85\u2028\u2029]")  # the lookbehind keeps a run of CRs linear
_LINE_END = re.compile(rb"(?s)(?<!\r)\r*+\n|\r(?=.)")

Contents = bytes | Callable[[], BinaryIO]
"""The bytes themselves, or a function that opens a new stream of them."""


def clean_text(text: str) -> str:
    """Normalises line ends and spaces, and removes control characters. Line numbers stay as they were."""
    if "\r" in text or not text.isascii():
        text = _LINE_ENDS.sub("\n", text)
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    return _SPACES.sub(" ", _INVISIBLE.sub("", text))


def standard_input() -> Contents:
    """Returns what is piped in. It is kept in a temporary file, because it may not fit in memory."""
    try:
        copy = _copy_of(sys.stdin.buffer)
    except OSError as error:
        raise unreadable("-", error) from error
    return lambda: io.BufferedReader(_View(copy))


def _copy_of(pipe: BinaryIO) -> BinaryIO:
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as it is referred to)
    shutil.copyfileobj(pipe, copy)
    return copy


def lacks_letters(encoding: str) -> PotezaError:
    return PotezaError("The game has letters that {encoding} lacks. Save it to another file.", encoding=encoding)


def line_end_of(data: bytes) -> bytes:
    """Returns the line end that goes with this text."""
    return b"\r\n" if b"\r\n" in data else b"\r" if b"\r" in data and b"\n" not in data else b"\n"


def _line_end(piece: bytes) -> int:
    """Returns the place after the first line end, or 0. A CR at the very end may be half of one, and does not count."""
    if b"\n" not in piece and b"\r" not in piece:  # This test is many times quicker than the pattern.
        return 0
    return found.end() if (found := _LINE_END.search(piece)) else 0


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
        """A part of what `read` returns, in pieces that end with their lines unless those are very long."""
        with self.opened() as file:
            file.seek(start)
            while piece := file.read(min(_CHUNK_BYTES, end - start)):
                piece += file.readline(min(_CHUNK_BYTES, end - start - len(piece)))
                start += len(piece)
                yield piece

    def whole_lines(self) -> Iterator[bytes | int]:
        """The whole file, many lines at a time. In the place of a line past the size limit comes just its size."""
        begun: list[bytes] = []
        size = 0
        for piece in self.pieces(0):
            first_end = _line_end(piece)
            size += first_end or len(piece)
            begun = [*begun, piece[: first_end or None]] if size <= limits.MAX_GAME_BYTES else []
            if first_end:
                cut = max(first_end, piece.rfind(b"\n") + 1, piece.rfind(b"\r", 0, -1) + 1)
                yield from filter(None, (b"".join(begun) or size, piece[first_end:cut]))
                begun, size = [piece[cut:]], len(piece) - cut
        if size:
            yield b"".join(begun) or size

    def numbered_lines(self) -> Iterator[tuple[int, str | None]]:
        """Each line that is not blank, cleaned, with its number. It is `None` if it is past the size limit."""
        last = 0
        for piece in self.whole_lines():
            if isinstance(piece, bytes) and piece.isspace():  # A flood of blank lines is passed over at once.
                last += piece.count(b"\n") or piece.count(b"\r")
                continue
            lines: Sequence[str | None] = (
                [None] if isinstance(piece, int) else clean_text(self.decode(piece)).removesuffix("\n").split("\n")
            )
            yield from (one for one in enumerate(lines, last + 1) if one[1] is None or one[1].strip())
            last += len(lines)

    def decode(self, data: bytes) -> str:
        """Turns a part of what `read` returns into text.

        Lines in UTF-8 stay UTF-8 in any file, because a game is saved so when the file's code page lacks its letters.
        """
        if self.chosen_encoding and not self.wide:
            return data.removeprefix(codecs.BOM_UTF8).decode(self.chosen_encoding, "replace")
        if data.isascii() or encodings.is_utf8(data):  # The first test saves a call for each game of a large file.
            return data.decode()
        self.code_page = code_page = self.code_page or encodings.detect_encoding(self._sample(), self.path)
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

    def as_stored(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """Converts bytes as `read` returns them back into the file's own encoding."""
        try:
            yield from (text.encode(self.wide) for text in codecs.iterdecode(pieces, "utf-8")) if self.wide else pieces
        except UnicodeEncodeError:
            raise lacks_letters(self.wide or "") from None

    def _current_stamp(self) -> tuple[int, int, int]:
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino

    def _prepare(self) -> None:
        """Copies a pipe, and recodes as UTF-8 text that is not ASCII-compatible, because games are found in bytes."""
        if self.stamp and not self.path.is_file():
            with self.path.open("rb") as pipe:
                self._copy = _copy_of(pipe)
        with self.opened() as file:
            chosen, head = self.chosen_encoding, file.read(_SAMPLE_BYTES)
            name = chosen or ""
            if not chosen:
                with contextlib.suppress(encodings.UnknownEncodingError):  # `decode` asks again, with a better sample.
                    name = encodings.detect_encoding(head, self.path)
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
