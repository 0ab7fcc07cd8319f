"""Main lines as stored codes, and the way from the codes back to positions."""

import functools
import struct
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from frontend.game.rules import Position
from frontend.game.tree import Game
from frontend.game_specs import SPEC_OF, SPEC_OF_CODE, SPECS
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import Catalogue
from frontend.library.storing.chess_coding import ChessCoding
from frontend.library.storing.coding import Coding, start_position
from frontend.library.storing.shogi_coding import ShogiCoding

CHESS_CODE = SPEC_OF["chess"].code
_CODINGS = {"chess": ChessCoding(), "shogi": ShogiCoding()}


def family_of(code: int) -> str:
    """Returns the family of the game that a value of the column `game` stands for."""
    return SPEC_OF_CODE[code].family.name


def is_of_family(codes: Array, family: str) -> Array:
    """Says for each value of the column `game` whether it stands for a game of this family."""
    return np.isin(codes, [spec.code for spec in SPECS if spec.family.name == family])


def coding_of(position: Position) -> Coding:
    return _CODINGS[position.rules.family]


def encoded_line(game: Game) -> bytes:
    line, coding = game.main_line, coding_of(game.root.position)
    codes = [coding.code(before.position, node.position.move) for before, node in pairwise(line)]
    return struct.pack(f"<{len(codes)}H", *codes)


def positions(start: Position, codes: Iterable[int]) -> Iterator[Position]:
    """The start and each position after it."""
    coding, position = coding_of(start), start
    yield start
    for code in codes:
        yield (position := coding.after(position, code))


class Starts:
    """The positions that the columns `game` and `start` stand for."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def position(self, game: int, start: int) -> Position:
        return start_of(int(game), self._catalogue.texts([int(start)])[start] if start else "")

    def texts(self, starts: Array) -> dict[int, str]:
        """The catalogue is not asked about the usual start, so for such games any thread may call this."""
        return self._catalogue.texts(starts.tolist()) if starts.any() else {0: ""}


@functools.lru_cache(2000)
def start_of(game: int, text: str) -> Position:
    return start_position(SPEC_OF_CODE[game].name, text)
