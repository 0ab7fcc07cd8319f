"""Decoding a picture within limits, and cutting a board out of it. It needs Qt's images, but no display."""

import math
from pathlib import Path

from PyQt6.QtCore import QBuffer, QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QImage, QImageReader, QPainter, QPolygonF, QTransform

from frontend.message import PotezaError, unreadable
from frontend.scan.diagram import Corners
from frontend.scan.picture_kinds import is_cut_off, readable_kind_of
from frontend.standard_streams import errors_silenced

MOST_MEGABYTES = 100
MOST_MEGAPIXELS = 64
_MOST_BYTES_IN_A_PIXEL = 16
_LARGEST_CUT = 800
_QUICK_PNG = 80
"""As a PNG's quality, this asks for the least compression that there is."""


def bytes_of(path: Path) -> bytes:
    """Returns a file's bytes, but at most one more than a picture may have."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise unreadable(path, error) from None


def check_bytes(data: bytes, name: object) -> None:
    if len(data) > MOST_MEGABYTES * 10**6:
        raise PotezaError(
            "{file} is larger than {limit} MB. Crop it to the diagram, or save it as JPEG.",
            file=name,
            limit=MOST_MEGABYTES,
        )


def check_pixels(size: QSize, name: object) -> None:
    if size.width() * size.height() > MOST_MEGAPIXELS * 10**6:
        raise PotezaError(
            "{file} has {width} × {height} pixels, and the limit is {limit} million. Crop it or scale it down.",
            file=name,
            width=str(size.width()),
            height=str(size.height()),
            limit=MOST_MEGAPIXELS,
        )


def decode(data: bytes, name: object) -> QImage:
    """Returns the first frame of a picture in 8-bit RGB, upright and on white. `name` is for the messages."""
    kind = readable_kind_of(data, name)
    check_bytes(data, name)
    buffer = QBuffer()
    buffer.setData(data)
    reader = QImageReader(buffer, kind.lower().encode())
    reader.setAutoTransform(True)
    QImageReader.setAllocationLimit(MOST_MEGAPIXELS * _MOST_BYTES_IN_A_PIXEL)
    try:
        with errors_silenced():  # The decoders print their own complaints.
            check_pixels(size := reader.size(), name)
            image = QImage() if size.isEmpty() or is_cut_off(data, kind) else reader.read()
    finally:
        reader.setDevice(None)  # Otherwise the decoder could outlive the buffer that it uses.
    if image.isNull():
        raise PotezaError("The picture in {file} is damaged or cut off. Save or copy it again.", file=name)
    if image.hasAlphaChannel():
        image.convertTo(QImage.Format.Format_ARGB32_Premultiplied)
        painter = QPainter(image)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        painter.fillRect(image.rect(), Qt.GlobalColor.white)
        painter.end()
    return image.convertToFormat(QImage.Format.Format_RGB888)


def as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG", _QUICK_PNG)
    return buffer.data().data()


def cut_out(image: QImage, corners: Corners, scale: float = 1) -> QImage:
    """Returns the board between these corners as an upright square. `scale` turns the corners into pixels."""
    points = [QPointF(x * scale, y * scale) for x, y in corners]
    side = max(1, round(scale * max(math.dist(corners[index - 1], corners[index]) for index in range(4))))
    if side > _LARGEST_CUT:  # A painter that shrinks a picture would drop the thin lines of its pieces.
        width, smooth = max(1, image.width() * _LARGEST_CUT // side), Qt.TransformationMode.SmoothTransformation
        points = [point * width / image.width() for point in points]
        image, side = image.scaledToWidth(width, smooth), _LARGEST_CUT
    board, to_square = QImage(side, side, QImage.Format.Format_RGB32), QTransform()
    board.fill(Qt.GlobalColor.white)
    if QTransform.quadToSquare(QPolygonF(points), to_square):
        painter = QPainter(board)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(to_square * QTransform.fromScale(side, side))
        painter.drawImage(QRectF(image.rect()), image)
        painter.end()
    return board
