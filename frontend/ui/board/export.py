"""A position as a PNG or SVG picture."""

import math

from PyQt6.QtCore import QBuffer, QRectF, QSize
from PyQt6.QtGui import QColor, QImage, QPaintDevice, QPainter
from PyQt6.QtSvg import QSvgGenerator

from frontend.drawing.colours import colours
from frontend.drawing.painting import paint_static_board
from frontend.drawing.scene import extent
from frontend.ui.board.canvas import BoardCanvas

_SQUARE = 120


def picture(canvas: BoardCanvas, as_svg: bool) -> bytes:
    buffer, area = (
        QBuffer(),
        QRectF(0, 0, *(math.ceil(_SQUARE * squares) for squares in extent(canvas.look.rules.grid))),
    )
    size: QSize = area.size().toSize()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)

    def paint(device: QPaintDevice) -> None:
        painter = QPainter(device)
        paint_static_board(painter, area, canvas.look, canvas.scene, canvas.flipped)
        painter.end()

    if as_svg:
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(size)
        drawing.setViewBox(area)
        drawing.setTitle("Poteza")
        paint(drawing)
    else:
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(QColor(colours().window))
        paint(image)
        image.save(buffer, "PNG")
    return buffer.data().data()
