"""Finds the points at which two light and two dark squares meet, and the lattices that such points form."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from frontend.scan.vision.arrays import Array

SMALLEST_STEP, LARGEST_STEP = 9, 20
"""Lattices are found if their squares have so many pixels. Larger ones are found in a shrunken picture."""

_REACH = 3
_FAINTEST = 3.0
_MOST_POINTS = 6000
_LEAST_SUPPORT, _LEAST_NEAR_SUPPORT = 11, 5.5
_AROUND = np.array([(x, y) for y in range(-2, 3) for x in range(-2, 3)])
_NEAR = np.array([(x, y) for y in range(-1, 2) for x in range(-1, 2)])
_RIGHT = np.array(
    [
        (x, y)
        for x in range(1, LARGEST_STEP + 1)
        for y in range(-LARGEST_STEP, LARGEST_STEP + 1)
        if SMALLEST_STEP - 1 <= np.hypot(x, y) <= LARGEST_STEP and abs(y) <= 0.75 * x
    ]
)
_BORDER = 4 * LARGEST_STEP + 2


class Seed(NamedTuple):
    """A part of a lattice, as a crossing and the steps to its neighbours."""

    point: Array
    across: Array
    down: Array
    strength: float
    """It is positive if the square to the crossing's top left is light."""


def crossing_strengths(picture: Array, reach: int = _REACH) -> Array:
    """Says for each pixel by how much two opposite quarters around it are both lighter than both others."""
    means = cv2.boxFilter(picture, cv2.CV_32F, (reach, reach))
    shift = reach // 2 + 1
    means = cv2.copyMakeBorder(means, shift, shift, shift, shift, cv2.BORDER_REPLICATE)
    first, second = np.s_[: -2 * shift], np.s_[2 * shift :]
    a, b, c, d = means[first, first], means[first, second], means[second, first], means[second, second]
    strengths: Array = np.maximum(np.minimum(a, d) - np.maximum(b, c), 0)
    strengths -= np.maximum(np.minimum(b, c) - np.maximum(a, d), 0)
    return strengths


class Crossings:
    """The crossings in one picture. Their places count from the middle of its first pixel."""

    def __init__(self, picture: Array) -> None:
        self._strengths = np.pad(crossing_strengths(picture), _BORDER)

    def at(self, pixels: Array) -> Array:
        height, width = self._strengths.shape
        x, y = np.clip(pixels[..., 0] + _BORDER, 0, width - 1), np.clip(pixels[..., 1] + _BORDER, 0, height - 1)
        strengths: Array = self._strengths[y, x]
        return strengths

    def nearest(self, points: Array, signs: Array, radius: int) -> tuple[Array, Array]:
        """Returns the place and the strength of the strongest crossing of the right sign near each point."""
        offsets = _NEAR if radius == 1 else _AROUND
        pixels = np.rint(points).astype(int)[..., None, :] + offsets
        best = (self.at(pixels) * signs[..., None]).argmax(-1)
        pixels = np.take_along_axis(pixels, best[..., None, None], -2) + _NEAR
        weights = np.maximum(self.at(pixels) * signs[..., None], 0) + 1e-6
        return (pixels * weights[..., None]).sum(-2) / weights.sum(-1)[..., None], weights.max(-1)

    def seeds(self) -> Iterator[Seed]:
        """Yields the crossings that have a regular pattern of others around them, the most regular first."""
        sizes = np.abs(self._strengths)
        is_peak = (sizes >= cv2.dilate(sizes, np.ones((5, 5), np.uint8))) & (sizes > _FAINTEST)
        pixels = np.argwhere(is_peak)[:, ::-1] - _BORDER
        pixels = pixels[np.argsort(-np.abs(self.at(pixels)))[:_MOST_POINTS]]
        strengths = self.at(pixels)
        signs = np.sign(strengths)
        points = self.nearest(pixels, signs, 1)[0]
        across, down = (self._step(pixels, points, signs, wedge) for wedge in (_RIGHT, _RIGHT[:, ::-1] * (-1, 1)))
        lengths = np.linalg.norm(across, axis=1), np.linalg.norm(down, axis=1)
        is_square = (np.maximum(*lengths) < 1.6 * np.minimum(*lengths)) & (
            abs((across * down).sum(1)) < 0.45 * lengths[0] * lengths[1]
        )
        points, across, down, strengths = (one[is_square] for one in (points, across, down, strengths))
        # A look at the nearest places spares most of the wider test.
        is_promising = self._support(points, across, down, strengths, _NEAR) >= _LEAST_NEAR_SUPPORT
        points, across, down, strengths = (one[is_promising] for one in (points, across, down, strengths))
        support = self._support(points, across, down, strengths, _AROUND)
        for index in np.argsort(-support)[: int((support >= _LEAST_SUPPORT).sum())]:
            yield Seed(points[index], across[index], down[index], float(strengths[index]))

    def _support(self, points: Array, across: Array, down: Array, strengths: Array, places: Array) -> Array:
        """Counts for each seed the lattice's places that have a crossing, less half of those with a wrong one."""
        expected = points[:, None] + places[:, :1] * across[:, None] + places[:, 1:] * down[:, None]
        near = self.at(np.rint(expected).astype(int)[..., None, :] + _NEAR)
        near *= (signs_of(places) / strengths[:, None])[..., None]
        support: Array = (near.max(-1) > 0.2).sum(1) - (near.min(-1) < -0.2).sum(1) * 0.5
        return support

    def _step(self, pixels: Array, points: Array, signs: Array, wedge: Array) -> Array:
        """Returns the way to each crossing's neighbour, which is the strongest of the other sign within a wedge."""
        flat, width = self._strengths.ravel(), self._strengths.shape[1]
        found = flat[((pixels + _BORDER) @ (1, width))[:, None] + wedge @ (1, width)] * -signs[:, None]
        step: Array = self.nearest(pixels + wedge[found.argmax(1)], -signs, 1)[0] - points
        return step


def signs_of(places: Array) -> Array:
    """Neighbouring crossings of a board have opposite signs."""
    signs: Array = 1 - 2 * (places.sum(-1) % 2)
    return signs
