"""Finds the chequered boards of eight by eight squares in a picture."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from frontend.scan.vision.arrays import Array
from frontend.scan.vision.crossings import SMALLEST_STEP, Crossings, Seed, signs_of
from frontend.scan.vision.grid import Grid, bend_terms, is_inside

_MOST_PIXELS = 2_400_000
"""A larger picture is shrunk to this before the search, so a board must be at least a twentieth as wide as it."""
_SHRINKING = 1.35
_MOST_TRIES = 5
"""After so many seeds in a row have led to no board, the others of that size are given up."""
_LEAST_CROSSINGS = 18
_LEAST_CHEQUER = 0.6
_VIEW_PIXELS, _VIEW_MARGIN = 16, 2
_INNER = np.array([(x, y) for y in range(1, 8) for x in range(1, 8)])
_SLIGHTEST_BEND = 0.035


def find_grids(picture: Array) -> list[Grid]:
    """Returns the boards in a grey picture, in no particular order."""
    grids: list[Grid] = []
    outlines: list[Array] = []
    for level in reversed(list(_shrunken(picture))):
        factors = np.divide(picture.shape, level.shape)[::-1]
        crossings, tries, failed = Crossings(level), 0, list[Array]()
        for seed in crossings.seeds():
            point = (seed.point + 0.5) * factors
            if any(is_inside(point, one) for one in outlines) or any(math.dist(seed.point, one) < 25 for one in failed):
                continue
            grid = _board_around(seed, crossings, level)
            grid = grid and _refined(grid.scaled(*factors), picture)
            if grid and not any(map(grid.overlaps, grids)):
                grids.append(_refined(grid._replace(bend=None), picture) or grid)
                outlines.append(grid.corners)
                tries = 0
            else:
                failed.append(seed.point)
                if (tries := tries + 1) == _MOST_TRIES:
                    break
    return grids


def _shrunken(picture: Array) -> Iterator[Array]:
    scale = min(1, (_MOST_PIXELS / picture.size) ** 0.5)
    height, width = picture.shape
    sources = [picture, picture]
    while min(height, width) * scale >= 8 * SMALLEST_STEP:
        # Each is made from the one before the last, which is quick and blurs less than using the last.
        sources.append(
            cv2.resize(sources[-2], (round(width * scale), round(height * scale)), interpolation=cv2.INTER_AREA)
        )
        yield sources[-1]
        scale /= _SHRINKING


def _board_around(seed: Seed, crossings: Crossings, level: Array) -> Grid | None:
    """Follows the lattice outwards from a seed, and picks the eight by eight squares that are most like a board."""
    lattice = Grid(np.array([[*seed.across, 0], [*seed.down, 0], [*seed.point, 1]]).T)
    for radius in (1, 2, 3, 4, 6):
        places = np.dstack(np.meshgrid(*[np.arange(-radius, radius + 1)] * 2)).reshape(-1, 2)
        points, strengths = crossings.nearest(lattice.points(places), signs_of(places) * np.sign(seed.strength), 2)
        is_found = strengths > abs(seed.strength) * 0.2
        counts = is_found.reshape(2 * radius + 1, -1)
        if radius >= 4:  # Crossings outside the likeliest board belong to text, or to another board.
            sums = sliding_window_view(counts, (7, 7)).sum((2, 3))
            corner = np.array(np.unravel_index(sums.argmax(), sums.shape))[::-1] - radius
            is_found &= ((places >= corner) & (places < corner + 7)).all(1)
        if (fitted := _fitted(places[is_found], points[is_found], radius > 2)) is None:
            return None
        lattice = fitted
    # Text has crossings everywhere, so some lie near any lattice. On a board they lie right on it.
    exact = crossings.at(np.rint(lattice.points(corner - 1 + _INNER)).astype(int)) * signs_of(corner - 1 + _INNER)
    if (exact / seed.strength > 0.15).sum() - (exact / seed.strength < -0.05).sum() < _LEAST_CROSSINGS:
        return None
    return _moved(Grid(np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]) @ lattice.homography), corner - 1)


def _fitted(places: Array, points: Array, has_perspective: bool) -> Grid | None:
    """Fits a grid to crossings, and again without those that lie far off. Returns `None` if it is no usable grid."""
    for _ in range(2):
        if len(places) < (8 if has_perspective else 4) or np.linalg.matrix_rank(places - places[0]) < 2:
            return None
        if has_perspective:
            homography = cv2.findHomography(places.astype(np.float64), points)[0]
            if homography is None:
                return None
        else:
            affine = np.linalg.lstsq(np.column_stack([places, np.ones(len(places))]), points)[0]
            homography = np.vstack([affine.T, (0, 0, 1)])
        errors = np.linalg.norm(Grid(homography).points(places) - points, axis=1)
        is_close = errors < max(2.5 * float(np.median(errors)), 0.7)
        places, points = places[is_close], points[is_close]
    is_sound = np.linalg.det(homography) > 1 and np.abs(homography[2, :2]).sum() < 0.085
    return Grid(homography) if is_sound else None


def _moved(grid: Grid, squares: Array) -> Grid:
    return Grid(grid.homography @ np.array([[1, 0, squares[0]], [0, 1, squares[1]], [0, 0, 1]]))


def _refined(grid: Grid, picture: Array) -> Grid | None:
    """Settles which squares are the board's, and fits the grid again to the crossings of its straightened view."""
    view = grid.view(picture, _VIEW_PIXELS, _VIEW_MARGIN)
    pairs = _chequer(view)
    scores = sum(sliding_window_view(one, size).sum((2, 3)) for one, size in zip(pairs, ((8, 7), (7, 8)), strict=True))
    scores = np.asarray(scores) / 112
    row, column = np.unravel_index(np.abs(scores).argmax(), scores.shape)
    best, runner_up = np.sort(np.abs(scores), axis=None)[:-3:-1]
    # If the squares go on beyond eight, this is a tablecloth or the board of another game.
    if best < _LEAST_CHEQUER or runner_up > best - 0.012 or _is_striped(view):
        return None
    shift = np.array([column, row])
    signs = signs_of(_INNER + shift) * np.sign(scores[row, column])
    points, strengths = Crossings(view).nearest((_INNER + shift) * _VIEW_PIXELS - 0.5, signs, 2)
    is_found = strengths > np.percentile(strengths, 85) * 0.25
    places = (points[is_found] + 0.5) / _VIEW_PIXELS
    if is_found.sum() < _LEAST_CROSSINGS or (fitted := _fitted(_INNER[is_found], places * _VIEW_PIXELS, True)) is None:
        return None
    flat = fitted.scaled(1 / _VIEW_PIXELS, 1 / _VIEW_PIXELS)
    offsets = Grid(np.linalg.inv(flat.homography)).points(places) - _INNER[is_found]
    return Grid(_moved(grid, np.full(2, -_VIEW_MARGIN)).homography @ flat.homography, _bend(_INNER[is_found], offsets))


