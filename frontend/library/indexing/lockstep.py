"""Replays many games at once with numpy, a ply of all of them at a time. It needs neither numba nor a game's rules.

A board is a row of cells. They are numbered as a move's code numbers the squares, and a few more lie off the board.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from frontend.game.rules import Square
from frontend.library import interruption
from frontend.library.placements import CHESS, Layout, read_pattern
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.lines import Starts
from frontend.pogon.compiled.chess.state import CASTLING, EN_PASSANT, PROMOTION

CELLS = 90
PIECES = 32
"""Every piece's number is below this one, and an empty cell has 0."""
_OFF_THE_BOARD = CELLS - 1
_FIRST_HAND = 82
_DROPPED = np.array([2 + 2 * "PLNSBRG".index(kind) for kind in "PLNSGBR"], np.uint8)
_PROMOTED = 16
"""What promotion adds to the number of a shogi piece."""


def cell_of(layout: Layout, square: Square) -> int:
    column, row = square
    return 8 * row + column if layout is CHESS else 81 - 9 * column - row


def number_of(layout: Layout, piece: str) -> int:
    return 2 + 2 * layout.kinds.index(piece.upper()) + piece.islower()


def cells_of(fen: str) -> Array:
    layout, pieces, _ = read_pattern(fen)
    cells = np.zeros(CELLS, np.uint8)
    for square, piece in pieces.items():
        cells[cell_of(layout, square)] = number_of(layout, piece)
    return cells


class Shifts(NamedTuple):
    """The pieces that one ply has moved. Castling moves two, and en passant also moves a pawn off the board."""

    games: Array
    origins: Array
    targets: Array
    lifted: Array
    placed: Array
    victims: Array


class Lockstep:
    def __init__(self, arrays: Arrays, rows: Array, layout: Layout, starts: Starts) -> None:
        """All the rows must be games of the layout's family."""
        kinds, which = np.unique_inverse(arrays["start"][rows].astype(np.int64) << 8 | arrays["game"][rows])
        positions = [starts.position(kind & 255, kind >> 8) for kind in kinds.tolist()]
        self.starts = np.array([cells_of(one.fen()) for one in positions])
        self.start_of_game = which
        self.is_over = np.zeros(len(rows), bool)
        """The caller sets this for the games that it needs no more of."""
        self._sides = np.array([one.side for one in positions], np.uint8)[which]
        self._cells = self.starts[which].ravel()
        self._layout, self._moves = layout, arrays["moves"]
        self._begins = arrays["move_offsets"][rows].astype(np.int64)
        self._lengths = arrays["move_offsets"][rows + 1] - self._begins

    def plies(self) -> Iterator[tuple[int, Shifts]]:
        """Yields each ply's number, from 1 on, once it has been played."""
        games, ply = np.arange(len(self.is_over)), 0
        while len(games := games[~self.is_over[games] & (self._lengths[games] > ply)]):
            interruption.check()
            codes = self._moves[self._begins[games] + ply]
            yield (
                ply + 1,
                self._play_chess(games, codes) if self._layout is CHESS else self._play_shogi(games, codes, ply),
            )
            ply += 1

    def _play_chess(self, games: Array, codes: Array) -> Shifts:
        origins, targets, kinds = codes & 63, codes >> 6 & 63, codes >> 12
        special = np.flatnonzero(kinds)
        castled, passed, promoted = (
            special[test]
            for test in (kinds[special] == CASTLING, kinds[special] == EN_PASSANT, kinds[special] > PROMOTION)
        )
        if len(castled) or len(passed):
            rooks = targets[castled]  # In the code of castling, the king takes its own rook.
            is_short, corners = rooks > origins[castled], rooks & 56
            targets[castled] = corners + 2 + 4 * is_short
            games = np.concatenate([games, games[castled], games[passed]])
            origins = np.concatenate([origins, rooks, targets[passed] ^ 8])
            targets = np.concatenate([targets, corners + 3 + 2 * is_short, np.full(len(passed), _OFF_THE_BOARD)])
        lifted = self._cells[games * CELLS + origins]
        placed = lifted.copy()
        placed[promoted] += (2 * (kinds[promoted] - PROMOTION)).astype(np.uint8)
        return self._shift(games, origins, targets, lifted, placed)

    def _play_shogi(self, games: Array, codes: Array, ply: int) -> Shifts:
        origins, targets = codes & 127, codes >> 7 & 127
        lifted = self._cells[games * CELLS + origins]
        placed = lifted + (_PROMOTED * (codes >> 14)).astype(np.uint8)
        drops = np.flatnonzero(origins >= _FIRST_HAND)
        placed[drops] = _DROPPED[origins[drops] - _FIRST_HAND] + (self._sides[games[drops]] ^ ply & 1)
        return self._shift(games, origins, targets, lifted, placed)

    def _shift(self, games: Array, origins: Array, targets: Array, lifted: Array, placed: Array) -> Shifts:
        firsts = games * CELLS
        self._cells[firsts + origins] = 0
        victims = self._cells[places := firsts + targets]
        self._cells[places] = placed
        return Shifts(games, origins, targets, lifted, placed, victims)
