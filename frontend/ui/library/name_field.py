"""A field for a player's name, which completes it from the games."""

from collections.abc import Callable

from PyQt6.QtCore import QStringListModel, pyqtSignal
from PyQt6.QtWidgets import QCompleter, QLineEdit

from frontend.library import requests
from frontend.library.requests import Where
from frontend.required import required
from frontend.ui.language import keep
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
