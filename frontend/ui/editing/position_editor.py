"""Setting up a position."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QLineEdit, QWidget

from frontend.config.i18n import say, tr
from frontend.drawing.look import Look
from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.message import PotezaError
from frontend.ui.board.editable import EditableBoard
from frontend.ui.controls import add_row, button, check_box, column, label, plain_label, row
from frontend.ui.dialog import Dialog, form
from frontend.ui.editing.side_choice import SideChoice


class PositionEditor(Dialog):
    changed = pyqtSignal()
    """Emitted after each edit, whether or not the position is legal."""

    def __init__(
        self,
        parent: QWidget,
        look: Look,
        position: Position,
        flipped: bool,
        board: EditableBoard | None = None,
        title: str = "",
    ) -> None:
        super().__init__(parent, title or tr("Set up a position"), tr("Use this position"))
        self._rules = rules = position.rules
        self.position: Position | None = position
        self._last_legal = position
        self.board = board or EditableBoard(look)
        self.board.set_flipped(flipped)
        self.board.edited.connect(self._compose)
        self.side = SideChoice(rules)
        self.side.chosen.connect(self._compose)
        self.rights = {code: check_box(name) for code, name in rules.rights.items()}
        for box in self.rights.values():
            box.clicked.connect(self._on_right_clicked)
        self.fen = QLineEdit()
        self.fen.textEdited.connect(lambda: self._read(show=True))
        self.problem = plain_label(role="problem", wrap=True)
        self.problem.setMinimumHeight(self.fontMetrics().height())

        self.sides, fen = form(), form()
        add_row(self.sides, "To move", self.side)
        add_row(fen, rules.position_format, self.fen)
        advice = label(
            "Click to place the chosen piece, drag to move one, right-click to remove it.", role="muted", wrap=True
        )
        presets = row(button("Start position", lambda: self._show(rules.start())), button("Empty board", self._clear))
        palette = self.board.palette_of(list(rules.piece_names))
        self.tools = column(palette, advice, self.sides, *self.rights.values(), None, presets, spacing=3)
        advice.setContentsMargins(0, 2, 0, 6)
        self.boards = row(self.board, self.tools, spacing=12)
        self.boards.setStretch(0, 1)
        self.parts = column(self.boards, fen, spacing=8)
        self.parts.setStretch(0, 1)
        self.fill(self.parts)
        self.beside_buttons(self.problem)
        self._show(position)

    def _show(self, position: Position, keep_text: bool = False) -> None:
        self.board.set_scene(Scene.of(position)._replace(last_move=(), checked=None))
        self.side.set_side(position.side)
        for code, box in self.rights.items():
            box.setChecked(code in position.rights())
        if not keep_text:
            self.fen.setText(position.fen())
            self._read()

    def _clear(self) -> None:
        self.board.set_scene(Scene())
        self._last_legal = self._rules.start()
        self._compose()

    def _on_right_clicked(self) -> None:
        self._compose()

    def _compose(self) -> None:
        rights = [code for code, box in self.rights.items() if box.isChecked()]
        self.fen.setText(
            self._rules.compose(
                self.board.on_the_board(),
                self.board.scene.hands,
                self.side.side,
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
        self.changed.emit()
