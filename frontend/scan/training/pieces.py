"""Varies the pieces of a set, so that the network learns their kinds and not the sets by heart."""

import random

import cv2
import numpy as np

from frontend.scan.training.canvas import SQUARE, Pen, Supplies, smooth_noise
from frontend.scan.training.piece_sets import SIZE
from frontend.scan.vision.arrays import Array
from frontend.scan.vision.squares import OTHER

_FIELD = SQUARE * 5 // 4
_TICKS = (np.arange(_FIELD, dtype=np.float32) - (_FIELD - 1) / 2) * 2 / SQUARE
"""A piece may reach past its square, whose edges are at -1 and 1."""
# Most books are printed in a font like one of these.
_CLASSICAL = ("alpha", "burnett", "merida", "leipzig", "kingdom", "skaknew", "companion", "cases", "monk", "symbola")


class Carver:
    """Makes the pieces of one board, as pairs of paint and opacity."""

    def __init__(self, rng: random.Random, supplies: Supplies, is_print: bool, variety: float) -> None:
        """With a `variety` of 0, the pieces keep their shapes."""
        self._rng, self._supplies, self._variety = rng, supplies, variety
        names = list(supplies.sets)
        weights = [(1 + 2 * is_print) if any(one in name.lower() for one in _CLASSICAL) else 1 for name in names]
        self._sets = [supplies.sets[name] for name in rng.choices(names, weights, k=8 if variety else 1)]
        self._scale = rng.uniform(0.85, 1.1)
        self._is_inked = is_print and rng.random() < 0.7
        plain = is_print or rng.random() < 0.4
        self._ranges = {
            True: (0, 1) if plain else (rng.uniform(0, 0.4), rng.uniform(0.72, 1)),
            False: (0, 1) if plain else (rng.uniform(0, 0.3), rng.uniform(0.35, 1)),
        }
        self._has_dark_lines = not is_print and rng.random() < 0.2

    def piece(self, kind: str) -> Array:
        rng = self._rng
        planes = self._stranger() if kind == OTHER else self._drawn(kind)
        planes = self._warped(planes, kind.lower() != "n" or rng.random() < 0.4)
        if rng.random() < 0.2 * self._variety:
            change = cv2.erode if rng.random() < 0.6 else cv2.dilate
            lighter = change(planes[..., 0] + 1 - planes[..., 1], np.ones((2, 2), np.uint8))
            planes[..., 1] = np.maximum(planes[..., 1], 1 - lighter)
            planes[..., 0] = lighter - 1 + planes[..., 1]
        return planes

    def _drawn(self, kind: str) -> Array:
        rng, pieces = self._rng, self._rng.choice(self._sets)
        if rng.random() < 0.2 * self._variety:  # The top of one set's piece on the foot of another's is a new piece.
            other, cut = rng.choice(self._sets), rng.randint(SIZE // 2, SIZE * 3 // 4)
            pieces = {one: np.vstack([pieces[one][:cut], other[one][cut:]]) for one in (kind, kind.swapcase())}
        paint, opacity = cv2.split(pieces[kind])
        chance = rng.random() / self._variety if self._variety else 1
        if chance < 0.15 and kind.islower():  # A white piece in negative is a new black one.
            paint, opacity = cv2.split(pieces[kind.upper()])
            paint = (opacity - paint) * cv2.erode(opacity, np.ones((9, 9), np.uint8))
        elif chance < 0.12 and kind.isupper():
            paint, opacity = cv2.split(pieces[kind.lower()])
            paint = (opacity - paint) * cv2.erode(opacity, np.ones((rng.choice((3, 5, 7)),) * 2, np.uint8))
        elif chance < 0.22:  # Some sets have outlines and no details.
            paint = cv2.erode(opacity, np.ones((rng.choice((3, 5, 7)),) * 2, np.uint8)) * kind.isupper()
        elif self._has_dark_lines and kind.islower():
            paint, opacity = cv2.split(pieces[kind.upper()])
            return cv2.merge([0.08 * opacity + 0.27 * paint, opacity])
        elif self._is_inked:
            paint = np.clip((paint - 0.45 * opacity) * 4, 0, opacity)
        if rng.random() < 0.12 * self._variety:  # Fonts differ in the bands that run across their pieces.
            for _ in range(rng.randint(1, 2)):
                top = rng.randint(SIZE // 2, SIZE - 14)
                band = np.s_[top : top + rng.randint(2, 4)]
                paint[band] = opacity[band] * kind.islower()
        low, high = self._ranges[kind.isupper()]
        return cv2.merge([low * opacity + (high - low) * paint, opacity])

    def _stranger(self) -> Array:
        """Returns a draughtsman, a letter, a blot or a piece that lies on its side or stands on its head."""
        rng, planes, middle = self._rng, np.zeros((SIZE, SIZE, 2), np.float32), (SIZE // 2, SIZE // 2)
        match rng.randrange(6):
            case 0:
                for radius in range(rng.randint(34, 44), rng.choice((12, 30)), -rng.randint(4, 9)):
                    cv2.circle(planes, middle, radius, (rng.choice((0, 1, rng.random())), 1), cv2.FILLED)
            case 1:
                letter = Pen.random(rng, self._supplies, 90).lettering(rng.choice("ABEFGHKMNPQRSW234568?#%&"))
                planes[..., 1] = cv2.resize(letter, (SIZE, SIZE))
            case 2:
                planes[..., 1] = smooth_noise(rng, SIZE, 3) * 10 + 42 > np.hypot(*(np.indices((SIZE, SIZE)) - SIZE / 2))
                planes[..., 0] = planes[..., 1] * np.clip(0.4 + 0.4 * smooth_noise(rng, SIZE, rng.randint(4, 14)), 0, 1)
            case _:
                planes = np.rot90(self._drawn(rng.choice("PNBRQKpnbrqk")), rng.randint(1, 3)).copy()
        return planes

    def _warped(self, planes: Array, may_mirror: bool) -> Array:
        rng, amount = self._rng, self._variety * self._rng.random()
        x, y = _TICKS[None], _TICKS[:, None]
        # The width changes along the height, and the parts move up and down, as they do from one font to another.
        widths, rises = (
            cv2.resize(
                np.array([rng.gauss(0, amount) for _ in range(5)], np.float32),
                (1, _FIELD),
                interpolation=cv2.INTER_CUBIC,
            )
            for _ in range(2)
        )
        sign = -1 if self._variety and may_mirror and rng.random() < 0.5 else 1
        across = sign * x * np.exp(0.13 * widths + rng.gauss(0, 0.08) * amount)
        down = y * (1 + rng.gauss(0, 0.06) * amount) + 0.055 * rises + rng.gauss(0, 0.08) * amount * (abs(x) - 0.35)
        across, down = (one * (SIZE / 2 / self._scale) + (SIZE - 1) / 2 for one in (across, down))
        return cv2.remap(planes, across, down, cv2.INTER_LINEAR)
