"""Writing a comment on the move on show, and giving it glyphs."""

from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QHideEvent, QTextCursor
from PyQt6.QtWidgets import QGridLayout, QPlainTextEdit, QToolButton, QWidget

from frontend.config.i18n import tr
from frontend.game.glyphs import GLYPHS, MOVE_GLYPHS, POSITION_GLYPHS
from frontend.game.notes import Notes
from frontend.game.tree import Node
from frontend.message import mark
from frontend.ui.context import AppContext
from frontend.ui.controls import column, row
from frontend.ui.language import follow, keep

GLYPH_NAMES = {
    3: mark("Brilliant move"),
    1: mark("Good move"),
    5: mark("Interesting move"),
    6: mark("Dubious move"),
    2: mark("Mistake"),
    4: mark("Blunder"),
    18: mark("{side} is winning"),
    16: mark("{side} is better"),
    14: mark("{side} is slightly better"),
    10: mark("Equal position"),
    13: mark("Unclear position"),
    15: mark("{side} is slightly better"),
    17: mark("{side} is better"),
    19: mark("{side} is winning"),
}
_PAUSE_MS = 600


def with_glyph_toggled(notes: Notes, glyph: int) -> Notes:
    """A move has one verdict on itself and one on the position."""
    rivals = MOVE_GLYPHS if glyph in MOVE_GLYPHS else POSITION_GLYPHS
    kept = tuple(one for one in notes.glyphs if one not in rivals)
    return replace(notes, glyphs=kept if glyph in notes.glyphs else tuple(sorted((*kept, glyph))))


class NotesPanel(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._session = session = context.session
        self._node: Node = session.node
        self._is_typed = False
        self.text = QPlainTextEdit()
        self.text.setTabChangesFocus(True)
        keep(self, self.text.setPlaceholderText, "Your comment on this move")
        keep(self, self.text.setAccessibleName, "Your comment on this move")
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._commit)
        self.text.textChanged.connect(self._on_typed)
        self.glyphs: dict[int, QToolButton] = {}
        grid = QGridLayout()
        grid.setSpacing(2)
        for glyph in GLYPH_NAMES:
            self.glyphs[glyph] = button = QToolButton()
            button.setText(GLYPHS[glyph])
            button.setCheckable(True)
            button.setMinimumSize(32, 28)
            button.clicked.connect(partial(self._toggle, glyph))
            place = len(self.glyphs) - 1
            grid.addWidget(button, *((0, place) if glyph in MOVE_GLYPHS else (1, place - len(MOVE_GLYPHS))))
        self.setLayout(row(self.text, column(grid, None)))
        session.changed.connect(self._refresh)
        session.flushing.connect(self._commit)
        follow(self, self._refresh)

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._commit()

    def _on_typed(self) -> None:
        self._pause.start(_PAUSE_MS)
        self._is_typed = True

    def _commit(self) -> None:
        """A pause in typing is one undo step."""
        self._pause.stop()
        if self._is_typed:
            self._is_typed, node = False, self._node
            self._session.edit(lambda game: game.annotate(node, node.notes.with_text(self.text.toPlainText())))

    def _toggle(self, glyph: int) -> None:
        self._commit()
        self._session.edit(lambda game: game.annotate(self._node, with_glyph_toggled(self._node.notes, glyph)))

    def _refresh(self) -> None:
        if self._node is not self._session.node:
            self._commit()
        self._node = node = self._session.node
        if not self._is_typed and self.text.toPlainText().split() != node.notes.text.split():
            self.text.blockSignals(True)
            self.text.setPlainText(node.notes.text)
            self.text.moveCursor(QTextCursor.MoveOperation.End)
            self.text.blockSignals(False)
        for glyph, button in self.glyphs.items():
            name = tr(GLYPH_NAMES[glyph], side=tr(node.position.rules.side_names[glyph % 2]))
            button.setToolTip(name)
            button.setAccessibleName(name)
            button.setChecked(glyph in node.notes.glyphs)
            button.setEnabled(node.parent is not None)
