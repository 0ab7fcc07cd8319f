"""Reads the coordinates along a board's edges, and the symbol or word next to it that says who moves."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from frontend.game.outcome import Side
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.grid import Grid
from frontend.scan.vision.network import Layer, Network, log_shares

SQUARE_PIXELS, MARGIN, STRIDE = 48, 1.5, 8
"""The margin around the board is measured in squares. The network answers for each `STRIDE` pixels."""
NOTHING, FIRST_RANK, FIRST_FILE, WHITE_MARK, BLACK_MARK = 0, 1, 9, 17, 18
NETWORK = Network(
    "margins",
    (Layer(16), Layer(32, stride=2), Layer(64, stride=2), Layer(64), Layer(64), Layer(19, kernel=1, padding=0)),
)

_STEPS = SQUARE_PIXELS // STRIDE
_OUTSIDE = round(MARGIN * _STEPS)
_DEPTH = _OUTSIDE + _STEPS // 2 + 1
_LEAST_COORDINATES = 2.5
_SURE_MARK, _CLEAR_LEAD = 0.65, 0.5
_PAPER = 170


class Margins(NamedTuple):
    is_flipped: bool | None
    side: Side | None


def read_margins(view: Array, grid: Grid, neighbours: Iterable[Grid]) -> Margins:
    """`view` shows the grid's board with its margin. A mark belongs to the board that is nearest to it."""
    shares = np.zeros((len(view) // STRIDE,) * 2 + (BLACK_MARK + 1,), np.float32)
    for steps, pixels in ((np.s_[:_DEPTH], np.s_[: _DEPTH * STRIDE]), (np.s_[-_DEPTH:], np.s_[-_DEPTH * STRIDE :])):
        shares[:, steps] = np.exp(log_shares(NETWORK.run(view[:, pixels])[1]))
        shares[steps] = np.exp(log_shares(NETWORK.run(view[pixels])[1]))
    points = grid.points(np.indices(shares.shape[:2]).T / _STEPS - MARGIN)
    for neighbour in neighbours:
        shares[neighbour.distances(points) < grid.distances(points)] = 0
    # Each strip is turned so that it runs along its first axis, with the board's side last.
    above, below, before, after = (
        one[:, :_DEPTH] for one in (shares.swapaxes(0, 1), shares[::-1].swapaxes(0, 1), shares, shares[:, ::-1])
    )
    lead = sum(_rising(strip, FIRST_FILE) for strip in (above, below))
    lead -= sum(_rising(strip, FIRST_RANK) for strip in (before, after))
    is_flipped = bool(lead < 0) if abs(lead) >= _LEAST_COORDINATES else None
    is_on_paper = np.median(view[:, : _OUTSIDE * STRIDE]) > _PAPER  # A program's buttons could pass for marks.
    return Margins(is_flipped, _marked_side((above, below), (before, after)) if is_on_paper else None)


def _rising(strip: Array, first: int) -> float:
    """Returns how many more of the eight labels are in their place for a rising order than for a falling one."""
    labels = strip[_OUTSIDE:-_OUTSIDE, 2:, first : first + 8].reshape(8, -1, 8).max(1)
    return float(np.trace(labels) - np.trace(labels[::-1]))


def _marked_side(ends: tuple[Array, Array], sides: tuple[Array, Array]) -> Side | None:
    """Marks for both sides say nothing, because they only name the players."""
    # A mark shows in two by two of the network's answers. One alone is most often a part of some other word.
    means = [(one[1:, 1:] + one[1:, :-1] + one[:-1, 1:] + one[:-1, :-1])[:, :_OUTSIDE] / 4 for one in (*ends, *sides)]
    white, black = (max(one[..., mark].max() for one in means) for mark in (WHITE_MARK, BLACK_MARK))
    # Some publishers print a W or a B beside the board, and the network knows that B as the letter of a file.
    black = max(black, *(strip[_OUTSIDE:-_OUTSIDE, :_OUTSIDE, FIRST_FILE + 1].max() for strip in sides))
    if max(white, black) < _SURE_MARK or abs(white - black) < _CLEAR_LEAD:
        return None
    return Side.FIRST if white > black else Side.SECOND
