"""A remote game's chat, and what else can be done in such a game."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFont, QTextCharFormat, QTextCursor
from PyQt6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QWidget

from frontend.config.i18n import say, tr_n
from frontend.play.driver import LONGEST_CHAT_LINE, ChatLine, Remote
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
        if text := self.entry.text().strip():
            self._model.game_driver.say(text)
        self.entry.clear()
        self._model.board_wanted.emit()

    def _refresh(self) -> None:
        remote = self._model.game_driver.remote or Remote()
        self.entry.setEnabled(remote.has_begun)
        no_help = remote.no_help if self._model.game.root.children else None  # Until then a notice says it.
        self.lines.setPlaceholderText(say(no_help) if no_help else "")
        self._watchers.setText(tr_n("{count} watcher", "{count} watchers", remote.watchers))
        self._watchers.setVisible(remote.watchers > 0)
        if remote.chat != self._shown:
            self._shown, bold = remote.chat, QTextCharFormat()
            bold.setFontWeight(QFont.Weight.DemiBold)
            self.lines.clear()
            cursor = QTextCursor(self.lines.document())
            for number, (name, text) in enumerate(remote.chat):
                cursor.insertText("\n" * bool(number) + f"{name}: ", bold)
                cursor.insertText(text, QTextCharFormat())
            self.lines.setTextCursor(cursor)
