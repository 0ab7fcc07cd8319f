"""Drawing a board, on the screen or into a file."""

import math
from collections.abc import Sequence
from itertools import product

from PyQt6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PyQt6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QRadialGradient,
    QTransform,
)

from frontend.drawing.colours import LIGHT, colours
from frontend.drawing.look import Look
from frontend.drawing.scene import MARGIN, Geometry, Scene, Shape
from frontend.game.rules import Gesture, Square

LAST_MOVE = QColor(205, 210, 40, 115)
SELECTED = QColor(24, 110, 60, 125)
TARGET = QColor(24, 96, 48, 140)
CAPTURE = QColor(226, 96, 16, 215)
PREMOVE = QColor(40, 70, 170, 105)
CURSOR = QColor(20, 100, 230)
_EMPTY_HAND_OPACITY = 0.16
_SHAPE_COLOURS = {"G": "#18802a", "R": "#b3261e", "B": "#1a56b0", "Y": "#e69100"}
_LABEL_COLOURS = _SHAPE_COLOURS | {"Y": "#9a5b00"}
_BADGE_COLOURS = {"G": LIGHT.good, "R": LIGHT.bad, "B": LIGHT.accent, "Y": "#d07a00"}


def paint_squares(painter: QPainter, geometry: Geometry, look: Look) -> None:
    (_paint_chequered if geometry.grid.is_chequered else _paint_ruled)(painter, geometry, look)


def _paint_ruled(painter: QPainter, geometry: Geometry, look: Look) -> None:
    """Paints a shogi-style board in the light colour, and its lines and piece stands in the dark colour."""
    grid, side, area = geometry.grid, geometry.side, geometry.area
    for place in grid.places():
        (look.dark if place in grid.hands else look.light).paint(painter, geometry.rect(place))
    ink, width = _legible(look.dark.colour, on=look.light.colour).darker(130), max(1, side // 60)
    for step in range(len(grid.columns) + 1):
        painter.fillRect(QRectF(area.x() + step * side, area.y(), width, area.height()), ink)
    for step in range(len(grid.rows) + 1):
        top = min(area.y() + step * side, area.bottom() - width)
        painter.fillRect(QRectF(area.x(), top, area.width(), width), ink)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    for across, down in product((1, 2), repeat=2):  # Four dots mark the corners of the promotion zones.
        offset = QPointF(area.width() * across / 3 + width / 2, area.height() * down / 3 + width / 2)
        painter.drawEllipse(area.topLeft() + offset, side * 0.06, side * 0.06)
    painter.setOpacity(_EMPTY_HAND_OPACITY)
    for place, piece in grid.hands.items():
        look.draw_piece(painter, piece, geometry.rect(place), geometry.flipped)
    painter.setOpacity(1)
    if look.coordinates and side >= 30:
        painter.setFont(_font(look, side * 0.22))
        painter.setPen(QColor(colours().muted))
        centred, margin = Qt.AlignmentFlag.AlignCenter, MARGIN * side
        for column, name in enumerate(grid.columns):
            painter.drawText(QRectF(geometry.rect((column, 0)).x(), area.y() - margin, side, margin), centred, name)
        for row, name in enumerate(look.row_names):
            painter.drawText(QRectF(area.right(), geometry.rect((0, row)).y(), margin, side), centred, name)


def _font(look: Look, pixels: float) -> QFont:
    font = QFont(look.font)
    font.setPixelSize(max(8, round(pixels)))
    font.setWeight(QFont.Weight.DemiBold)
    return font


def paint_counts(painter: QPainter, geometry: Geometry, look: Look, scene: Scene) -> None:
    """Paints a badge with the count on each piece in hand of which there are several."""
    size = max(11, geometry.side * 0.38)
    for place, count in scene.hands.items():
        if count > 1:
            badge = QRectF(geometry.rect(place).bottomRight() - QPointF(size + 1, size + 1), QSizeF(size, size))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(LIGHT.accent))
            painter.drawRoundedRect(badge, size * 0.3, size * 0.3)
            painter.setPen(QColor("#ffffff"))
            painter.setFont(_font(look, size * 0.68))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(count))


