"""A game's tags: from its records in the `.cbh` and `.cbj` files, and from the lists of names that they refer to."""

import struct
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from frontend.message import Message
from frontend.rules.chess.databases.binary import BinaryFile, DamageError, Files, cut_off
from frontend.rules.chess.databases.chessbase.tables import COUNTRIES

RECORD_BYTES = 46
UNFINISHED = 3
_PLAYED = [{"Result": result} for result in ("0-1", "1/2-1/2", "1-0")]
RESULTS = (
    *_PLAYED,
    {"Result": "*"},
    *(tags | {"Termination": "forfeit"} for tags in _PLAYED),
    {"Result": "*", "ResultText": "0-0"},
)

_FIRST_CHESS960 = 65536 - 960
"""From this number on, the field for the ECO code has the number of a start position."""
_EVENT_TYPES = dict(enumerate(("game", "match", "tourn", "swiss", "team", "k.o.", "simul", "schev"), 1))
_SPEEDS = {0x20: "(blitz)", 0x40: "(rapid)", 0x80: "(corr)"}
_ROMAN = dict(enumerate(("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"), 1))
_LIST_HEAD = struct.Struct("<I4xII8xI")
_LIST_MARK = 1234567890
_TREE_BYTES = 9
"""Each record of a list begins with its place in a search tree."""
_COUNTER_BYTES = 8
"""Each record ends with the number of the games that refer to it, and with the first of them."""
_LARGEST_RECORD = 4096
_EXTRA_HEAD = struct.Struct("<4xII20x")
_GAME_TAG_AT = 0x74
_CACHED_PLAYERS, _CACHED_OTHERS = 2**16, 2**11

_PLAYER = struct.Struct("<30s20s")
_EVENT = struct.Struct("<40s30sIBBBxBxB")
_ANNOTATOR = struct.Struct("<45s")
_SOURCE = struct.Struct("<25s16sIIBB")
_TEAM = struct.Struct("<45sI5xB")
_GAME_TAG = struct.Struct("<" + "200s" * 6)
_HEADER = struct.Struct(">xII" + "3s" * 6 + "BBBBHHH8xB")


class Header(NamedTuple):
    """A game's record in the `.cbh` file. The fields of three bytes are numbers too."""

    moves_at: int
    notes_at: int
    """It is 0 for a game without annotations."""
    white: bytes
    black: bytes
    event: bytes
    annotator: bytes
    source: bytes
    date: bytes
    result: int
    verdict: int
    """The symbol that stands for the result of an unfinished line."""
    round: int
    board: int
    white_elo: int
    black_elo: int
    eco: int
    length: int
    """The main line's number of full moves, up to 255."""

    @staticmethod
    def of(record: bytes) -> "Header":
        return Header._make(_HEADER.unpack_from(record))


def player_name(last: str, first: str) -> str:
    return ", ".join(filter(None, (last.strip(), first.strip()))) or "?"


@lru_cache(_CACHED_OTHERS)
def _date(packed: int) -> str:
    year, month, day = packed >> 9 & 0xFFF, packed >> 5 & 15, packed & 31
    return f"{year:04}.".replace("0000", "????") + f"{month:02}.{day:02}".replace("00", "??")


def _without_empty(**tags: object) -> dict[str, str]:
    return {name: str(value) for name, value in tags.items() if value}


