"""A grey picture to draw on, with values from 0 for black to 1 for white."""

import functools
import random
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFont, QFontDatabase, QFontMetrics, QImage, QPainter

from frontend.scan.training.piece_sets import PieceSet, load_sets
from frontend.scan.vision.arrays import Array

_TEXT_FONTS = ("DejaVuSans.ttf", "DejaVuSerif.ttf", "Free*.ttf", "Liberation*.ttf", "NotoSans-*.ttf", "NotoSerif-*.ttf")
_LETTER_PIXELS = 48
SQUARE = 64
"""A board is drawn with so many pixels to a square."""


class Supplies(NamedTuple):
    sets: dict[str, PieceSet]
    textures: list[Array]
    """These are the grains of wood and marble, each with a mean of 0."""
    families: list[str]


def load_supplies(root: Path) -> Supplies:
    share = root / "usr/share"
    pictures = (cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in sorted(share.glob("pychess/boards/*.png")))
    textures = [(one - one.mean()).astype(np.float32) / 255 for one in pictures if one is not None]
    fonts = [
        QFontDatabase.addApplicationFont(str(one)) for name in _TEXT_FONTS for one in share.glob(f"fonts/**/{name}")
    ]
    families = {family for font in fonts for family in QFontDatabase.applicationFontFamilies(font)}
    return Supplies(load_sets(root), textures, sorted(families))


def stamp(canvas: Array, opacity: Array, paint: Array | float, x: float, y: float) -> None:
    """Lays a shape on the canvas with its middle at a point. `paint` is a grey, or greys multiplied by the opacity."""
    height, width = opacity.shape
    left, top = round(x - width / 2), round(y - height / 2)
    area = canvas[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    part = np.s_[max(-top, 0) : max(-top, 0) + area.shape[0], max(-left, 0) : max(-left, 0) + area.shape[1]]
    area += (paint[part] if isinstance(paint, np.ndarray) else paint * opacity[part]) - area * opacity[part]


class Pen(NamedTuple):
    family: str
    is_bold: bool
    is_italic: bool
    size: float

    @classmethod
    def random(cls, rng: random.Random, supplies: Supplies, size: float) -> "Pen":
        return cls(rng.choice(supplies.families), rng.random() < 0.4, rng.random() < 0.15, size)

    def lettering(self, text: str) -> Array:
        """Returns the opacity of a line of text."""
        scale = self.size / _LETTER_PIXELS
        words = np.hstack(
            [_word(word, self.family, self.is_bold, self.is_italic) for word in text.partition(" ") if word]
        )
        size = max(1, round(words.shape[1] * scale)), max(1, round(words.shape[0] * scale))
        return cv2.resize(words, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255


@functools.lru_cache(8000)
def _word(text: str, family: str, is_bold: bool, is_italic: bool) -> Array:
    font = QFont(family, -1, 700 if is_bold else 400, is_italic)
    font.setPixelSize(_LETTER_PIXELS)
    image = QImage(QFontMetrics(font).horizontalAdvance(text) + 6, _LETTER_PIXELS * 5 // 4, QImage.Format.Format_Alpha8)
    image.fill(0)
    painter = QPainter(image)
    painter.setFont(font)
    painter.setPen(Qt.GlobalColor.black)
    painter.drawText(2, _LETTER_PIXELS * 15 // 16, text)
    painter.end()
    bits = image.constBits()
    assert bits is not None
    return np.frombuffer(bits.asstring(image.sizeInBytes()), np.uint8).reshape(image.height(), -1)[:, : image.width()]


def smooth_noise(rng: random.Random, size: int, waves: int) -> Array:
    """Returns a square of values around 0 that change slowly, about `waves` times across."""
    coarse = np.random.default_rng(rng.getrandbits(32)).standard_normal((waves, waves), np.float32)
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)
