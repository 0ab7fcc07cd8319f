"""Shogi in the library. Pieces return to the board, so every position has a key of its own."""

import functools
import struct
import zlib
from collections.abc import Iterable, Sequence

from frontend.game.rules import Position
from frontend.library.storing.coding import Coding

_PLACES = ["", *(file + rank for file in "123456789" for rank in "abcdefghi"), *(f"{piece}*" for piece in "PLNSGBR")]
_NUMBERS = {name: number for number, name in enumerate(_PLACES)}


@functools.cache
def _code(move: str) -> int:
    return _NUMBERS[move[:2]] | _NUMBERS[move[2:4]] << 7 | move.endswith("+") << 14


@functools.cache
def _move(code: int) -> str:
    return _PLACES[code & 127] + _PLACES[code >> 7 & 127] + "+" * (code >> 14)


def encoded_moves(moves: Sequence[str]) -> bytes:
    """Returns a main line as the library stores it. A shogi move's code does not depend on the position."""
    return struct.pack(f"<{len(moves)}H", *map(_code, moves))


class ShogiCoding(Coding):
    def code(self, position: Position, move: str) -> int:
        return _code(move)

    def move(self, position: Position, code: int) -> str:
        return _move(code)

    def after(self, position: Position, code: int) -> Position:
        return position.after(_move(code))

    def index_key(self, position: Position) -> int:
        return zlib.crc32(position.key().encode())

    def index_keys(self, start: Position, codes: Iterable[int]) -> set[int]:
        from frontend.rules.shogi.position import shogi_position

        return {zlib.crc32(key.encode()) for key in shogi_position(start).keys_along(map(_move, codes))}
