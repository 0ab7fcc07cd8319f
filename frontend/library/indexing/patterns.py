"""Finds the games that have a pattern, a pawn structure or a manoeuvre. No index helps, so each game is replayed."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from frontend.library.compiled import loader
from frontend.library.compiled.verdicts import MISFITS, NOT_REACHED
from frontend.library.indexing.index import is_usual_chess
from frontend.library.indexing.lockstep import CELLS, PIECES, Lockstep, cell_of, cells_of, number_of
from frontend.library.placements import CHESS, Layout, Manoeuvre, Placement
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.games import UNREAD
from frontend.library.storing.lines import Starts, is_of_family
from frontend.library.storing.segment import moves_of

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels

_GAMES_LIKE_ONE_INDEXED = 20
"""With this, the first few thousand games of a search are done without waiting for the kernels to load."""
_USUAL_START = cells_of("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR")
_COUNTER_BITS = 6
_ENOUGH = 1 << _COUNTER_BITS - 1


class MomentFinder(ABC):
    def __init__(self, layout: Layout, starts: Starts) -> None:
        self._layout, self._starts = layout, starts

    def moments(self, arrays: Arrays, rows: Array) -> Array:
        """Returns for each row the first ply after which the game has what is sought, or `NOT_REACHED`."""
        found, is_usual = np.full(len(rows), NOT_REACHED), is_usual_chess(arrays, rows)
        is_left = arrays["flags"][rows] & UNREAD == 0
        if self._layout is CHESS and (kernels := loader.kernels(len(rows) // _GAMES_LIKE_ONE_INDEXED)):
            usual = rows[is_usual & is_left]
            found[is_usual & is_left] = self._compiled(kernels, moves_of(arrays, usual), usual)
            is_left &= ~is_usual
        if len(left := np.flatnonzero(is_left)):
            left = left[is_of_family(arrays["game"][rows[left]], self._layout.family)]
        if len(left):
            known = {**moves_of(arrays, rows[left]), "game": arrays["game"], "start": arrays["start"]}
            found[left] = self._plain(Lockstep(known, rows[left], self._layout, self._starts))
        return found

    @abstractmethod
    def _compiled(self, kernels: "Kernels", arrays: Arrays, rows: Array) -> Array: ...

    @abstractmethod
    def _plain(self, games: Lockstep) -> Array: ...


class PlacementFinder(MomentFinder):
    """Keeps one sum for each game, to which each piece on each cell adds its weight. A move changes only three terms.

    The sum's lowest bits count the cells that do not fit. Above them are counters of pawns that can only fall, such as
    those on the first three ranks. Each starts so that its top bit, its guard, is cleared once too few are left.
    """

    def __init__(self, placement: Placement, starts: Starts) -> None:
        super().__init__(layout := placement.layout, starts)
        weights = np.zeros((CELLS, PIECES), np.int64)
        for square, pawn in placement.no_pawns:
            weights[cell_of(layout, square), number_of(layout, pawn)] = 1
        for square, piece in placement.pieces.items():
            weights[cell_of(layout, square)] = np.arange(PIECES) != number_of(layout, piece)
        self._base = self._guards = 0
        shift = MISFITS.bit_length()
        for pawn, home, step in (("P", 1, 1), ("p", 6, -1)) if layout is CHESS else ():
            wanted = {square for square, piece in placement.pieces.items() if piece == pawn}
            behind = ({at for at in layout.squares() if (at[1] - home) * step <= ranks} for ranks in (1, 2, 6))
            for squares in ({at for at in wanted if at[1] == home}, *behind):
                weights[[cell_of(layout, at) for at in squares], number_of(layout, pawn)] += 1 << shift
                self._base += max(0, _ENOUGH - len(wanted & squares)) << shift
                self._guards |= _ENOUGH << shift
                shift += _COUNTER_BITS
        self._weights = weights.ravel()

    def _sums(self, boards: Array) -> Array:
        sums: Array = self._base + self._weights[np.arange(CELLS) * PIECES + boards].sum(axis=-1)
        return sums

    def _compiled(self, kernels: "Kernels", arrays: Arrays, rows: Array) -> Array:
        return kernels.find_placement(
            arrays, rows, _USUAL_START, self._weights, int(self._sums(_USUAL_START)), self._guards
        )

    def _plain(self, games: Lockstep) -> Array:
        weights, sums = self._weights, self._sums(games.starts)[games.start_of_game]
        found = np.where(sums & MISFITS, NOT_REACHED, 0)
        games.is_over |= found == 0
        for ply, shifts in games.plies():
            origins, targets = shifts.origins * PIECES, shifts.targets * PIECES
            lifting = weights[origins] - weights[origins + shifts.lifted]
            np.add.at(
                sums, shifts.games, lifting + weights[targets + shifts.placed] - weights[targets + shifts.victims]
            )
            now = sums[shifts.games]
            found[reached := shifts.games[now & MISFITS == 0]] = ply
            games.is_over[reached] = games.is_over[shifts.games[now & self._guards != self._guards]] = True
        return found


class ManoeuvreFinder(MomentFinder):
    """Each piece carries a set of bits. Bit n says that its last n moves were the manoeuvre's first n."""

    def __init__(self, manoeuvre: Manoeuvre, starts: Starts) -> None:
        super().__init__(layout := manoeuvre.layout, starts)
        self._first, self._kind = cell_of(layout, manoeuvre.path[0]), number_of(layout, manoeuvre.kind) >> 1
        self._last = 1 << len(manoeuvre.path) - 1
        self._steps = np.zeros(CELLS, np.int64)
        """For each cell, the bits of the steps that end on it."""
        for step, square in enumerate(manoeuvre.path[1:], 1):
            self._steps[cell_of(layout, square)] |= 1 << step

    def _compiled(self, kernels: "Kernels", arrays: Arrays, rows: Array) -> Array:
        return kernels.find_manoeuvre(arrays, rows, _USUAL_START, self._steps, self._first, self._kind, self._last)

    def _plain(self, games: Lockstep) -> Array:
        found, carried = np.full(len(games.is_over), NOT_REACHED), np.zeros(len(games.is_over) * CELLS, np.int32)
        for ply, shifts in games.plies():
            moved = (
                shifts.origins != shifts.targets
            )  # A null move moves no piece, and castling in Chess960 may move one.
            which, origins, targets, lifted = (one[moved] for one in shifts[:4])
            begins = (origins == self._first) & (lifted >> 1 == self._kind)
            bits = (carried[which * CELLS + origins] | begins) << 1 & self._steps[targets]
            carried[which * CELLS + targets] = bits
            found[reached := which[bits >= self._last]] = ply
            games.is_over[reached] = True
        return found