def _paint_chequered(painter: QPainter, geometry: Geometry, look: Look) -> None:
    grid, side = geometry.grid, geometry.side
    painter.setFont(_font(look, side * 0.16))
    align = Qt.AlignmentFlag
    for square in grid.squares():
        surface, other = (look.light, look.dark) if sum(square) % 2 else (look.dark, look.light)
        area = geometry.rect(square)
        surface.paint(painter, area)
        if look.coordinates and side >= 30:
            painter.setPen(_legible(other.colour, on=surface.colour))
            inner, (column, row) = (
                area.adjusted(side * 0.04, side * 0.02, -side * 0.04, -side * 0.01),
                geometry.cell(square),
            )
            if column == 0:
                painter.drawText(inner, align.AlignLeft | align.AlignTop, grid.rows[square[1]])
            if row == len(grid.rows) - 1:
                painter.drawText(inner, align.AlignRight | align.AlignBottom, grid.columns[square[0]])


def _legible(colour: QColor, on: QColor) -> QColor:
    if abs(colour.lightnessF() - on.lightnessF()) > 0.12:
        return colour.darker(125) if colour.lightnessF() < on.lightnessF() else colour.lighter(108)
    return QColor("#30302e" if on.lightnessF() > 0.5 else "#f0f0ee")


def paint_highlights(painter: QPainter, geometry: Geometry, scene: Scene) -> None:
    for squares, colour in ((scene.last_move, LAST_MOVE), (scene.premove, PREMOVE)):
        for square in squares:
            painter.fillRect(geometry.rect(square), colour)
    if scene.checked:
        area = geometry.rect(scene.checked)
        glow = QRadialGradient(area.center(), geometry.side * 0.72)
        glow.setStops([(0, QColor(255, 0, 0)), (0.45, QColor(235, 10, 10, 235)), (1, QColor(200, 0, 0, 40))])
        painter.fillRect(area, glow)


def paint_targets(painter: QPainter, geometry: Geometry, scene: Scene, gestures: list[Gesture]) -> None:
    """Marks an empty target with a dot, and an occupied one with filled corners, since a piece would hide a dot."""
    for target, captures in {gesture.target: gesture.captures for gesture in gestures}.items():
        area, mark = geometry.rect(target), QPainterPath()
        if target in scene.pieces:
            hole = QPainterPath()
            hole.addEllipse(area.center(), geometry.side * 0.53, geometry.side * 0.53)
            mark.addRect(area)
            mark = mark.subtracted(hole)
        else:
            mark.addEllipse(area.center(), geometry.side * 0.15, geometry.side * 0.15)
        painter.fillPath(mark, CAPTURE if captures else TARGET)


def paint_cursor(painter: QPainter, geometry: Geometry, square: Square) -> None:
    width = max(2, geometry.side * 0.06)
    painter.setPen(QPen(CURSOR, width, join=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(geometry.rect(square).adjusted(width / 2, width / 2, -width / 2, -width / 2))


def paint_badge(painter: QPainter, disc: QRectF, shape: Shape) -> None:
    """Paints a disc with a shape's sign. The sign is an outline, so that a PDF or an SVG needs no font for it."""
    font, sign, rim = QFont(painter.font()), QPainterPath(), disc.width() / 16
    font.setPixelSize(100)
    font.setBold(True)
    sign.addText(0, 0, font, shape.sign)
    box = sign.boundingRect()
    scale = disc.width() * min(0.5 / max(1, box.height()), 0.6 / max(1, box.width()))
    placed = QTransform().translate(disc.center().x(), disc.center().y()).scale(scale, scale)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor("#ffffff"), rim))
    painter.setBrush(QColor(_BADGE_COLOURS[shape.colour]))
    painter.drawEllipse(disc.adjusted(rim / 2, rim / 2, -rim / 2, -rim / 2))
    painter.fillPath(placed.translate(-box.center().x(), -box.center().y()).map(sign), QColor("#ffffff"))