class _List:
    """A file of players, events or the like, in records of one size. Older versions have shorter records."""

    def __init__(self, file: BinaryFile | None, layout: struct.Struct, problems: list[Message]) -> None:
        self._file, self._layout = file, layout
        self.count = self._start = self._size = 0
        if file:
            count, mark, size, extra = _LIST_HEAD.unpack(file.read_up_to(0, _LIST_HEAD.size).ljust(_LIST_HEAD.size))
            if mark != _LIST_MARK or size > _LARGEST_RECORD:
                problems.append(Message("{file} is damaged, so its names are left out.", file=file.name))
                self._file = None
                return
            self._start, self._size = _LIST_HEAD.size + extra + _TREE_BYTES, size
            self.count = max(0, (file.size - _LIST_HEAD.size - extra) // (size + _TREE_BYTES))
            if self.count < count:
                problems.append(cut_off(file.name).message)

    def __getitem__(self, number: int) -> tuple[Any, ...]:
        at = self._start + number * (self._size + _TREE_BYTES)
        data = self._file.read(at, self._size)[:-_COUNTER_BYTES] if self._file else b""
        return self._layout.unpack_from(data.ljust(self._layout.size, b"\0"))

    def texts(self, most: int) -> Iterator[bytes]:
        for number in range(min(most, self.count)):
            yield b" ".join(field.partition(b"\0")[0] for field in self[number] if isinstance(field, bytes))


class Tags:
    def __init__(self, files: Files, decode: Callable[[bytes], str], problems: list[Message]) -> None:
        """It adds to `problems` what is wrong with the lists."""
        self._decode = decode
        self._players = _List(files.required(".cbp"), _PLAYER, problems)
        self._events = _List(files.required(".cbt"), _EVENT, problems)
        self._annotators = _List(files.optional(".cbc"), _ANNOTATOR, problems)
        self._sources = _List(files.optional(".cbs"), _SOURCE, problems)
        self._teams = _List(files.optional(".cbe"), _TEAM, problems)
        self._game_tags = _List(files.optional(".cbl"), _GAME_TAG, problems)
        self._extras = files.optional(".cbj")
        head = self._extras.read_up_to(0, _EXTRA_HEAD.size) if self._extras else b""
        self._extra_bytes, self._extra_count = _EXTRA_HEAD.unpack(head.ljust(_EXTRA_HEAD.size, b"\0"))
        if self._extras and self._extras.size < _EXTRA_HEAD.size + self._extra_count * self._extra_bytes:
            problems.append(cut_off(self._extras.name).message)
        self._player = lru_cache(_CACHED_PLAYERS)(self._read_player)
        self._event, self._annotator, self._source, self._team, self._game_tag = (
            lru_cache(_CACHED_OTHERS)(read)
            for read in (
                self._read_event,
                self._read_annotator,
                self._read_source,
                self._read_team,
                self._read_game_tag,
            )
        )

    def extra(self, record: int) -> bytes:
        """Returns a game's record in the `.cbj` file. It is shorter in older versions, and may be missing."""
        if not self._extras or record >= self._extra_count:
            return b""
        at = _EXTRA_HEAD.size + record * self._extra_bytes
        return self._extras.read_up_to(at, min(self._extra_bytes, _GAME_TAG_AT + 4))

    def of(self, record: int, header: Header, damage: list[Message]) -> dict[str, str]:
        """A name that cannot be read adds to `damage`, and the other tags are still returned."""
        tags = {"Event": "?", "Site": "?", "Date": _date(int.from_bytes(header.date))}
        tags["Round"] = f"{header.round or '?'}.{header.board}" if header.board else str(header.round or "?")
        for side, player in (("White", header.white), ("Black", header.black)):
            try:
                tags[side] = self._player(player)
            except DamageError as error:
                tags[side] = "?"
                damage.append(error.message)
        tags |= RESULTS[header.result if header.result < len(RESULTS) else UNFINISHED]
        if header.eco >= _FIRST_CHESS960:
            tags["Variant"] = "Chess960"
        elif 0 <= (code := header.eco // 128 - 1) < 500:
            tags["ECO"] = f"{'ABCDE'[code // 100]}{code % 100:02}"
        if header.white_elo:
            tags["WhiteElo"] = str(header.white_elo)
        if header.black_elo:
            tags["BlackElo"] = str(header.black_elo)
        lists = (self._event, header.event), (self._annotator, header.annotator), (self._source, header.source)
        for read, number in lists:
            try:
                tags |= read(number)
            except DamageError as error:
                damage.append(error.message)
        try:
            if extra := self.extra(record):
                tags |= self._team("White", extra[:4])
                tags |= self._team("Black", extra[4:8])
                tags |= self._game_tag(extra[_GAME_TAG_AT:])
        except DamageError as error:
            damage.append(error.message)
        return tags

    def sample(self) -> Iterator[bytes]:
        yield from self._players.texts(3000)
        yield from self._events.texts(600)

    def _text(self, field: bytes) -> str:
        """What follows the zero byte is left over from earlier contents."""
        return " ".join(self._decode(field.partition(b"\0")[0]).split())

    def _read_player(self, number: bytes) -> str:
        return player_name(*map(self._text, self._players[int.from_bytes(number)]))

    def _read_event(self, number: bytes) -> dict[str, str]:
        title, place, date, kind, teams, country, category, rounds = self._events[int.from_bytes(number)]
        name = _EVENT_TYPES.get(kind & 31, "")
        name = f"team-{name}".rstrip("-") if teams & 1 and name != "team" else name
        return _without_empty(
            Event=self._text(title),
            Site=self._text(place),
            EventDate=date and _date(date),
            EventType=" ".join([name, *(speed for bit, speed in _SPEEDS.items() if kind & bit)]).strip(),
            EventRounds=rounds,
            EventCountry=COUNTRIES.get(country),
            EventCategory=category,
        )

    def _read_annotator(self, number: bytes) -> dict[str, str]:
        return _without_empty(Annotator=self._text(self._annotators[int.from_bytes(number)][0]))

    def _read_source(self, number: bytes) -> dict[str, str]:
        title, publisher, published, date, version, quality = self._sources[int.from_bytes(number)]
        title, publisher = self._text(title), self._text(publisher)
        return _without_empty(
            SourceTitle=title,
            Source=publisher,
            SourceDate=(title or publisher) and published and _date(published),
            SourceVersion=version,
            SourceVersionDate=date and _date(date),
            SourceQuality=quality,
        )

    def _read_team(self, side: str, number: bytes) -> dict[str, str]:
        """Having no team is stored as the highest number."""
        if len(number) < 4 or int.from_bytes(number) >= self._teams.count:
            return {}
        title, rank, country = self._teams[int.from_bytes(number)]
        name = self._text(title) and f"{self._text(title)} {_ROMAN.get(rank, rank or '')}".strip()
        return _without_empty(**{f"{side}Team": name, f"{side}TeamCountry": name and COUNTRIES.get(country)})

    def _read_game_tag(self, number: bytes) -> dict[str, str]:
        """The tag has a title in each of several languages, of which the first is taken."""
        if len(number) < 4 or int.from_bytes(number) >= self._game_tags.count:
            return {}
        return _without_empty(GameTag=next(filter(None, map(self._text, self._game_tags[int.from_bytes(number)])), ""))
