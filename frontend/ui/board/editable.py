"""A board on which pieces are placed and removed freely."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QIcon, QMouseEvent
from PyQt6.QtWidgets import QButtonGroup, QGridLayout, QToolButton

from frontend.config.i18n import tr
from frontend.drawing.look import Look
from frontend.drawing.scene import Scene
from frontend.game.rules import Square
from frontend.ui.board.canvas import BoardCanvas

_SMALLEST_BOARD, _USUAL_BOARD = 250, 400
_ICON = 26
_PALETTE_WIDTH = 7


class EditableBoard(BoardCanvas):
    edited = pyqtSignal()

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        self.animates = False
        self.brush = next(iter(look.rules.piece_names))
        self._pressed: Square | None = None
        self.setMinimumSize(round(_SMALLEST_BOARD * self.aspect), _SMALLEST_BOARD)
        self.setAccessibleName(tr("Board"))

    def sizeHint(self) -> QSize:
        return QSize(round(_USUAL_BOARD * self.aspect), _USUAL_BOARD)

    def on_the_board(self) -> dict[Square, str]:
        return {square: piece for square, piece in self.scene.pieces.items() if square not in self.scene.hands}

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self._pressed = self.board.square_at(event.position()) if event else None

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event is None or self._pressed is None:
            return
        origin, target, held = self._pressed, self.board.square_at(event.position()), self.look.rules.grid.hands
        pieces, hands = self.on_the_board(), Counter(self.scene.hands)
        lifted = self.scene.pieces.get(origin)
        if target == origin and event.button() is Qt.MouseButton.LeftButton:
            placed = held.get(origin) or (None if lifted == self.brush else self.brush)
            hands[origin] += 1  # A click on a hand adds to it, and takes nothing out.
        else:
            placed = lifted if target != origin else None
        pieces.pop(origin, None)
        hands[origin] -= 1
        if target in held and target and placed:
            hands[target] += 1
        elif target and placed:
            pieces[target] = placed
        counts = {place: hands[place] for place in held if hands[place] > 0}
        self.set_scene(Scene(pieces | {place: held[place] for place in counts}, hands=counts))
        self.edited.emit()

    def palette_of(self, codes: Sequence[str]) -> QGridLayout:
        """Returns the buttons that choose the piece to place, with the first one chosen."""
        grid, group, look, self.brush = QGridLayout(), QButtonGroup(self), self.look, codes[0]
        grid.setSpacing(2)
        for index, piece in enumerate(codes):
            choice, name = QToolButton(), tr(look.rules.piece_names[piece])
            choice.setProperty("role", "piece")
            choice.setCheckable(True)
            choice.setChecked(piece == self.brush)
            choice.setIcon(QIcon(look.pixmap(piece, _ICON, self.devicePixelRatioF())))
            choice.setIconSize(QSize(_ICON, _ICON))
            choice.setAccessibleName(name)
            choice.setToolTip(name)
            choice.pressed.connect(partial(setattr, self, "brush", piece))
            group.addButton(choice)
            grid.addWidget(choice, *divmod(index, min(max(2, len(codes) // 2), _PALETTE_WIDTH)))
        return grid
