"""What a board shows, and where its squares are."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRectF

from frontend.game.rules import Gesture, Grid, Position, Square

MARGIN = 0.34
"""The gap, in squares, between a board and its hands, and above the board. The coordinates are drawn in it."""


def extent(grid: Grid) -> tuple[float, float]:
    """Width and height in squares, with the hands."""
    columns, rows = len(grid.columns), len(grid.rows)
    return (columns + 2 * (1 + MARGIN), rows + MARGIN) if grid.hands else (columns, rows)


class Shape(NamedTuple):
    """An arrow, or a circle if both squares are the same. The colour is a letter, as in `%cal`."""

    origin: Square
    target: Square
    colour: str = "G"
    weight: float = 1
    sign: str = ""
    """With a sign, such as `??`, the shape is a badge on `target`. A different `origin` moves it to the left corner."""
    label: str = ""
    """A short text on an arrow, such as its score."""


class Scene(NamedTuple):
    pieces: Mapping[Square, str] = {}
    """This includes the pieces in hand."""
    last_move: tuple[Square, ...] = ()
    checked: Square | None = None
    gestures: tuple[Gesture, ...] = ()
    premove: tuple[Square, ...] = ()
    shapes: tuple[Shape, ...] = ()
    hands: Mapping[Square, int] = {}

    @staticmethod
    def of(position: Position) -> "Scene":
        last = position.last_span()
        grid, hands = position.rules.grid, position.hands()
        pieces = position.pieces() | {place: grid.hands[place] for place in hands}
        return Scene(pieces, tuple(at for at in last or () if at not in grid.hands), position.checked(), hands=hands)


class Geometry(NamedTuple):
    grid: Grid
    side: float
    """The length of one square's side."""
    flipped: bool = False
    left: float = 0
    top: float = 0

    @staticmethod
    def fitted(grid: Grid, area: QRectF, flipped: bool, ratio: float = 1) -> "Geometry":
        """Fits the board into `area`. A square is a whole number of device pixels, so that no seams show."""
        (width, height), columns, rows = extent(grid), len(grid.columns), len(grid.rows)
        side = max(1, math.floor(min(area.width() / width, area.height() / height) * ratio)) / ratio
        left, top = (area.width() - columns * side) / 2, (area.height() + (height - 2 * rows) * side) / 2
        return Geometry(
            grid, side, flipped, area.x() + round(left * ratio) / ratio, area.y() + round(top * ratio) / ratio
        )

    @property
    def area(self) -> QRectF:
        return QRectF(self.left, self.top, len(self.grid.columns) * self.side, len(self.grid.rows) * self.side)

    def cell(self, square: Square) -> tuple[int, int]:
        """Column and row on the screen. Applied twice, it gives the square again."""
        column, row = square
        return (len(self.grid.columns) - 1 - column, row) if self.flipped else (column, len(self.grid.rows) - 1 - row)

    def rect(self, square: Square) -> QRectF:
        column, row = self.cell(square)
        gap = math.copysign(math.floor(MARGIN * self.side), column) if square in self.grid.hands else 0
        return QRectF(self.left + column * self.side + gap, self.top + row * self.side, self.side, self.side)

    def square_at(self, point: QPointF) -> Square | None:
        column, row = math.floor((point.x() - self.left) / self.side), math.floor((point.y() - self.top) / self.side)
        inside = 0 <= column < len(self.grid.columns) and 0 <= row < len(self.grid.rows)
        if inside:
            return self.cell((column, row))
        return next((place for place in self.grid.hands if self.rect(place).contains(point)), None)
