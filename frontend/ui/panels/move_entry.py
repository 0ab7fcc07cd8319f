"""The field for typing a move."""

from PyQt6.QtCore import QEvent, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QLineEdit

from frontend.config.i18n import tr, typed_letters
from frontend.game.rules import PASS
from frontend.message import Message, PotezaError
from frontend.ui.context import AppContext
from frontend.ui.language import follow, keep


class MoveEntry(QLineEdit):
    left = pyqtSignal()

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self.setMaxLength(20)
        self.returnPressed.connect(self._submit)
        follow(self, self._prompt)
        context.session.replaced.connect(self._prompt)
        keep(self, self.setAccessibleName, "Type a move")

    def _prompt(self) -> None:
        self.setPlaceholderText(tr(self._context.rules.move_prompt))

    def begin(self, text: str) -> None:
        self.setFocus()
        self.insert(text)

    def _submit(self) -> None:
        session, notices = self._context.session, self._context.notices
        if not self.text().strip():
            return
        try:
            if not session.can_move:
                raise PotezaError("It is not your turn.") if session.is_live else PotezaError("The game is over.")
            letters = typed_letters(session.game.rules.piece_letters)
            if (move := session.node.position.read_move(self.text(), letters)) == PASS:
                raise PotezaError("“{move}” is not a move.", move=self.text())
        except PotezaError as error:
            problem: Message = error.message
            notices.problem(problem, key="move")
            self.selectAll()
            return
        self.clear()
        session.play(move)

    def event(self, event: QEvent | None) -> bool:
        if event and event.type() is QEvent.Type.ShortcutOverride and not self.text():
            event.ignore()  # with nothing to edit, the arrow keys and Ctrl+Z work on the game
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Escape:
            self.clear()
            self._context.notices.clear("move")
            self.left.emit()
        else:
            super().keyPressEvent(event)
