"""A small board that shows the game under a list's cursor."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QSlider, QWidget

from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.library.records import Line, Row
from frontend.rules import GAMES, rules_for
from frontend.rules.files import read_position
from frontend.text.openings import opening_text
from frontend.text.tags import value_text
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, column, plain_label
from frontend.ui.language import keep
from frontend.ui.library.game_model import shown_name

WIDTH = 232


class Preview(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._positions: list[Position] = []
        self.board = BoardCanvas(context.look_of(rules_for(GAMES[0])))
        self.board.animates = False
        self.board.setFixedSize(WIDTH, WIDTH)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        keep(self, self.slider.setAccessibleName, "Moves")
        self.slider.valueChanged.connect(self._draw)
        self._names, self._move = [ElidedLabel("strong"), ElidedLabel("strong")], ElidedLabel()
        self._details = plain_label(role="muted", wrap=True)
        self._details.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._details.setMinimumHeight(1)
        layout = column(self._names[1], self.board, self._names[0], self.slider, self._move, self._details, spacing=3)
        layout.setStretchFactor(self._details, 1)
        self.setLayout(layout)
        self.setFixedWidth(WIDTH)

    def show_game(self, row: Row | None, line: Line | None, fen: str = "") -> None:
        """It shows the position `fen` if the game has it, and otherwise the last one."""
        self._positions = [rules_for(line.game).read_position(line.start)] if line else []
        for move in line.moves if line else ():
            self._positions.append(self._positions[-1].after(move))
        for label, name in zip(self._names, (row.first, row.second) if row else ("", ""), strict=True):
            label.setText(shown_name(name))
        self._details.setText(
            "\n".join(filter(None, (opening_text(row.opening), value_text(row.event)))) if row else ""
        )
        last = max(0, len(self._positions) - 1)
        key = read_position(fen, rules_for(line.game)).key() if fen and line else None
        self.slider.setRange(0, last)
        self.slider.setEnabled(bool(last))
        self.slider.setValue(next((ply for ply, one in enumerate(self._positions) if key and one.key() == key), last))
        self._draw()

    def _draw(self) -> None:
        if self._positions:
            position = self._positions[min(self.slider.value(), len(self._positions) - 1)]
            self.board.set_look(self._context.look_of(position.rules))
            self.board.set_scene(Scene.of(position))
            self._move.setText(self._context.notation.numbered(position))
        else:
            self.board.set_scene(Scene())
            self._move.clear()
