"""A remote game's chat, and what else can be done in such a game."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFont, QTextCharFormat, QTextCursor
from PyQt6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QWidget

from frontend.config.i18n import say, tr_n
from frontend.play.parts import LONGEST_CHAT_LINE, Chat, ChatLine
from frontend.remote.plain_text import cut
from frontend.ui.controls import column, plain_label, row
from frontend.ui.language import follow, keep
from frontend.ui.tab_model import TabModel


def limit_length(field: QLineEdit, length: int) -> None:
    """Qt's own limit counts an emoji as two characters, and would cut one in half."""

    def keep_within(text: str) -> None:
        if len(text) > length:
            field.setText(cut(text, length))

    field.textChanged.connect(keep_within)


class ChatPanel(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self._shown: tuple[ChatLine, ...] = ()
        self.lines, self.entry, self._watchers = QPlainTextEdit(), QLineEdit(), plain_label(role="muted")
        self.lines.setReadOnly(True)
        self.lines.setFrameShape(QFrame.Shape.NoFrame)
        self.lines.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.lines.setMinimumHeight(1)
        limit_length(self.entry, LONGEST_CHAT_LINE)
        self.entry.returnPressed.connect(self._send)
        keep(self, self.lines.setAccessibleName, "Chat")
        keep(self, self.entry.setPlaceholderText, "Write a message")
        keep(self, self.entry.setAccessibleName, "Write a message")
        self.setLayout(column(self.lines, row(self.entry, self._watchers), margin=4, spacing=3))
        model.changed.connect(self._refresh)
        follow(self, self._refresh)

    def _send(self) -> None:
        chat = self._model.driver.chat
        if chat and chat.say and (text := self.entry.text().strip()):
            chat.say(text)
        self.entry.clear()
        self._model.board_wanted.emit()

    def _refresh(self) -> None:
        driver = self._model.driver
        chat = driver.chat or Chat()
        self.entry.setEnabled(chat.say is not None)
        no_help = driver.permissions.no_help if self._model.game.root.children else None  # Until then a notice says it.
        self.lines.setPlaceholderText(say(no_help) if no_help else "")
        self._watchers.setText(tr_n("{count} watcher", "{count} watchers", chat.watchers))
        self._watchers.setVisible(chat.watchers > 0)
        if chat.lines != self._shown:
            self._shown, bold = chat.lines, QTextCharFormat()
            bold.setFontWeight(QFont.Weight.DemiBold)
            self.lines.clear()
            cursor = QTextCursor(self.lines.document())
            for number, (name, text) in enumerate(chat.lines):
                cursor.insertText("\n" * bool(number) + f"{name}: ", bold)
                cursor.insertText(text, QTextCharFormat())
            self.lines.setTextCursor(cursor)
