"""Reading a .si4 database. Each game is turned into PGN, which the usual readers then check."""

import functools
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from frontend.game.files import Reading
from frontend.message import Message, PotezaError, mark
from frontend.rules import limits
from frontend.rules.chess.databases.binary import Cursor, DamageError, Files, cut_off, damaged
from frontend.rules.chess.databases.database import DELETED, Database
from frontend.rules.chess.databases.scid.marks import with_usual_marks
from frontend.rules.chess.databases.scid.moves import COMMENT, read_moves, start_of, usual_start
from frontend.rules.chess.databases.scid.names import read_names
from frontend.rules.chess.pgn.reader import read_game
from frontend.rules.chess.pgn.writer import tag_line

_SIGNATURE = b"Scid.si\0"
_FIRST_VERSION, _LAST_VERSION = 300, 400
_HEADER_BYTES, _OLD_HEADER_BYTES = 182, 128
_ENTRY = struct.Struct(">IHBH BHH BHHH HHIHH 14x")
_ADDED_BYTE = 6
"""Version 400 put a byte here, with the highest bit of the game's length and the user's own flags."""
_IS_DELETED = 8
_FLAGS = dict(enumerate("WBMENPTKQ!?U123456", 4))
_RESULTS = ("*", "1-0", "0-1", "1/2-1/2")
_RATINGS = dict(enumerate(("Elo", "Rating", "Rapid", "ICCF", "USCF", "DWZ", "ECF")))
_LONGEST_TAG = 240
_COMMON_TAGS = dict(
    enumerate(
        ("WhiteCountry", "BlackCountry", "Annotator", "PlyCount", "EventDate", "Opening", "Variation", "", "Source"),
        _LONGEST_TAG + 1,
    )
)
"""One byte stands for each of these names. The codes that are missing here stand for SetUp, or for nothing."""
_PACKED_EVENT_DATE = 255
_NOT_FROM_THE_GAME = frozenset(("fen", "setup", "event", "site", "date", "round", "white", "black", "result"))
_SAMPLED_GAMES = 2000
_KEPT_TEXTS = 2**15


class _Entry(NamedTuple):
    """The numbers of the names have their highest bits apart, in `high_players` and `high_others`."""

    offset: int
    length: int
    added: int
    flags: int
    high_players: int
    white: int
    black: int
    high_others: int
    event: int
    site: int
    round: int
    result_and_counts: int
    eco: int
    dates: int
    white_rating: int
    black_rating: int


