"""Changing the comment that introduces a move, at the start of a variation or just after one."""

from PyQt6.QtWidgets import QPlainTextEdit, QWidget

from frontend.config.i18n import tr
from frontend.document.as_saved import comment_as_saved
from frontend.document.document import GameDocument
from frontend.game.notes import Notes, prose
from frontend.ui.dialog import Dialog


class LeadCommentDialog(Dialog):
    def __init__(self, parent: QWidget | None, document: GameDocument) -> None:
        super().__init__(parent, tr("Comment before the move"), tr("Change"))
        self._document, self._node = document, document.cursor
        self.text = QPlainTextEdit()
        self.text.setPlainText(prose(self._node.notes.lead))
        self.text.setTabChangesFocus(True)
        self.text.setAccessibleName(tr("Comment before the move"))
        self.fill(self.text)
        self.resize(420, 200)

    def apply(self) -> None:
        notes, words = self._node.notes, comment_as_saved(self._document.game.rules, self.text.toPlainText())
        with self._document.edit() as game:
            game.annotate(self._node, notes._replace(lead=Notes(notes.lead).with_text(words).comments))
