"""A board that shows a scene and animates the way to the next. `BoardView` adds input."""

import math

from PyQt6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation, pyqtSignal
from PyQt6.QtGui import QPainter, QPaintEvent, QPixmap
from PyQt6.QtWidgets import QWidget

from frontend.drawing import painting
from frontend.drawing.colours import colours
from frontend.drawing.look import Look
from frontend.drawing.scene import Geometry, Scene, extent
from frontend.game.rules import Square

_SLIDE_MS = 170
_MOST_SLIDING_PIECES = 4


class BoardCanvas(QWidget):
    painted = pyqtSignal()
    regridded = pyqtSignal()
    """It is now the board of another game."""

    def __init__(self, look: Look, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.look = look
        self.scene = Scene()
        self.flipped = False
        self.animates = True
        self._squares: tuple[object, QPixmap] | None = None
        self._sliding: dict[Square, QPointF] = {}
        """Where the piece that now belongs on a square comes from."""
        self._fading: dict[Square, str] = {}
        self._slide = QVariantAnimation(self)
        self._slide.setStartValue(0.0)
        self._slide.setEndValue(1.0)
        self._slide.setDuration(_SLIDE_MS)
        self._slide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._slide.valueChanged.connect(self.update_all)
        self._slide.finished.connect(self._settle)
        self._fitted: tuple[object, Geometry] | None = None

    @property
    def board(self) -> Geometry:
        grid, place = self.look.rules.grid, (self.size(), self.flipped, self.devicePixelRatioF())
        if self._fitted is None or self._fitted[0] != place or self._fitted[1].grid is not grid:
            self._fitted = place, Geometry.fitted(grid, QRectF(self.rect()), *place[1:])
        return self._fitted[1]

    @property
    def aspect(self) -> float:
        width, height = extent(self.look.rules.grid)
        return width / height

    def set_look(self, look: Look) -> None:
        if look is not self.look:
            is_other_game = look.rules.grid != self.look.rules.grid
            if is_other_game:
                self.set_scene(Scene())
            self.look, self._squares = look, None
            if is_other_game:
                self.regridded.emit()
            self.update()

    def set_flipped(self, flipped: bool) -> None:
        self.flipped = flipped
        self._settle()

    def set_scene(self, scene: Scene) -> None:
        old, self.scene = self.scene, scene
        if old.pieces != scene.pieces:
            self._settle()
            self._animate_from(old)
        self.update()

    def update_all(self) -> None:
        self.update()

    def slide(self, starts: dict[Square, QPointF]) -> None:
        if starts and self.animates and self.isVisible():
            self._sliding = starts
            self._slide.start()

    def _animate_from(self, before: Scene) -> None:
        old, new = before.pieces, self.scene.pieces
        left = {square: piece for square, piece in old.items() if new.get(square) != piece}
        left |= {place: old[place] for place, count in before.hands.items() if self.scene.hands.get(place, 0) < count}
        starts = {}
        for square, piece in new.items():
            origins = [origin for origin, gone in left.items() if gone == piece]
            if old.get(square) != piece and origins:
                origin = min(origins, key=lambda origin: math.dist(origin, square))
                starts[square] = self.start_of(origin)
                del left[origin]
        if len(starts) <= _MOST_SLIDING_PIECES:
            self.slide({square: start for square, start in starts.items() if start is not None})
            self._fading = left if self._sliding else {}

    def start_of(self, origin: Square) -> QPointF | None:
        return self.board.rect(origin).topLeft()

    def _settle(self) -> None:
        self._slide.stop()
        self._sliding, self._fading = {}, {}
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        board, painter = self.board, QPainter(self)
        painter.drawPixmap(0, 0, self._square_pixmap(board))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painting.paint_highlights(painter, board, self.scene)
        self.paint_under_pieces(painter, board)
        progress = self._slide.currentValue() if self._sliding else 1
        for square, piece in self._fading.items():
            self.paint_piece(painter, piece, board.rect(square).topLeft(), 1 - progress)
        for square, piece in sorted(self.scene.pieces.items(), key=lambda item: item[0] in self._sliding):
            corner = board.rect(square).topLeft()
            if square in self._sliding:
                corner += (self._sliding[square] - corner) * (1 - progress)
            self.paint_piece(painter, piece, corner, self.opacity_of(square))
        painting.paint_counts(painter, board, self.look, self.scene)
        for shape in self.scene.shapes:
            painting.paint_shape(painter, board, shape)
        painting.paint_labels(painter, board, self.look, self.scene.shapes)
        self.paint_over_pieces(painter, board)
        self.painted.emit()

    def paint_piece(self, painter: QPainter, piece: str, corner: QPointF, opacity: float = 1) -> None:
        painter.setOpacity(opacity)
        painter.drawPixmap(corner, self.look.pixmap(piece, self.board.side, self.devicePixelRatioF(), self.flipped))
        painter.setOpacity(1)

    def opacity_of(self, square: Square) -> float:
        return 1

    def paint_under_pieces(self, painter: QPainter, board: Geometry) -> None:
        pass

    def paint_over_pieces(self, painter: QPainter, board: Geometry) -> None:
        pass

    def _square_pixmap(self, board: Geometry) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if self._squares is None or self._squares[0] != (board, ratio, colours()):
            pixmap = QPixmap(self.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            painter = QPainter(pixmap)
            painting.paint_squares(painter, board, self.look)
            painter.end()
            self._squares = (board, ratio, colours()), pixmap
        return self._squares[1]
