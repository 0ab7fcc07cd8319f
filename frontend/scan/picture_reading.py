"""Finding the diagrams in one picture. This file needs numpy and OpenCV, so the window never imports it."""

import numpy as np
from PyQt6.QtGui import QImage

from frontend.scan.diagram import Diagram
from frontend.scan.recognising import Recogniser


def diagrams_in(image: QImage) -> list[Diagram]:
    """Takes an image from `pictures.decode`, and returns its diagrams in reading order."""
    height, width, bits = image.height(), image.width(), image.constBits()
    assert bits and image.format() is QImage.Format.Format_RGB888
    rows = np.frombuffer(bits.asstring(image.sizeInBytes()), np.uint8).reshape(height, -1)
    return Recogniser().read(np.ascontiguousarray(rows[:, : 3 * width]).reshape(height, width, 3))
