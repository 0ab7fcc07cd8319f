"""The picture of a board and the board that was read from it. Both mark the same doubtful squares."""

from PyQt6.QtCore import QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import tr
from frontend.drawing.look import Look
from frontend.drawing.scene import Geometry
from frontend.game.rules import Square
from frontend.ui.board.editable import EditableBoard

_USUAL_SIZE = QSize(352, 352)
_MARK = QColor("#e8590c")
"""This orange stands out on paper and on every board, in both colour schemes."""


def _paint_doubts(painter: QPainter, board: Geometry, squares: list[Square]) -> None:
    """Frames each square, and leaves its piece uncovered."""
    width = max(2.0, board.side / 14)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for square in squares:
        frame = board.rect(square).adjusted(width / 2, width / 2, -width / 2, -width / 2)
        for pen in (QPen(Qt.GlobalColor.white, width + 2), QPen(_MARK, width)):
            painter.setPen(pen)
            painter.drawRoundedRect(frame, width, width)


class ReadBoard(EditableBoard):
    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.doubtful: list[Square] = []

    def sizeHint(self) -> QSize:
        return _USUAL_SIZE

    @property
    def board(self) -> Geometry:
        """The board stays just under its caption, however tall the widget is."""
        return super().board._replace(top=0)

    def paint_over_pieces(self, painter: QPainter, board: Geometry) -> None:
        _paint_doubts(painter, board, self.doubtful)


class PicturedBoard(QWidget):
    """Shows a picture of a board at the size of another board, and with its marks."""

    clicked = pyqtSignal(object)
    """Emitted with the square that has been clicked."""

    def __init__(self, twin: ReadBoard) -> None:
        super().__init__()
        self._twin = twin
        self.image = QImage()
        self.setMinimumSize(twin.minimumSize())
        self.setAccessibleName(tr("The board in the picture"))

    def sizeHint(self) -> QSize:
        return _USUAL_SIZE

    @property
    def board(self) -> Geometry:
        """The squares have the twin's size, even where the layout has given this widget a pixel less."""
        twin = self._twin.board
        return twin._replace(left=max(0, (self.width() - twin.area.width()) // 2))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        board, painter = self.board, QPainter(self)
        width = round(board.area.width() * self.devicePixelRatioF())
        if not self.image.isNull():
            fitted = self.image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            painter.drawImage(board.area, fitted, QRectF(fitted.rect()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_doubts(painter, board, self._twin.doubtful)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and (square := self.board.square_at(event.position())):
            self.clicked.emit(square)
