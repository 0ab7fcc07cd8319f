"""A `.cbh` file with its companions."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from frontend.game.files import MOST_REPORTS, Reading
from frontend.game.tree import Game
from frontend.message import Message, PotezaError, mark
from frontend.rules.chess.databases.binary import Cursor, DamageError, Files, cut_off, damaged
from frontend.rules.chess.databases.chessbase import annotations
from frontend.rules.chess.databases.chessbase.annotations import WHOLE_GAME, Annotations, Item
from frontend.rules.chess.databases.chessbase.lines import grow, movetext
from frontend.rules.chess.databases.chessbase.moves import Moves, decode_moves
from frontend.rules.chess.databases.chessbase.signs import without_signs
from frontend.rules.chess.databases.chessbase.start import read_start
from frontend.rules.chess.databases.chessbase.tags import RECORD_BYTES, UNFINISHED, Header, Tags
from frontend.rules.chess.databases.database import DELETED, Database
from frontend.rules.chess.position import ChessPosition
from frontend.rules.chess.rules import CHESS

_IS_IN_USE, _IS_TEXT, _IS_DELETED = 0x01, 0x02, 0x80
_IS_SET_UP, _MODE_BITS = 0x40, 0x3F
_CHESS960_MODES = (10, 11)
_OTHER_GAMES_MODES = (8, 9, *range(12, 20))
_LONG_NOTES_AT, _LONG_MOVES_AT = slice(0x0C, 0x14), slice(0x1E, 0x26)
"""A record in the `.cbj` file repeats the offsets in 64 bits, which files of over 4 GB need."""
_IF_MISSING = {
    ".cba": mark("{file} is missing, so the games have no comments or symbols. Put it beside the .cbh file."),
    ".cbc": mark("{file} is missing, so the games have no annotators. Put it beside the .cbh file."),
    ".cbs": mark("{file} is missing, so the games have no sources. Put it beside the .cbh file."),
}
_SHORTEST_HEAD = 10
_RECORDS_AT_ONCE = 256
_SAMPLED_GAMES = 1000


class _Decoded(NamedTuple):
    tags: dict[str, str]
    start: ChessPosition | None
    """It is `None` for the usual position."""
    moves: Moves
    notes: Annotations
    damage: list[Message]


class ChessBase(Database):
    def __init__(self, files: Files, decode: Callable[[bytes], str]) -> None:
        super().__init__(files, decode)
        self._headers = files.required(".cbh")
        self._page_number, self._page = -1, b""
        head = self._headers.read(0, RECORD_BYTES)
        if head[0] or int.from_bytes(head[3:5]) != RECORD_BYTES:
            raise PotezaError(
                "{file} is no ChessBase database, or is protected. Open it in ChessBase, and export its games as PGN.",
                file=files.path,
            )
        self.count, declared = self._headers.size // RECORD_BYTES - 1, max(0, int.from_bytes(head[6:10]) - 1)
        if declared > self.count:
            self.problems.append(cut_off(self._headers.name).message)
        elif declared < self.count and not self._record(declared)[0]:
            self.count = declared  # The file has room for more games.
        self._moves, self._notes = files.required(".cbg"), files.optional(".cba")
        self.problems += [
            Message(text, file=files.path.with_suffix(suffix))
            for suffix, text in _IF_MISSING.items()
            if not files.optional(suffix)
        ]
        for file in filter(None, (self._moves, self._notes)):
            with contextlib.suppress(DamageError):
                if max(_SHORTEST_HEAD, int.from_bytes(file.read_up_to(2, 4))) > file.size:
                    self.problems.append(cut_off(file.name).message)
        self._has_long_offsets = max(self._moves.size, self._notes.size if self._notes else 0) >= 2**32
        self._tags = Tags(files, decode, self.problems)

    def left_out_as(self, record: int) -> str | None:
        kind = self._record(record)[0]
        return DELETED if kind & _IS_DELETED else mark("text pages") if kind & _IS_TEXT else None

    def identity(self, record: int) -> bytes:
        return self._record(record)[9:] + self._stored_moves(self._header(record))

    def tags(self, record: int) -> dict[str, str]:
        header = self._header(record)
        tags = self._tags.of(record, header, [])
        if header.notes_at:
            with contextlib.suppress(DamageError):
                for item in self._items(header):
                    if item[0] != WHOLE_GAME:
                        break
                    tags |= annotations.tags_in(item) or {}
        return tags

    def game(self, record: int) -> Reading:
        tags, start, moves, notes, damage = self._decoded(record)
        game = Game(start or CHESS.start(), tags)
        problems = {str(one): (0, one) for one in (*grow(game.root, moves, notes.notes), *damage)}
        return Reading(game, tuple(problems.values())[:MOST_REPORTS], left_out=tuple(notes.left_out))

    def quick_pgn(self, record: int) -> bytes | None:
        tags, start, moves, notes, damage = self._decoded(record)
        if start or damage or moves.problem or notes.left_out:
            return None
        head = "".join([f'[{name} "{value}"]\n' for name, value in tags.items()])
        if head.count('"') != 2 * len(tags) or "\\" in head:
            return None
        return f"{head}\n{movetext(moves, notes.notes)} {tags['Result']}\n\n".encode(errors="replace")

    def sample(self) -> Iterator[bytes]:
        yield from self._tags.sample()
        for record in range(min(self.count, _SAMPLED_GAMES)):
            with contextlib.suppress(DamageError):
                for _, kind, data in () if self.left_out_as(record) else self._items(self._header(record)):
                    if kind in (annotations.TEXT_AFTER, annotations.TEXT_BEFORE) and not data[2:].isascii():
                        yield without_signs(data[2:])

    def _record(self, record: int) -> bytes:
        page, place = divmod(record + 1, _RECORDS_AT_ONCE)
        if page != self._page_number:
            size = _RECORDS_AT_ONCE * RECORD_BYTES
            self._page, self._page_number = self._headers.read_up_to(page * size, size), page
        return self._page[place * RECORD_BYTES : (place + 1) * RECORD_BYTES]

    def _header(self, record: int) -> Header:
        if not (stored := self._record(record))[0] & _IS_IN_USE:
            raise damaged()
        header = Header.of(stored)
        if self._has_long_offsets and len(extra := self._tags.extra(record)) >= _LONG_MOVES_AT.stop:
            moves_at, notes_at = (int.from_bytes(extra[place]) for place in (_LONG_MOVES_AT, _LONG_NOTES_AT))
            return header._replace(moves_at=moves_at, notes_at=notes_at)
        return header

    def _stored_moves(self, header: Header) -> bytes:
        size = int.from_bytes(self._moves.read(header.moves_at, 4)[1:])
        if size < 4 or not header.moves_at:
            raise damaged()
        return self._moves.read(header.moves_at, size)

    def _items(self, header: Header) -> Iterator[Item]:
        return annotations.items_at(self._notes, header.notes_at) if self._notes and header.notes_at else iter(())

    def _decoded(self, record: int) -> _Decoded:
        header, start = self._header(record), None
        damage: list[Message] = []
        tags, data = self._tags.of(record, header, damage), self._stored_moves(header)
        mode, cursor = data[0] & _MODE_BITS, Cursor(data, 4)
        if mode in _OTHER_GAMES_MODES:
            raise DamageError("it is a game of a variant other than chess and Chess960.")
        if data[0] & _IS_SET_UP:
            start = read_start(cursor, mode in _CHESS960_MODES)
        if start and start.rules is not CHESS:
            tags["Variant"] = "Chess960"
        else:
            tags.pop("Variant", None)
        moves = decode_moves(data[cursor.at :], mode, start.board if start else None, header.length)
        notes = Annotations(self.decode)
        if header.notes_at:
            try:
                for item in self._items(header):
                    notes.add(item)
                notes.add_evaluations(moves.main_length)
            except DamageError:
                damage.append(Message("some of its annotations are damaged or cut off."))
            tags |= notes.tags
        if header.result == UNFINISHED and header.verdict:
            notes.add_glyphs(moves.main_length - 1, bytes([header.verdict]))
        return _Decoded(tags, start, moves, notes, damage)
