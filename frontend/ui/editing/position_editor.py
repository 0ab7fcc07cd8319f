"""Setting up a position."""

from collections import Counter
from functools import partial

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QIcon, QMouseEvent
from PyQt6.QtWidgets import QButtonGroup, QGridLayout, QLineEdit, QToolButton, QWidget

from frontend.config.i18n import say, tr
from frontend.drawing.look import Look
from frontend.drawing.scene import Scene
from frontend.game.outcome import Side
from frontend.game.rules import Position, Square
from frontend.message import PotezaError
from frontend.text.outcomes import side_name
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.controls import add_row, button, check_box, column, combo_box, label, plain_label, row
from frontend.ui.dialog import Dialog, form

_SMALLEST_BOARD, _USUAL_BOARD = 250, 400
_ICON = 26
_PALETTE_WIDTH = 7


class _EditableBoard(BoardCanvas):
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


class PositionEditor(Dialog):
    def __init__(self, parent: QWidget, look: Look, position: Position, flipped: bool) -> None:
        super().__init__(parent, tr("Set up a position"), tr("Use this position"))
        self._rules = rules = position.rules
        self.position: Position | None = position
        self._last_legal = position
        self.board = _EditableBoard(look)
        self.board.set_flipped(flipped)
        self.board.edited.connect(self._compose)
        self.side = combo_box((side_name(rules, side), side) for side in Side)
        self.side.activated.connect(self._compose)
        self.rights = {code: check_box(name) for code, name in rules.rights.items()}
        for box in self.rights.values():
            box.clicked.connect(self._compose)
        self.fen = QLineEdit()
        self.fen.textEdited.connect(lambda: self._read(show=True))
        self.problem = plain_label(role="problem", wrap=True)
        self.problem.setMinimumHeight(self.fontMetrics().height())

        turn, fen = form(), form()
        add_row(turn, "To move", self.side)
        add_row(fen, rules.position_format, self.fen)
        advice = label(
            "Click to place the chosen piece, drag to move one, right-click to remove it.", role="muted", wrap=True
        )
        presets = row(button("Start position", lambda: self._show(rules.start())), button("Empty board", self._clear))
        body = row(
            self.board,
            column(self._palette(look), advice, turn, *self.rights.values(), None, presets, spacing=3),
            spacing=12,
        )
        body.setStretch(0, 1)
        self.fill(body, fen)
        self.beside_buttons(self.problem)
        self._show(position)

    def _palette(self, look: Look) -> QGridLayout:
        grid, group, codes = QGridLayout(), QButtonGroup(self), list(self._rules.piece_names)
        grid.setSpacing(2)
        for index, piece in enumerate(codes):
            choice, name = QToolButton(), tr(self._rules.piece_names[piece])
            choice.setProperty("role", "piece")
            choice.setCheckable(True)
            choice.setChecked(piece == self.board.brush)
            choice.setIcon(QIcon(look.pixmap(piece, _ICON, self.devicePixelRatioF())))
            choice.setIconSize(QSize(_ICON, _ICON))
            choice.setAccessibleName(name)
            choice.setToolTip(name)
            choice.pressed.connect(partial(setattr, self.board, "brush", piece))
            group.addButton(choice)
            grid.addWidget(choice, *divmod(index, min(len(codes) // 2, _PALETTE_WIDTH)))
        return grid

    def _show(self, position: Position, keep_text: bool = False) -> None:
        self.board.set_scene(Scene.of(position)._replace(last_move=(), checked=None))
        self.side.setCurrentIndex(position.side)
        for code, box in self.rights.items():
            box.setChecked(code in position.rights())
        if not keep_text:
            self.fen.setText(position.fen())
            self._read()

    def _clear(self) -> None:
        self.board.set_scene(Scene())
        self._last_legal = self._rules.start()
        self._compose()

    def _compose(self) -> None:
        rights = [code for code, box in self.rights.items() if box.isChecked()]
        self.fen.setText(
            self._rules.compose(
                self.board.on_the_board(),
                self.board.scene.hands,
                Side(self.side.currentIndex()),
                rights,
                self._last_legal,
            )
        )
        self._read()
        if self.position:
            self._show(self.position)  # This unticks the rights that its kings and rooks have lost.

    def _read(self, show: bool = False) -> None:
        try:
            self.position = self._last_legal = self._rules.read_position(self.fen.text())
            self.problem.clear()
            if show:
                self._show(self.position, keep_text=True)
        except PotezaError as error:
            self.position = None
            self.problem.setText(say(error.message))
        self.confirm.setEnabled(self.position is not None)
