"""Writing a comment on the move on show, and giving it symbols."""

from functools import partial

from PyQt6.QtCore import QEvent, QSignalBlocker, Qt, pyqtSignal
from PyQt6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QShowEvent, QTextCursor
from PyQt6.QtWidgets import QFrame, QMenu, QPlainTextEdit, QToolButton, QWidget

from frontend.game.glyphs import sign_of
from frontend.game.notes import Notes
from frontend.game.tree import Node
from frontend.required import required
from frontend.ui.controls import column, flat_button, is_window_shortcut, row
from frontend.ui.editing import symbols
from frontend.ui.language import follow, keep
from frontend.ui.tab_model import TabModel


class _Editor(QPlainTextEdit):
    """Each keystroke goes into the game, so undo and redo are the game's."""

    left = pyqtSignal()
    done = pyqtSignal()
    """Emitted when the user has gone on to something else in the window."""

    def __init__(self) -> None:
        super().__init__()
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumHeight(self.fontMetrics().height())
        keep(self, self.setPlaceholderText, "Your comment on this move (Ctrl+K)")
        keep(self, self.setAccessibleName, "Your comment on this move")

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            standard = QKeySequence.StandardKey
            if is_window_shortcut(event) or event.matches(standard.Undo) or event.matches(standard.Redo):
                event.ignore()
                return False
            if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown) and not event.modifiers():
                event.accept()
                return True
        return super().event(event)

    def rewrite(self, before: str, after: str = "") -> None:
        """Replaces the text without a signal, and puts the cursor between its two parts."""
        bar = required(self.verticalScrollBar())
        scrolled = bar.value()
        with QSignalBlocker(self):
            self.setPlainText(after)
            self.insertPlainText(before)
        bar.setValue(scrolled)
        self.ensureCursorVisible()

    def around_cursor(self) -> tuple[str, str]:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        text, length = self.toPlainText(), len(cursor.selectedText())
        return text[:length], text[length:]

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        super().focusOutEvent(event)
        if event and event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self.done.emit()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)


class CommentPanel(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._shown: tuple[Node, Notes, bool] | None = None
        self._is_typing = False
        self.text = _Editor()
        self.text.textChanged.connect(self._on_typed)
        self.text.done.connect(self._show_stored)
        self.text.left.connect(model.board_wanted)
        self.glyphs: dict[int, QToolButton] = {}
        for glyph in symbols.ON_THE_MOVE:
            self.glyphs[glyph] = flat_button(
                sign_of(glyph), partial(symbols.toggle_symbol, model, glyph), checkable=True
            )
            self.glyphs[glyph].setMinimumWidth(26)
        self._more, menu = flat_button("More symbols", lambda: None), QMenu(self)
        menu.aboutToShow.connect(lambda: symbols.fill_symbol_menu(menu, model, symbols.ON_THE_POSITION, symbols.OTHERS))
        self._more.setMenu(menu)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setLayout(column(self.text, row(*self.glyphs.values(), None, self._more, spacing=0), spacing=0))
        required(self.layout()).setContentsMargins(4, 0, 4, 2)
        self.setFocusProxy(self.text)
        model.changed.connect(self._refresh)
        follow(self, self._name_symbols)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._name_symbols()

    def _name_symbols(self) -> None:
        for glyph, button in self.glyphs.items():
            button.setToolTip(symbols.name_of(glyph, self._model.cursor))
            button.setAccessibleName(button.toolTip())
        self._refresh()

    def _on_typed(self) -> None:
        """Changes at once whatever a save would change. Only the space at the cursor is left for the next word."""
        from frontend.document.as_saved import comment_as_saved

        rules, typed = self._model.rules, self.text.around_cursor()
        before, after = comment_as_saved(rules, typed[0] + "x")[:-1], comment_as_saved(rules, "x" + typed[1])[1:]
        self._is_typing = True
        try:
            self._model.document.type_comment("".join(typed))
        finally:
            self._is_typing = False
        if (before + after).split() != self._stored_text.split():  # A command has been typed, and is no part of it.
            self._show_stored()
        elif (before, after) != typed:
            self.text.rewrite(before, after)

    @property
    def _stored_text(self) -> str:
        return self._model.cursor.notes.text if self._model.driver.permissions.edit else ""

    def _show_stored(self) -> None:
        if self.text.toPlainText() != self._stored_text:
            self.text.rewrite(self._stored_text)

    def _refresh(self) -> None:
        node, may_edit = self._model.cursor, self._model.driver.permissions.edit
        if self._shown == (node, node.notes, may_edit):
            return
        is_same = self._shown and (self._shown[0], self._shown[1].text, self._shown[2]) == (
            node,
            node.notes.text,
            may_edit,
        )
        if not (is_same or self._is_typing):
            self.text.rewrite(self._stored_text)
        self._shown = node, node.notes, may_edit
        self.setEnabled(may_edit)
        self._more.setEnabled(node.parent is not None)
        for glyph, button in self.glyphs.items():
            button.setChecked(may_edit and glyph in node.notes.glyphs)
            button.setEnabled(node.parent is not None)
