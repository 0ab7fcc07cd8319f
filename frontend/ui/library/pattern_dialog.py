"""Setting up the pattern or the pawns to search for."""

from PyQt6.QtWidgets import QLineEdit, QWidget

from frontend.config.i18n import say, tr
from frontend.drawing.look import Look
from frontend.drawing.scene import Scene
from frontend.library.placements import LAYOUTS, Pieces, Placement, read_pattern
from frontend.message import PotezaError
from frontend.ui.board.editable import EditableBoard
from frontend.ui.controls import add_row, button, column, label, plain_label, row
from frontend.ui.dialog import Dialog, form


class PatternDialog(Dialog):
    def __init__(self, parent: QWidget, look: Look, only_pawns: bool, pieces: Pieces, on_the_board: Pieces) -> None:
        """It begins with `pieces`. `on_the_board` are those of the game that the user was last looking at."""
        super().__init__(parent, tr("Search for pawns") if only_pawns else tr("Search for a pattern"), tr("Search"))
        self._layout_of_game = LAYOUTS[look.rules.family]
        first_side = look.rules.start().pieces()[0, 0][0]  # A piece's code is its side's letter and then its own.
        self._letters = {
            code: code[1:].upper() if code[0] == first_side else code[1:]
            for code in look.rules.piece_names
            if code[1:] == "p" or not only_pawns
        }
        """Each piece that may be placed, with its letter in a FEN."""
        self.board, self.placement = EditableBoard(look), QLineEdit()
        self.board.edited.connect(self._on_edited)
        self.placement.textEdited.connect(self._on_typed)
        self.problem = plain_label(role="problem", wrap=True)
        meaning = (
            label("Finds the games that have just these pawns at some moment, whatever the pieces do.", wrap=True)
            if only_pawns
            else label(
                "Finds the games in which all these pieces stand here at one moment, whatever else does.", wrap=True
            )
        )
        advice = label(
            "Click to place the chosen piece, drag to move one, right-click to remove it.", role="muted", wrap=True
        )
        take = button("From the board", lambda: self._show(on_the_board))
        take.setEnabled(bool(on_the_board))
        presets = row(take, button("Empty board", lambda: self._show({})))
        side_column = column(meaning, self.board.palette_of(list(self._letters)), advice, None, presets, spacing=10)
        body, text = row(self.board, side_column, spacing=12), form()
        body.setStretch(0, 1)
        add_row(text, "As text", self.placement)
        self.fill(body, text)
        self.beside_buttons(self.problem)
        self._can_be_empty = only_pawns
        self._show(pieces)

    @property
    def text(self) -> str:
        pieces = {square: self._letters[code] for square, code in self.board.on_the_board().items()}
        return Placement(self._layout_of_game, pieces).text()

    def _show(self, pieces: Pieces, keeps_text: bool = False) -> None:
        codes = {letter: code for code, letter in self._letters.items()}
        self.board.set_scene(Scene({square: codes[letter] for square, letter in pieces.items() if letter in codes}))
        self.problem.clear()
        self.confirm.setEnabled(bool(self.board.scene.pieces) or self._can_be_empty)
        if not keeps_text:
            self.placement.setText(self.text)

    def _on_edited(self) -> None:
        """Pieces in hand are no part of a pattern, so they are taken away again."""
        self._show(
            {square: self._letters[code] for square, code in self.board.on_the_board().items() if code in self._letters}
        )

    def _on_typed(self, text: str) -> None:
        try:
            placement = read_pattern(text)
            if placement.layout is not self._layout_of_game:
                raise PotezaError("That placement belongs to another game.")
            self._show(placement.pieces, keeps_text=True)
        except PotezaError as error:
            self.problem.setText(say(error.message))
            self.confirm.setEnabled(False)
