"""Joseki books in YaneuraOu's text format.

sfen BOARD SIDE HANDS NUMBER
MOVE REPLY SCORE DEPTH COUNT     one line for each move; the count is its weight
"""

import functools
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from frontend.game.book import Book, BookBuilder
from frontend.game.rules import Position
from frontend.message import Message, PotezaError, at_line, excerpt, unreadable
from frontend.rules.shogi.sfen import read_sfen
from frontend.rules.text_file import TextFile, clean_text

_HEADER = "#YANEURAOU-DB2016 1.00"
# A larger book is searched on the disk, which needs it tidy and sorted, as YaneuraOu writes it.
_LARGEST_READ_WHOLE = 8 * 2**20
_LONGEST_LINE = 2**14
_MOST_LINES_A_POSITION = 5000
_MOVE = re.compile(r"((?:[1-9][a-i]|[PLNSGBR]\*)[1-9][a-i]\+?)((?:[\s,;]+[^\s,;#/]+){0,4})[\s,;]*(?:(?:#|//).*)?")
_TIDY_SFEN = re.compile(
    r"sfen (\S+ [bw] (?:-|(?:\d*R)?(?:\d*B)?(?:\d*G)?(?:\d*S)?(?:\d*N)?(?:\d*L)?(?:\d*P)?"
    r"(?:\d*r)?(?:\d*b)?(?:\d*g)?(?:\d*s)?(?:\d*n)?(?:\d*l)?(?:\d*p)?)) \d+"
)

_FLIPPED_SQUARES = str.maketrans("123456789abcdefghi", "987654321ihgfedcba")

Entry = tuple[int, str, list[str]]
"""A line's index, its move, and the fields that follow."""


def _weight(fields: list[str]) -> int:
    return int(fields[3]) if fields[3:] and re.fullmatch(r"[0-9]{1,18}", fields[3]) else 1


def _flipped_key(key: str) -> str:
    """Turns a position round, so that each side has what the other had."""
    board, side, hands = key.split()
    squares = "".join(reversed(re.findall(r"\+?.", board)))
    first_hand = "".join(re.findall(r"\d*[A-Z]", hands))
    return f"{squares.swapcase()} {'w' if side == 'b' else 'b'} {(hands[len(first_hand) :] + first_hand).swapcase()}"


def _parse(lines: list[str], path: Path) -> dict[str, list[Entry]]:
    """Returns the entries by position. Each list begins with its `sfen` line, which has no move."""
    book: dict[str, list[Entry]] = {}
    entries: list[Entry] | None = None
    for index, line in enumerate(text.strip() for text in lines):
        try:
            if line[:4].lower() == "sfen":
                key = found[1] if (found := _TIDY_SFEN.fullmatch(line)) else read_sfen(line).rpartition(" ")[0]
                entries = book.setdefault(key, [(index, "", [])])
            elif entries is not None and (found := _MOVE.fullmatch(line)):
                entries.append((index, found[1], re.findall(r"[^\s,;]+", found[2])))
            elif line and not line.startswith(("#", "//", "none", "resign", "win")) and (book or _MOVE.fullmatch(line)):
                raise PotezaError("“{text}” is not understood", text=excerpt(line))
        except PotezaError as error:
            raise PotezaError("{problem}", problem=at_line(path, index + 1, error.message)) from None
    if not book and _HEADER not in "".join(lines[:3]):
        raise PotezaError("{file} is not a YaneuraOu book.", file=path)
    return book


@functools.lru_cache(maxsize=2)
def _read(path: Path, stamp: object) -> tuple[list[str], dict[str, list[Entry]]]:
    lines = clean_text(TextFile(path).read().decode(errors="surrogateescape")).split("\n")
    return lines, _parse(lines, path)


def _line_of(file: BinaryIO) -> bytes:
    if len(line := file.readline(_LONGEST_LINE + 1)) > _LONGEST_LINE:
        raise PotezaError(
            "{file} has a line that is longer than the limit of {limit} KB.", file=file.name, limit=_LONGEST_LINE >> 10
        )
    return line


