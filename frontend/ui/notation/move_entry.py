"""The field for typing one move or several, and the symbols that go with them."""

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QLineEdit

from frontend.config.i18n import tr, typed_letters
from frontend.game.glyphs import for_mover, split_glyphs, with_glyph
from frontend.game.rules import NULL_MOVE
from frontend.game.tree import Node
from frontend.message import PotezaError
from frontend.ui.controls import is_window_shortcut
from frontend.ui.language import follow, keep
from frontend.ui.tab_model import TabModel

_LONGEST_ENTRY = 30_000
_FRAME_WIDTH = 8


class MoveEntry(QLineEdit):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self.setMaxLength(_LONGEST_ENTRY)
        self.returnPressed.connect(self._submit)
        follow(self, self._prompt)
        model.replaced.connect(self._prompt)
        model.tree_changed.connect(self._drop_refused_text)
        keep(self, self.setAccessibleName, "Type a move")

    def _prompt(self) -> None:
        self.clear()
        self._fit_prompt()

    def _drop_refused_text(self) -> None:
        """Text that was refused stays selected. It is of no more use once the game has changed."""
        if self.text() and self.selectedText() == self.text():
            self.clear()

    def _fit_prompt(self) -> None:
        """Leaves the example move out of the prompt where the field is too narrow for it."""
        width_of, whole = self.fontMetrics().horizontalAdvance, tr(self._model.rules.move_prompt)
        fits = width_of(whole) <= self.width() - _FRAME_WIDTH
        self.setPlaceholderText(whole if fits else min(whole, tr("Type a move"), key=width_of))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit_prompt()

    def begin(self, text: str) -> None:
        self.setFocus()
        self.insert(text)

    def _submit(self) -> None:
        model = self._model
        text, glyphs = split_glyphs(self.text())
        try:
            move = self._read(text) if text else None
            if move is None and text:
                self.clear() if self._enter_several() else self.selectAll()
                return
        except PotezaError as error:
            model.notices.problem(error.message, key="move")
            self.selectAll()
            return
        self.clear()
        revision = model.game.journal.revision
        if move:
            model.submit_move(move)
        is_there = model.cursor.parent and move in (None, model.cursor.position.move)
        if glyphs and is_there and model.driver.permissions.edit:
            self._add_glyphs(model.cursor, glyphs, with_its_move=model.game.journal.revision != revision)

    def _read(self, text: str) -> str | None:
        """Returns the move, or `None` if the text is anything but a single move that can simply be played."""
        driver = self._model.driver
        if not driver.can_move:
            raise PotezaError("The game is over.") if driver.outcome else PotezaError("It is not your turn.")
        try:
            move = driver.position.read_move(text, typed_letters(self._model.rules.piece_letters))
        except PotezaError:
            if self._model.may_rewrite or len(text.split()) > 1:
                return None
            raise
        return None if move == NULL_MOVE else move

    def _enter_several(self) -> bool:
        from frontend.game.typed_moves import read_moves
        from frontend.ui.notation.entering import enter_moves

        return enter_moves(self._model, read_moves(self.text(), self._model.rules))

    def _add_glyphs(self, node: Node, typed: list[int], with_its_move: bool) -> None:
        glyphs = node.notes.glyphs
        for glyph in typed:
            glyphs = with_glyph(glyphs, for_mover(glyph, node.position.side.other))
        with self._model.document.edit(extend=with_its_move) as game:
            game.annotate(node, node.notes._replace(glyphs=glyphs))

    def event(self, event: QEvent | None) -> bool:
        is_override = event and event.type() is QEvent.Type.ShortcutOverride
        # With nothing to edit, the arrow keys and Ctrl+Z work on the game.
        if is_override and isinstance(event, QKeyEvent) and (not self.text() or is_window_shortcut(event)):
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Escape:
            self.clear()
            self._model.notices.clear("move")
            self._model.board_wanted.emit()
        else:
            super().keyPressEvent(event)
