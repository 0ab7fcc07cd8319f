"""The board and the moves of the game under a list's cursor."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame

from frontend.drawing.scene import Scene
from frontend.game.rules import Position
from frontend.library.records import Line, Row
from frontend.rules import GAMES, rules_for
from frontend.rules.files import read_position
from frontend.text.openings import opening_text
from frontend.text.tags import value_text
from frontend.ui.board.canvas import BoardCanvas
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, column, label
from frontend.ui.library.game_model import shown_name
from frontend.ui.widgets.move_list import MoveList

_MARGIN = 8


class Preview(QFrame):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._context = context
        self._positions: list[Position] = []
        self._row: Row | None = None
        self.board = BoardCanvas(context.look_of(rules_for(GAMES[0])))
        self.board.animates = False
        self.moves = MoveList(context.notation)
        self.moves.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.moves.chosen.connect(self._draw)
        self._names, self._details = [ElidedLabel("strong"), ElidedLabel("strong")], ElidedLabel("muted")
        self.unread = label("The moves have not been read yet. Open the game to see them.", role="muted", wrap=True)
        self.unread.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.unread.hide()
        parts = self._names[1], self.board, self.unread, self._names[0], self._details, self.moves
        layout = column(*parts, margin=_MARGIN, spacing=4)
        layout.setStretchFactor(self.moves, 1)
        self.setLayout(layout)
        context.settings_changed.connect(self._redraw)

    def set_width(self, width: int) -> None:
        self.setFixedWidth(width)
        self._fit_board()

    def _fit_board(self) -> None:
        self.board.setFixedHeight(max(1, round((self.minimumWidth() - 2 * _MARGIN) / self.board.aspect)))
        self.unread.setFixedHeight(self.board.minimumHeight())

    def show_game(self, row: Row | None, line: Line | None, fen: str = "") -> None:
        """Shows the position `fen` if the game has it, or else the line's moment, or else the last position."""
        self._row = row
        is_unread = row is not None and line is None
        self.board.setVisible(not is_unread)
        self.unread.setVisible(is_unread)
        self._positions = [rules_for(line.game).read_position(line.start)] if line else []
        for move in line.moves if line else ():
            self._positions.append(self._positions[-1].after(move))
        last = max(0, len(self._positions) - 1)
        last = last if line is None or line.moment is None else min(line.moment, last)
        key = read_position(fen, rules_for(line.game)).key() if fen and line else None
        self._draw(next((ply for ply, one in enumerate(self._positions) if key and one.key() == key), last))

    def _redraw(self) -> None:
        self._draw(self.moves.moves.ply)

    def _draw(self, ply: int) -> None:
        row = self._row
        players = ((row.first, row.first_rating), (row.second, row.second_rating)) if row else (("", 0),) * 2
        for line, (name, rating) in zip(self._names, players, strict=True):
            line.setText(f"{shown_name(name)}   {rating or ''}".strip())
        details = (opening_text(row.opening), value_text(row.event)) if row else ()
        self._details.setText(" · ".join(filter(None, details)))
        self.moves.show_moves(self._positions, ply)
        if self._positions:
            self.board.set_look(self._context.look_of(self._positions[ply].rules))
            self._fit_board()
        self.board.set_scene(Scene.of(self._positions[ply]) if self._positions else Scene())