def _chequer(view: Array) -> tuple[Array, Array]:
    """Says for each square, from -1 to 1, whether it differs from the next across, and the next down, as on a board.

    Squares are compared near their corners, which pieces seldom cover.
    """
    count = len(view) // _VIEW_PIXELS
    cells = view.reshape(count, _VIEW_PIXELS, count, _VIEW_PIXELS).swapaxes(1, 2).astype(np.float32)
    ends = slice(1, 4), slice(-4, -1)
    corners = np.array([[cells[..., rows, columns].mean((2, 3)) for columns in ends] for rows in ends])
    signs = signs_of(np.indices((count, count)).T)
    across = (corners[:, 1, :, :-1] - corners[:, 0, :, 1:]) * signs[:, :-1]
    down = (corners[1, :, :-1] - corners[0, :, 1:]) * signs[:-1]
    inner = np.s_[:, _VIEW_MARGIN + 1 : -_VIEW_MARGIN - 1, _VIEW_MARGIN + 1 : -_VIEW_MARGIN - 1]
    contrast = max(abs(float(np.median(across[inner]))), 2)
    return np.clip(across / contrast * 2, -1, 1).mean(0), np.clip(down / contrast * 2, -1, 1).mean(0)


def _is_striped(view: Array) -> bool:
    """Hatching has crossings too. But a chequer's light waves along both diagonals, once in two squares."""
    board = view[_VIEW_MARGIN * _VIEW_PIXELS :, _VIEW_MARGIN * _VIEW_PIXELS :][: 8 * _VIEW_PIXELS, : 8 * _VIEW_PIXELS]
    wave = np.exp(1j * np.pi * np.arange(len(board)) / _VIEW_PIXELS)
    weaker, stronger = sorted(abs(wave @ board @ across) / board.size for across in (wave, wave.conj()))
    return bool(weaker < max(0.3 * stronger, 0.025 * board.std()))


def _bend(places: Array, offsets: Array) -> Array | None:
    """Returns the curve of a page that does not lie flat, if a curve explains most of how far the crossings lie off."""
    terms = bend_terms(places)
    bend: Array = np.linalg.solve(terms.T @ terms + 0.3 * np.eye(terms.shape[1]), terms.T @ offsets)
    is_explained = np.abs(offsets - terms @ bend).mean() < 0.7 * np.abs(offsets).mean()
    return bend if is_explained and np.abs(terms @ bend).max() > _SLIGHTEST_BEND else None
