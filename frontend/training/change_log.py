"""The log beside a database, with every answer and every other change since the database was last copied.

Each line starts with its checksum. `copy` opens a log, with the copy's number of saves and its checksum. `row` has a
table's name and a row's id and values, or the id alone if it was deleted. `save` closes a transaction, with its number
and how many rows it changed. A log is copied whenever its database is, so each copy can be brought up to date.
"""

import ast
import contextlib
import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from frontend.config.atomic import write_file
from frontend.config.copies import copies_of, keep_copy

_TAIL_BYTES = 256


class Save(NamedTuple):
    number: int
    lines: list[str]
    is_whole: bool

    def rows(self) -> Iterator[tuple[str, tuple[Any, ...]]]:
        """Yields each changed row's table, and its id followed by its values."""
        for line in self.lines:
            name, _, text = line.partition(" ")
            yield name, ast.literal_eval(text)


def _line(text: str) -> bytes:
    """A line starts with its line break, so one that a kill has cut short does not spoil the next."""
    return b"\n%08x %s" % (zlib.crc32(data := text.encode()), data)


def _sound_lines(data: bytes) -> Iterator[tuple[str, str]]:
    """Yields the kind and the rest of each line that matches its checksum."""
    for line in data.split(b"\n"):
        if line[9:] and line[:8] == b"%08x" % zlib.crc32(line[9:]):
            kind, _, rest = line[9:].decode(errors="replace").partition(" ")
            yield kind, rest


def _read(path: Path, last_bytes: int | None = None) -> bytes:
    with contextlib.suppress(OSError), path.open("rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - last_bytes) if last_bytes else 0)
        return file.read()
    return b""


def _saves(data: bytes) -> Iterator[Save]:
    lines = []
    for kind, rest in _sound_lines(data):
        if kind == "row":
            lines.append(rest)
        elif kind == "save":
            number, count = map(int, rest.split())
            yield Save(number, lines, count == len(lines))
            lines = []


def reached(start: int, saves: Iterable[Save]) -> int:
    """Returns the number of the last save to which whole ones lead from `start` without a gap."""
    for save in saves:
        start += save.is_whole and save.number == start + 1
    return start


class ChangeLog:
    def __init__(self, database: Path) -> None:
        self.path = database.with_suffix(".log")
        self._database = database

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def last_number(self) -> int | None:
        """Returns the number of the last save that is known to have been committed."""
        lines = _sound_lines(_read(self.path, _TAIL_BYTES))
        return max((int(rest.split()[0]) for kind, rest in lines if kind != "row"), default=None)

    def is_cut_off(self) -> bool:
        """Says whether the log ends inside a save. That save was committed, since it is logged only afterwards."""
        last_line = _read(self.path, _TAIL_BYTES).rpartition(b"\n")[2]
        return bool(self.size) and all(kind == "row" for kind, _ in _sound_lines(last_line))

    def append(self, number: int, changes: dict[tuple[str, int], str], has_rows: bool) -> None:
        """Notes a committed transaction. The database has it on disk already, so this need not wait for the disk."""
        rows = [_line(f"row {name} {text}") for (name, _), text in changes.items()] if has_rows else []
        with self.path.open("ab") as file:
            file.write(b"".join([*rows, _line(f"save {number} {len(changes)}")]))

    def note(self, number: int) -> None:
        """Notes how many saves a database has had that is too large to be copied, so that its loss is noticed."""
        with self.path.open("ab") as file:
            file.write(_line(f"save {number} -1"))

    def start_anew(self, number: int, copy: bytes) -> None:
        """Keeps a copy of the database and of the log so far, and begins a log that follows that copy."""
        keep_copy(self._database, copy)
        if data := _read(self.path):
            keep_copy(self.path, data)
        write_file(self.path, _line(f"copy {number} {zlib.crc32(copy)}"), lock=False)

    def leads_to(self, number: int) -> bool:
        """Says whether the newest copy is sound, and the log brings it up to this save."""
        data, copies = _read(self.path), copies_of(self._database)
        kind, rest = next(_sound_lines(data[:_TAIL_BYTES]), ("", ""))
        if kind != "copy" or not copies:
            return False
        start, checksum = map(int, rest.split())
        return checksum == zlib.crc32(_read(copies[0])) and reached(start, _saves(data)) == number

    def saves(self) -> list[Save]:
        """Returns all saves that the log and its copies have, in order."""
        logs = (*reversed(copies_of(self.path)), self.path)
        found = sorted((save for log in logs for save in _saves(_read(log))), key=lambda save: save.is_whole)
        by_number = {save.number: save for save in found}
        return [by_number[number] for number in sorted(by_number)]