def _record_from(file: BinaryIO, offset: int) -> Iterator[str]:
    """The lines of the first position that begins after `offset`."""
    file.seek(offset)
    if offset:
        _line_of(file)
    has_begun = False
    for count, line in enumerate(iter(lambda: _line_of(file), b"")):
        if count > _MOST_LINES_A_POSITION:
            raise PotezaError("{file} is not a YaneuraOu book.", file=file.name)
        if line.startswith(b"sfen"):
            if has_begun:
                return
            has_begun = True
        if has_begun:
            yield line.decode(errors="replace")


class Joseki(Book):
    max_weight = 10**9

    def __init__(self, path: Path) -> None:
        self.path = path
        self._entries("")

    def _entries(self, key: str) -> list[Entry]:
        try:
            status = self.path.stat()
            if status.st_size <= _LARGEST_READ_WHOLE:
                return _read(self.path, (status.st_mtime_ns, status.st_size, status.st_ino))[1].get(key, [])
            with self.path.open("rb") as file:
                return _parse([_HEADER, *self._bisect(file, f"sfen {key} ")], self.path).get(key, [])
        except OSError as error:
            raise unreadable(self.path, error) from error

    def _bisect(self, file: BinaryIO, wanted: str) -> list[str]:
        if _HEADER[:10].encode() not in file.read(100):
            raise PotezaError("{file} is not a YaneuraOu book.", file=self.path)
        low, high = 0, file.seek(0, io.SEEK_END)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if next(_record_from(file, middle), wanted) < wanted else (low, middle)
        return list(_record_from(file, low))

    def _find(self, position: Position) -> tuple[list[Entry], bool]:
        """Returns a position's entries, and whether they are stored turned round (YaneuraOu's FlippedBook)."""
        if entries := self._entries(key := position.key()):
            return entries, False
        entries = self._entries(_flipped_key(key))
        return entries, bool(entries)

    def moves(self, position: Position) -> list[tuple[str, int]]:
        """If all of a position's counts are zero, the book lists its moves best first, so the first gets weight 1."""
        weights: Counter[str] = Counter()
        entries, is_flipped = self._find(position)
        for _, stored, fields in entries:
            move = stored.translate(_FLIPPED_SQUARES) if is_flipped else stored
            if position.legal_move(move):
                weights[move] += _weight(fields)
        if len(weights) > 1 and not weights.total():
            weights[next(iter(weights))] = 1
        return weights.most_common()

    def with_weight(self, position: Position, move: str, weight: int | None) -> bytes:
        (entries, is_flipped), status = self._find(position), self.path.stat()
        move = move.translate(_FLIPPED_SQUARES) if is_flipped else move
        if status.st_size > _LARGEST_READ_WHOLE:
            limit = Message(
                "{file} is larger than the limit of {limit} KB.", file=self.path, limit=_LARGEST_READ_WHOLE >> 10
            )
            raise PotezaError("{problem}", problem=limit)
        lines, book = _read(self.path, (status.st_mtime_ns, status.st_size, status.st_ino))
        old = next((fields for _, one, fields in entries if one == move), [])
        new = [] if weight is None else [" ".join([move, *old[:3], *["none", "0", "0"][len(old) :], str(weight)])]
        if entries:
            place = next((index for index, one, _ in entries if one == move), entries[0][0] + 1)
        else:
            later = (own[0][0] for key, own in book.items() if key > position.key())
            place, new = min(later, default=len(lines) - (not lines[-1])), [f"sfen {position.fen()}", *new]
        gone = {index for index, one, _ in entries if one == move}
        after = [line for index, line in enumerate(lines[place:], place) if index not in gone]
        return "\n".join([*lines[:place], *new, *after]).encode(errors="surrogateescape")


class JosekiBuilder(BookBuilder[tuple[str, str]]):
    def __init__(self) -> None:
        super().__init__()
        self._numbers: dict[str, int] = {}

    def key(self, position: Position, move: str) -> tuple[str, str]:
        self._numbers.setdefault(position.key(), position.number)
        return position.key(), move

    def contents(self) -> bytes:
        lines, key_before = [_HEADER], None
        for (key, move), weight in sorted(self.weights.items(), key=lambda item: (f"{item[0][0]} ", -item[1])):
            if key != key_before:
                key_before = key
                lines.append(f"sfen {key} {self._numbers[key]}")
            lines.append(f"{move} none 0 0 {weight}")
        return "\n".join([*lines, ""]).encode()