class ScidDatabase(Database):
    def __init__(self, files: Files, decode: Callable[[bytes], str]) -> None:
        super().__init__(files, decode)
        self._index = index = files.required(".si4")
        header = Cursor(index.read_up_to(0, _HEADER_BYTES))
        if not _SIGNATURE.startswith(header.data[: len(_SIGNATURE)]):
            raise PotezaError("{file} is not a Scid database, or its beginning is damaged.", file=index.name)
        header.take(len(_SIGNATURE))
        version, _, count = header.big(2), header.take(4), header.big(3)
        if not _FIRST_VERSION <= version <= _LAST_VERSION:
            raise PotezaError(
                "{file} is from a version of Scid that Poteza does not know. Export its games as PGN there.",
                file=index.name,
            )
        self._is_old = version < _LAST_VERSION
        self._first = _OLD_HEADER_BYTES if self._is_old else _HEADER_BYTES
        self._entry_bytes = _ENTRY.size - self._is_old
        self.count = min(count, max(0, index.size - self._first) // self._entry_bytes)
        if count and not self.count:
            raise cut_off(index.name)
        if self.count < count:
            self.problems.append(cut_off(index.name).message)
        self._games, names = files.required(".sg4"), files.required(".sn4")
        try:
            self._names, is_whole = read_names(names.read_up_to(0, limits.MAX_GAME_BYTES))
        except DamageError:
            self._names, is_whole = [[], [], [], []], False
        if not is_whole:
            problem = Message("{file} is cut off or damaged, so names are missing or wrong.", file=names.name)
            self.problems.append(problem)
        self._text = functools.lru_cache(_KEPT_TEXTS)(decode)
        self._last: tuple[int, _Entry] | None = None
        if self.count:  # The last game is the likeliest to lie last in its file, and to have the newest names.
            last = self._entry(self.count - 1)
            if last.offset + last.length > self._games.size:
                self.problems.append(cut_off(self._games.name).message)
            if is_whole and any(number >= len(own) for own, number in self._places_of_names(last)):
                text = mark("{file} is older than the games or from another database, so names are missing or wrong.")
                self.problems.append(Message(text, file=names.name))

    def left_out_as(self, record: int) -> str | None:
        return DELETED if self._entry(record).flags & _IS_DELETED else None

    def identity(self, record: int) -> bytes:
        entry = self._entry(record)
        return b"\0".join([*self._names_of(entry), b"%d" % entry.dates, self._data(entry)])

    def tags(self, record: int) -> dict[str, str]:
        entry = self._entry(record)
        tags = self._index_tags(entry)
        try:
            self._read_start(self._data(entry), tags)
        except DamageError:
            return self._index_tags(entry)
        return tags

    def game(self, record: int) -> Reading:
        text, problem = self._pgn(record)
        reading = read_game(text)
        return replace(reading, damage=((0, problem),)) if problem and not reading.damage else reading

    def quick_pgn(self, record: int) -> bytes | None:
        text, problem = self._pgn(record)
        return None if problem else text.encode(errors="replace")

    def sample(self) -> Iterator[bytes]:
        """The comments come first, since a sentence says more about its code page than a name does."""
        for record in range(0, self.count, 1 + self.count // _SAMPLED_GAMES):
            entry = self._entry(record)
            if (
                entry.result_and_counts & 0xF0
            ):  # These bits count the comments, which follow the last code of the moves.
                yield self._data(entry).rpartition(b"\x0f")[2]
        yield from (name for names in self._names for name in names if not name.isascii())

    def _entry(self, record: int) -> _Entry:
        if self._last is None or self._last[0] != record:
            data = self._index.read(self._first + record * self._entry_bytes, self._entry_bytes)
            if self._is_old:
                data = data[:_ADDED_BYTE] + b"\0" + data[_ADDED_BYTE:]
            self._last = record, _Entry._make(_ENTRY.unpack(data))
        return self._last[1]

    def _data(self, entry: _Entry) -> bytes:
        return self._games.read(entry.offset, entry.length | entry.added >> 7 << 16)

    def _places_of_names(self, entry: _Entry) -> tuple[tuple[list[bytes], int], ...]:
        players, events, sites, rounds = self._names
        return (
            (events, entry.high_others >> 5 << 16 | entry.event),
            (sites, (entry.high_others >> 2 & 7) << 16 | entry.site),
            (rounds, (entry.high_others & 3) << 16 | entry.round),
            (players, entry.high_players >> 4 << 16 | entry.white),
            (players, (entry.high_players & 15) << 16 | entry.black),
        )

    def _names_of(self, entry: _Entry) -> tuple[bytes, ...]:
        places = self._places_of_names(entry)
        return tuple([names[number] if number < len(names) else b"?" for names, number in places])

    def _index_tags(self, entry: _Entry) -> dict[str, str]:
        event, site, round_name, white, black = map(self._text, self._names_of(entry))
        date, result = entry.dates & 0xFFFFF, _RESULTS[entry.result_and_counts >> 12 & 3]
        tags = {"Event": event, "Site": site, "Date": _date(date), "Round": round_name}
        tags["White"], tags["Black"], tags["Result"] = white, black, result
        for side, rating in (("White", entry.white_rating), ("Black", entry.black_rating)):
            if rating & 0xFFF:
                tags[side + _RATINGS.get(rating >> 12, "Elo")] = str(rating & 0xFFF)
        if entry.eco:
            tags["ECO"] = _eco(entry.eco)
        years = entry.dates >> 29  # The event's year is counted from four years before the game's.
        if years and (event_date := max(0, (date >> 9) + years - 4) << 9 | entry.dates >> 20 & 511):
            tags["EventDate"] = _date(event_date)
        if (flags := (entry.added & 63) << 16 | entry.flags) >> min(_FLAGS):
            tags["ScidFlags"] = "".join(letter for bit, letter in _FLAGS.items() if flags >> bit & 1)
        return tags

    def _read_start(self, data: bytes, tags: dict[str, str]) -> bytes:
        """Adds the tags that are stored with the game, and its FEN if it has one. Returns the bytes after them."""
        at = 0
        try:
            while code := data[at]:
                start = at + 1 + (code if code <= _LONGEST_TAG else 0)
                if code == _PACKED_EVENT_DATE:
                    at = start + 3
                    tags.setdefault("EventDate", _date(int.from_bytes(data[start:at]) & 0xFFFFF))
                    continue
                name = _tag_name(data[at + 1 : start]) if code <= _LONGEST_TAG else _COMMON_TAGS.get(code)
                at = start + 1 + data[start]
                if name and name not in tags:
                    tags[name] = self._text(data[start + 1 : at])
            has_fen = data[at + 1] & 1
        except IndexError:
            raise damaged() from None
        rest = Cursor(data, at + 2)
        if has_fen:
            tags["SetUp"], tags["FEN"] = "1", rest.until_zero().decode("ascii", "replace")
        return data[rest.at :]

    def _pgn(self, record: int) -> tuple[str, Message | None]:
        """Returns as much of the game as can be decoded, and what is wrong with the rest."""
        entry, words, problem, comments = self._entry(record), list[str](), None, b""
        tags = self._index_tags(entry)
        moves = self._read_start(self._data(entry), tags)
        start = start_of(tags["FEN"]) if "FEN" in tags else usual_start()
        try:
            comments = read_moves(moves, start, words)
        except DamageError as error:
            problem = error.message
        text = " ".join(words)
        if comments or COMMENT in text:
            parts, texts = text.split(COMMENT), comments.split(b"\0")[:-1]
            if len(parts) != len(texts) + 1:
                problem = problem or Message("some of its comments are damaged.")
            written = [self._comment(one) for one in texts[: len(parts) - 1]] + [""] * len(parts)
            text = "".join(part + comment for part, comment in zip(parts, written, strict=False))
        return f"{_tag_lines(tags)}\n{text} {tags['Result']}\n\n", problem

    def _comment(self, data: bytes) -> str:
        return "{" + with_usual_marks(self.decode(data)).replace("{", "(").replace("}", ")") + "}"


def _tag_lines(tags: dict[str, str]) -> str:
    values = "".join(tags.values())
    if '"' in values or "\\" in values or not values.isprintable():
        return "".join(f"{tag_line(*tag)}\n" for tag in tags.items())
    return "".join([f'[{name} "{value}"]\n' for name, value in tags.items()])


@functools.lru_cache(1000)
def _tag_name(stored: bytes) -> str:
    """Returns a name that PGN allows, or nothing for a tag whose value is stored elsewhere."""
    name = re.sub(rb"\W", b"_", stored).decode()
    return "" if name.lower() in _NOT_FROM_THE_GAME else (name if name[:1].isalpha() else f"Tag{name}")[:60]


@functools.lru_cache(_KEPT_TEXTS)
def _date(date: int) -> str:
    parts = ((date >> 9, 4), (date >> 5 & 15, 2), (date & 31, 2))
    return ".".join(f"{value:0{digits}}" if value else "?" * digits for value, digits in parts)


@functools.cache
def _eco(code: int) -> str:
    """Scid divides each code further, by a small letter and then by a digit from 1 to 4."""
    basic, further = divmod(code - 1, 131)
    letter, digit = divmod(further - 1, 5)
    return f"{chr(ord('A') + basic // 100)}{basic % 100:02}" + (
        f"{chr(ord('a') + letter)}{digit or ''}" if further else ""
    )
