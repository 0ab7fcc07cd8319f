"""A position as a PNG or SVG picture."""

from PyQt6.QtCore import QBuffer, QRectF, QSize
from PyQt6.QtGui import QImage, QPaintDevice, QPainter
from PyQt6.QtSvg import QSvgGenerator

from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.board.painting import paint_still

_SQUARE = 120


def picture(canvas: BoardCanvas, as_svg: bool) -> bytes:
    grid, buffer = canvas.look.rules.grid, QBuffer()
    area = QRectF(0, 0, _SQUARE * len(grid.columns), _SQUARE * len(grid.rows))
    size: QSize = area.size().toSize()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)

    def paint(device: QPaintDevice) -> None:
        painter = QPainter(device)
        paint_still(painter, area, canvas.look, canvas.scene, canvas.flipped)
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
        paint(image)
        image.save(buffer, "PNG")
    return buffer.data().data()
