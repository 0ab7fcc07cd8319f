"""A PGN file of any size and encoding. Only one game at a time is in memory."""

import codecs
import contextlib
import io
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from frontend.game.files import Entry, Reading
from frontend.message import Message, PotezaError, unreadable
from frontend.rules.chess.pgn import encoding as encodings
from frontend.rules.chess.pgn.reader import clean_text, read_game
from frontend.rules.chess.pgn.splitter import MAX_GAME_BYTES, first_moves, first_tag, split
from frontend.rules.chess.pgn.tags import find_tags, read_tags, standard_result

_SAMPLE_BYTES = 256 * 1024
_TAG_BYTES = 8192
# What stands between the quotes of the seven standard tags, when a program has written them.
_ROSTER = ["[Event ", *(f"]\n[{name} " for name in ("Site", "Date", "Round", "White", "Black", "Result"))]
_ECO, _OPENING = "]\n[ECO ", "]\n[Opening "
_RESULTS = frozenset(("1-0", "0-1", "1/2-1/2", "*"))


class PgnSource:
    def __init__(self, path: Path, encoding: str | None = None, contents: bytes | None = None) -> None:
        """With `contents`, as from the clipboard, `path` is only a name for messages."""
        self.path = path
        self.chosen_encoding = encodings.known_encoding(encoding) if encoding else None
        self._code_page: str | None = None
        self._wide: str | None = None
        self._copy: BinaryIO | None = None if contents is None else io.BytesIO(contents)
        try:
            self.stamp = self._current_stamp() if contents is None else None
            self._prepare()
        except OSError as error:
            raise unreadable(path, error) from error

    @property
    def encoding(self) -> str:
        """As chosen, or as guessed from what has been read so far."""
        return self._wide or self.chosen_encoding or self._code_page or "utf-8"

    @property
    def guessed_encoding(self) -> bool:
        return self._code_page is not None

    def has_changed(self) -> bool:
        try:
            return self.stamp is not None and self.stamp != self._current_stamp()
        except OSError:
            return True

    def reopened(self) -> "PgnSource":
        source = PgnSource(self.path, self.chosen_encoding)
        source._code_page = self._code_page
        return source

    def text(self) -> str:
        """All of a small file."""
        with self._opened() as file:
            return clean_text(self._decode(file.read(), 0))

    def _current_stamp(self) -> tuple[int, int, int]:
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino

    def _prepare(self) -> None:
        """Games are found in bytes, so a pipe, or text whose bytes are not ASCII's, is first copied as UTF-8."""
        if self._copy is None and not self.path.is_file():
            with self.path.open("rb") as pipe:
                self._copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
                shutil.copyfileobj(pipe, self._copy)
        with self._opened() as file:
            chosen, marked = self.chosen_encoding, encodings.wide_encoding(file.read(4096))
            self._wide = marked if chosen in (None, "utf-16", "utf-32") else None
            if chosen and not self._wide and not chosen.startswith("utf-8") and not encodings.keeps_ascii(chosen):
                self._wide = {"utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(chosen, chosen)
            if self._wide:
                file.seek(0)
                copy = tempfile.TemporaryFile()  # noqa: SIM115
                for text in codecs.iterdecode(iter(lambda: file.read(_SAMPLE_BYTES), b""), self._wide, "replace"):
                    copy.write(text.encode())
                self._copy = copy

    @contextlib.contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            if self._copy is None:
                with self.path.open("rb") as file:
                    yield file
            else:
                yield io.BufferedReader(_View(self._copy))
        except OSError as error:
            raise unreadable(self.path, error) from error

    def _decode(self, data: bytes, start: int) -> str:
        """Each game by itself, since files are often joined from UTF-8 and older ones."""
        if self.chosen_encoding and not self._wide:
            return data.removeprefix(codecs.BOM_UTF8).decode(self.chosen_encoding, "replace")
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            if error.reason == "unexpected end of data" and error.start >= len(data) - 3 and b'"' not in data[-3:]:
                return data.decode(errors="replace")
        if self._code_page is None:
            with self._opened() as file:
                file.seek(start)
                lines = file.read(_SAMPLE_BYTES).splitlines()
            self._code_page = encodings.guess_code_page(b"\n".join(line for line in lines if not _is_utf8(line)))
        lines = data.splitlines(keepends=True)
        return "".join(line.decode("utf-8" if _is_utf8(line) else self._code_page, "replace") for line in lines)

    def _spans(self) -> Iterator[tuple[int, int, int, int, bytes | None]]:
        line, number = 1, 0
        with self._opened() as file:
            for start, end, data in split(file):
                number += 1
                yield number, start, end, line, data
                line += (data.count(b"\n") or data.count(b"\r")) if data else self._count_lines(start, end)

    def _count_lines(self, start: int, end: int) -> int:
        with self._opened() as file:
            file.seek(start)
            sizes = (min(_SAMPLE_BYTES, end - at) for at in range(start, end, _SAMPLE_BYTES))
            return sum(file.read(size).count(b"\n") for size in sizes)

    def entries(self) -> Iterator[Entry]:
        for number, start, end, line, data in self._spans():
            head = self._decode(data[: data.find(b"\n1.", 0, _TAG_BYTES)], start) if data else ""
            parts = (head.replace("\r", "") if "\r" in head else head).split('"')
            if parts[:14:2] == _ROSTER and len(parts) > 13 and parts[13] in _RESULTS and "\\" not in head:
                opening = parts[parts.index(_ECO) + 1] if _ECO in parts and parts[-1] != _ECO else ""
                if _OPENING in parts and parts[-1] != _OPENING:
                    opening = f"{opening} {parts[parts.index(_OPENING) + 1]}".strip()
                yield Entry(
                    number, start, end, line, parts[9], parts[11], parts[13], parts[5], parts[1], opening, parts[7]
                )
            elif data is None:
                yield Entry(number, start, end, line)
            elif (tags := self._loose_tags(data, start)) is not None:
                opening_name = " ".join(filter(None, (tags.get("ECO"), tags.get("Opening"))))
                white, black, date, event = (tags.get(name, "?") for name in ("White", "Black", "Date", "Event"))
                result = standard_result(tags.get("Result", "")) or "*"
                yield Entry(
                    number, start, end, line, white, black, result, date, event, opening_name, tags.get("Round", "")
                )

    def _loose_tags(self, data: bytes, start: int) -> dict[str, str] | None:
        text = clean_text(self._decode(data, start))
        if (position := find_tags(text)) is not None:
            return read_tags(text, position, lambda at, problem: None)[0]
        reading = read_game(text)
        return reading.game.tags if reading.game else None

    def read(self, entry: Entry) -> Reading:
        with self._opened() as file:
            file.seek(entry.start)
            data = file.read(entry.end - entry.start) if entry.end - entry.start <= MAX_GAME_BYTES else None
        return self._read(entry.number, entry.start, entry.line, data)

    def readings(self) -> Iterator[Reading]:
        """Every game. Raises a `PotezaError` at the end if there was none."""
        found = False
        for number, start, _, line, data in self._spans():
            reading = self._read(number, start, line, data)
            found |= reading.is_game
            if reading.is_game:
                yield reading
        if not found:
            raise self.no_game()

    def no_game(self) -> PotezaError:
        return PotezaError("{file} holds no game.", file=self.path)

    def _read(self, number: int, start: int, line: int, data: bytes | None) -> Reading:
        if data is None:
            too_large = Message("the game is larger than the limit of {limit} MB.", limit=MAX_GAME_BYTES >> 20)
            reading = Reading(None, ((0, too_large),))
        else:
            reading = read_game(self._decode(data, start))
        if not reading.damage:
            return reading
        place = {"file": self.path, "game": number}
        damage = [
            (
                line + at,
                Message("{file}, line {line}, game {game}: {problem}", line=line + at, problem=problem, **place),
            )
            for at, problem in reading.damage
        ]
        return replace(reading, damage=tuple(damage))

    def write_with(self, target: BinaryIO, entry: Entry | None, text: str) -> Entry:
        """Writes the whole file to `target`, with `text` for the game at `entry` or, without one, at the end.

        Every other byte stays as it is. A damaged game stays too, with `text` after it, because what could not be
        read of it would otherwise be lost. Returns the new place of `text`.
        """
        with self._opened() as file:
            data = file.read()
        if entry is None:
            entry = Entry(sum(1 for _ in self._spans()), len(data), len(data), data.count(b"\n") + 1)
        old = data[entry.start : entry.end]
        reading = self.read(entry)
        start, number, after = entry.start + (first_tag(old) or 0), entry.number, ""
        if reading.skipped and not reading.damage and first_tag(old) is None:
            start += first_moves(old)
        if reading.damage or not old:
            start, number = entry.end, number + 1
        elif reading.skipped and self._decode(old, entry.start).rstrip().endswith(reading.skipped[-1][-20:]):
            after = reading.skipped[-1] + "\n"
        above = data[entry.start : start] if start < entry.end else None
        if above is not None:  # its comments have become the game's own
            above = re.sub(rb"(?m)\{[^{}]*\}|^;.*", b"", above)
        head = data[:start] if above is None else data[: entry.start] + above
        line_end = "\r\n" if b"\r\n" in data[:_SAMPLE_BYTES] else "\n"
        if above is None and head.strip():
            head += line_end.encode() * max(0, 2 - head[len(head.rstrip()) :].count(b"\n"))
        new = self._encode((text + after).replace("\n", line_end))
        whole = head + new + data[entry.end :]
        target.write(whole.decode().encode(self._wide, "replace") if self._wide else whole)
        start = len(head) if above is None else entry.start
        return Entry(number, start, len(head) + len(new), head.count(b"\n", 0, start) + 1)

    def _encode(self, text: str) -> bytes:
        """In the file's code page where that has the letters; the reader takes UTF-8 game by game."""
        if not self._wide and not self.encoding.startswith("utf-8"):
            with contextlib.suppress(UnicodeEncodeError):
                return text.encode(self.encoding)
            if self.chosen_encoding:
                raise PotezaError(
                    "The game has letters that {encoding} lacks. Save it to another file.", encoding=self.encoding
                )
        return text.encode(errors="replace")


class _View(io.RawIOBase):
    """A reading position of its own in a shared file."""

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


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data
