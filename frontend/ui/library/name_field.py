"""A field for a player's name, which completes it from the games."""

from collections.abc import Callable

from PyQt6.QtCore import QStringListModel, pyqtSignal
from PyQt6.QtWidgets import QCompleter, QLineEdit

from frontend.config.i18n import tr
from frontend.library import requests
from frontend.library.records import ME
from frontend.library.requests import Where
from frontend.required import required
from frontend.ui.language import follow, keep
from frontend.ui.library.game_model import shown_name
from frontend.ui.services.library import LibraryService


def text_field(hint: str, field: QLineEdit | None = None) -> QLineEdit:
    field = field or QLineEdit()
    keep(field, field.setPlaceholderText, hint)
    keep(field, field.setAccessibleName, hint)
    field.setClearButtonEnabled(True)
    field.setMaxLength(200)
    return field


class NameField(QLineEdit):
    completed = pyqtSignal()

    def __init__(self, service: LibraryService, where: Callable[[], Where | None] = lambda: None) -> None:
        super().__init__()
        self._service = service
        self._where = where
        self.names = QStringListModel(self)
        completer = QCompleter(self.names, self)
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        completer.setMaxVisibleItems(12)
        completer.activated.connect(self.completed)
        self.setCompleter(completer)
        self.textEdited.connect(self._ask)

    def _ask(self, text: str) -> None:
        self._service.ask(self, requests.Complete(text), self._offer, lambda problem: None, self._where())

    def _offer(self, found: list[tuple[str, int]]) -> None:
        completer = required(self.completer())
        self.names.setStringList(shown_name(name) for name, _ in found)
        if found and self.hasFocus():
            completer.complete()
        else:
            required(completer.popup()).hide()


class PlayerField(NameField):
    """A field that asks whose games are wanted, and so also takes the word for the user."""

    def __init__(self, service: LibraryService, where: Callable[[], Where | None] = lambda: None) -> None:
        super().__init__(service, where)
        self._me = tr(ME)
        follow(self, self._translate_me)

    @property
    def says_me(self) -> bool:
        return self.text().strip().lower() == self._me

    def _translate_me(self) -> None:
        """In another language, the old word for the user would be taken for somebody else's name."""
        says_me, self._me = self.says_me, tr(ME)
        if says_me:
            self.setText(self._me)
