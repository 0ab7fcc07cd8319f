"""Choosing the user's colour."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QIcon, QPainter, QPixmap

from frontend.config.i18n import tr
from frontend.drawing.look import Look
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.ui.context import AppContext
from frontend.ui.controls import combo_box
from frontend.ui.widgets.tiles import Tiles

_ICON_SIZE = 28
_SIDES = ([Side.FIRST], [Side.SECOND], list(Side))


def _kings(look: Look, ratio: float, *sides: Side) -> QIcon:
    """Returns a picture of one side's king, or of both kings, each half seen."""
    start = look.rules.start()
    picture = QPixmap(round(_ICON_SIZE * ratio), round(_ICON_SIZE * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    painter, width = QPainter(picture), _ICON_SIZE // len(sides)
    look.light.paint(painter, QRectF(0, 0, _ICON_SIZE, _ICON_SIZE))  # A black king would vanish on a dark tile.
    for index, side in enumerate(sides):
        king = next(start.pieces()[at] for at, kind in start.kinds(side).items() if kind.name == "king")
        painter.setClipRect(index * width, 0, width, _ICON_SIZE)
        painter.drawPixmap(0, 0, look.pixmap(king, _ICON_SIZE, ratio))
    painter.end()
    return QIcon(picture)


class SidePicker(Tiles):
    def __init__(self, context: AppContext, chosen: str) -> None:
        combo = combo_box([("", "first"), ("", "second"), (tr("Random"), "random")], chosen)
        super().__init__(combo, columns=3)
        self._context = context
        self.combo = combo

    @property
    def sides(self) -> list[Side]:
        """Returns the sides that the user may get."""
        return _SIDES[self.combo.currentIndex()]

    def offer(self, rules: Rules) -> None:
        for index, name in enumerate(rules.side_names):
            self.combo.setItemText(index, tr(name))
        for index, sides in enumerate(_SIDES):
            self.combo.setItemIcon(index, _kings(self._context.look_of(rules), self.devicePixelRatioF(), *sides))
        self.refresh()