def _badge_disc(geometry: Geometry, shape: Shape) -> QRectF:
    """A badge sits on an upper corner of its square, but never reaches beyond the board."""
    square, size, area = geometry.rect(shape.target), geometry.side * 0.44, geometry.area
    left = square.right() - 0.7 * size if shape.origin == shape.target else square.left() - 0.3 * size
    top = max(square.top() - 0.3 * size, area.top())
    return QRectF(max(area.left(), min(left, area.right() - size)), top, size, size)


def paint_shape(painter: QPainter, geometry: Geometry, shape: Shape) -> None:
    if shape.sign:
        paint_badge(painter, _badge_disc(geometry, shape), shape)
        return
    colour, side = QColor(_SHAPE_COLOURS.get(shape.colour, _SHAPE_COLOURS["G"])), geometry.side
    colour.setAlphaF(0.35 + 0.35 * shape.weight)
    line = QLineF(geometry.rect(shape.origin).center(), geometry.rect(shape.target).center())
    if shape.origin == shape.target:
        painter.setPen(QPen(colour, side * 0.07))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(line.p1(), side * 0.45, side * 0.45)
        return
    shaft, tip = side * 0.09 * math.sqrt(shape.weight), line.length() - side * 0.08
    neck = tip - shaft * 4.4
    upper = [(side * 0.22, shaft), (neck, shaft), (neck, shaft * 2.9)]
    outline = [*upper, (tip, 0), *((x, -y) for x, y in reversed(upper))]
    placed = QTransform().translate(line.x1(), line.y1()).rotate(-line.angle())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(placed.map(QPolygonF([QPointF(x, y) for x, y in outline])))


def label_areas(geometry: Geometry, font: QFont, shapes: Sequence[Shape]) -> list[tuple[Shape, QRectF]]:
    """Places each label at its arrow's tip or, where an arrow above has taken that, further down the shaft."""
    metrics, side, placed = QFontMetricsF(font), geometry.side, list[tuple[Shape, QRectF]]()
    for shape in (one for one in reversed(shapes) if one.label):
        line = QLineF(geometry.rect(shape.target).center(), geometry.rect(shape.origin).center())
        area = QRectF(0, 0, metrics.horizontalAdvance(shape.label) + metrics.height() / 2, metrics.height())
        reach = (abs(line.dx()) * area.width() + abs(line.dy()) * area.height()) / (2 * line.length())
        for distance in range(round(side * 0.1 - 0.7 * reach), round(line.length()), max(1, round(side / 10))):
            area.moveCenter(line.pointAt(distance / line.length()))
            if not any(area.intersects(taken) for _, taken in placed):
                placed.append((shape, area))
                break
    return placed


def paint_labels(painter: QPainter, geometry: Geometry, look: Look, shapes: Sequence[Shape]) -> None:
    font = _font(look, max(10, geometry.side * 0.18))
    for shape, area in label_areas(geometry, font, shapes):
        painter.setFont(font)
        painter.setPen(QPen(QColor("#ffffff"), 1))
        painter.setBrush(QColor(_LABEL_COLOURS.get(shape.colour, _LABEL_COLOURS["G"])))
        painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, shape.label)


def paint_static_board(painter: QPainter, area: QRectF, look: Look, scene: Scene, flipped: bool) -> None:
    """Paints a whole board without any sign of interaction, with the pieces as vector graphics."""
    geometry = Geometry.fitted(look.rules.grid, area, flipped)
    paint_squares(painter, geometry, look)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    paint_highlights(painter, geometry, scene)
    for square, piece in scene.pieces.items():
        look.draw_piece(painter, piece, geometry.rect(square), flipped)
    paint_counts(painter, geometry, look, scene)
    for shape in scene.shapes:
        paint_shape(painter, geometry, shape)
