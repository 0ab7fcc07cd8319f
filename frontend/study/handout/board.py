"""The board of a handout's diagrams, in the user's theme and pieces."""

from collections.abc import Iterable

from PyQt6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PyQt6.QtGui import QColor, QImage, QPainter, QPen

from frontend.config.settings import Settings
from frontend.drawing.look import HAS_GRADIENT, load_look
from frontend.drawing.painting import paint_counts, paint_shape, paint_squares
from frontend.drawing.scene import MARGIN, Geometry, Scene, Shape
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.study.handout.blocks import Diagram

INK, MUTED, RULE = "#1d1b19", "#57524b", "#c4beb4"
BAR = "#7ba7d6"

_SQUARE = 120
_LABEL_MARGIN = 64
_RULED_MARGIN = MARGIN * _SQUARE
"""The room for the coordinates of a board with hands."""
_MARKER_RADIUS = 24
_PEN = 4


class DiagramBoard:
    """It draws in units of its own, from (0, 0) to `size`. The parts are apart so that a web page can reuse them."""

    def __init__(self, settings: Settings, rules: Rules, is_flipped: bool = False) -> None:
        self.look = look = load_look(settings, rules)
        self._prescale_pictures()
        grid = rules.grid
        beside = _SQUARE + _RULED_MARGIN + _PEN if grid.hands else _LABEL_MARGIN + 2 * _PEN
        above, below = (_RULED_MARGIN + _PEN, _PEN) if grid.hands else (_PEN, _LABEL_MARGIN)
        self.geometry = Geometry(grid, _SQUARE, is_flipped, left=round(beside), top=round(above))
        self.size = QSizeF(self.geometry.area.right() + beside, self.geometry.area.bottom() + below)
        self.label_size = 32 if grid.hands else 40
        self.labels = self._labels() if look.coordinates else []
        """The coordinates, each with the area in whose middle it stands."""
        look.coordinates = False  # The window's own are too small for paper.

    def _prescale_pictures(self) -> None:
        """A picture that already has the size of a square is not scaled again, so a PDF holds it only once."""
        look, smooth, aspect = self.look, Qt.TransformationMode.SmoothTransformation, Qt.AspectRatioMode
        for pictures, is_flipped in ((look.art, False), (look.flipped_art, True)):
            for piece, art in pictures.items():
                if isinstance(art, QImage):
                    pictures[piece] = art.scaled(_SQUARE, _SQUARE, aspect.KeepAspectRatio, smooth)
                elif art.property(HAS_GRADIENT):  # Qt's PDF and SVG writers distort a shaded drawing.
                    pictures[piece] = look.pixmap(piece, _SQUARE, 1, is_flipped).toImage()
        look.light, look.dark = (
            surface._replace(picture=surface.picture.scaled(_SQUARE, _SQUARE, aspect.IgnoreAspectRatio, smooth))
            if isinstance(surface.picture, QImage)
            else surface
            for surface in (look.light, look.dark)
        )

    def _labels(self) -> list[tuple[QRectF, str]]:
        """They stand above and to the right of a board with hands, and below and to the left of any other."""
        geometry, area = self.geometry, self.geometry.area
        width = _RULED_MARGIN if geometry.grid.hands else _LABEL_MARGIN
        left, top = (area.right(), 0) if geometry.grid.hands else (area.left() - width, area.bottom())
        columns = [
            (QRectF(geometry.rect((column, 0)).x(), top, _SQUARE, width), name)
            for column, name in enumerate(geometry.grid.columns)
        ]
        rows = [
            (QRectF(left, geometry.rect((0, row)).y(), width, _SQUARE), name)
            for row, name in enumerate(self.look.row_names)
        ]
        return columns + rows

    def _stand(self, side: Side) -> QRectF:
        """Where the pieces in a side's hand lie; empty in a game without hands."""
        stand = QRectF()
        for place in self.geometry.grid.hands:
            if (place[0] < 0) == bool(side):
                stand |= self.geometry.rect(place)
        return stand

    def paint_empty(self, painter: QPainter) -> None:
        """The window's dark stands and their faint pieces are left out, because on paper they look like real ones."""
        geometry = self.geometry
        painter.save()
        paint_squares(painter, geometry._replace(grid=geometry.grid._replace(hands={})), self.look)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(INK), _PEN, join=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(geometry.area)
        painter.setPen(QPen(QColor(RULE), _PEN / 2))
        for stand in filter(QRectF.isValid, map(self._stand, Side)):
            painter.drawRoundedRect(stand - QMarginsF(1, 0, 1, 0), 12, 12)
        painter.restore()

    def paint_marks(self, painter: QPainter, diagram: Diagram) -> None:
        """What goes over the pieces: the counts in hand, arrows, circles, and a disc for the side to move."""
        painter.save()
        paint_counts(painter, self.geometry, self.look, Scene.of(diagram.position))
        self.paint_shapes(painter, diagram.shapes)
        self.paint_turn(painter, diagram.position.side)
        painter.restore()

    def paint_shapes(self, painter: QPainter, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            paint_shape(painter, self.geometry, shape)

    def paint_turn(self, painter: QPainter, side: Side) -> None:
        """Paints a disc in the colour of the side to move, at that side's end of the board."""
        area, is_above = self.geometry.area, bool(side) != self.geometry.flipped
        if (stand := self._stand(side)).isValid():
            centre = QPointF(
                stand.center().x(), stand.bottom() + _SQUARE / 2 if is_above else stand.top() - _SQUARE / 2
            )
        else:
            height = area.top() + _MARKER_RADIUS if is_above else area.bottom() - _MARKER_RADIUS
            centre = QPointF(area.right() + _LABEL_MARGIN / 2 + _PEN, height)
        painter.setPen(QPen(QColor(INK), _PEN))
        painter.setBrush(QColor("#ffffff" if side is self.look.rules.white else INK))
        painter.drawEllipse(centre, _MARKER_RADIUS, _MARKER_RADIUS)
