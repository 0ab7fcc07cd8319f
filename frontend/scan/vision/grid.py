"""Where a board's squares lie in a picture, and the straightened views that the networks read."""

from typing import NamedTuple

import cv2
import numpy as np

from frontend.scan.vision.arrays import Array

_LEAST_CONTRAST = 40
_MESH = 2
"""A bent board is mapped exactly at this many points along each square, and linearly between them."""


class Grid(NamedTuple):
    """Maps a board's own coordinates, from 0 to 8, to a picture's, in which the first pixel covers 0 to 1."""

    homography: Array
    bend: Array | None = None
    """On a curved page, these coefficients of `bend_terms` first move a point within the board."""

    def points(self, places: Array) -> Array:
        places = np.asarray(places, np.float64)
        if self.bend is not None:
            places = places + bend_terms(places) @ self.bend
        mapped = places @ self.homography[:, :2].T + self.homography[:, 2]
        points: Array = mapped[..., :2] / mapped[..., 2:]
        return points

    @property
    def corners(self) -> Array:
        return self.points(np.array([(0, 0), (8, 0), (8, 8), (0, 8)]))

    @property
    def square_size(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32)))) / 8

    def distances(self, points: Array) -> Array:
        """Returns how many squares outside the board each point of the picture lies."""
        distances: Array = np.abs(Grid(np.linalg.inv(self.homography)).points(points) - 4).max(-1) - 4
        return distances

    def overlaps(self, other: "Grid") -> bool:
        return is_inside(self.corners.mean(0), other.corners) or is_inside(other.corners.mean(0), self.corners)

    def scaled(self, across: float, down: float) -> "Grid":
        """Returns the grid in the picture that has been stretched by these factors."""
        return self._replace(homography=np.diag([across, down, 1]) @ self.homography)

    def view(self, picture: Array, pixels: int, margin: float = 0) -> Array:
        """Returns the board as a square picture, with so many pixels to a square and so many squares around it."""
        squares = 8 + 2 * margin
        # Sampling a large board directly would turn its hatching into stripes, so it is sampled finely and shrunk.
        factor = min(int(np.ceil(self.square_size / pixels - 0.15)), 8) or 1
        size, steps = round(squares * pixels) * factor, round(squares * _MESH)
        # Enlarging repeats the outermost values, so the mesh has one more point on each side, which is then cut off.
        ticks = (np.arange(-1, steps + 1) + 0.5) / _MESH - margin
        mesh = (self.points(np.dstack(np.meshgrid(ticks, ticks))) - 0.5).astype(np.float32)
        extra = size // steps
        x, y = (cv2.resize(one, (size + 2 * extra,) * 2)[extra:-extra, extra:-extra].copy() for one in cv2.split(mesh))
        fine = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(fine, (size // factor,) * 2, interpolation=cv2.INTER_AREA)


def is_inside(point: Array, corners: Array) -> bool:
    return cv2.pointPolygonTest(corners.astype(np.float32), point.tolist(), False) >= 0


def bend_terms(places: Array) -> Array:
    x, y = np.moveaxis(np.clip(places / 4 - 1, -1.1, 1.1), -1, 0)
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y, x**3, x * x * y, x * y * y, y**3], -1)


def stretched(view: Array, board: Array) -> Array:
    """Returns the view with the board's darkest parts black and its lightest parts white."""
    low, high = np.percentile(board[1::3, 1::3], (1, 99))
    levels = (np.arange(256) - (low + high) / 2) * 230 / max(high - low, _LEAST_CONTRAST) + 127.5
    return cv2.LUT(view, np.clip(levels, 0, 255).astype(np.uint8))
