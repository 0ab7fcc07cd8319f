"""Shogi in the library. Pieces return to the board, so every position has a key of its own."""

import zlib

from frontend.game.rules import Position
from frontend.library.storing.coding import Coding

_PLACES = ["", *(file + rank for file in "123456789" for rank in "abcdefghi"), *(f"{piece}*" for piece in "PLNSGBR")]
_NUMBERS = {name: number for number, name in enumerate(_PLACES)}


class ShogiCoding(Coding):
    def code(self, position: Position, move: str) -> int:
        return _NUMBERS[move[:2]] | _NUMBERS[move[2:4]] << 7 | move.endswith("+") << 14

    def move(self, position: Position, code: int) -> str:
        return _PLACES[code & 127] + _PLACES[code >> 7 & 127] + "+" * (code >> 14)

    def after(self, position: Position, code: int) -> Position:
        return position.after(self.move(position, code))

    def index_key(self, position: Position) -> int:
        return zlib.crc32(position.key().encode())
