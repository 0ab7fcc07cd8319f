"""Joining several names and accounts as one player."""

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from frontend.config.i18n import tr
from frontend.library.records import ME, PlayerPage
from frontend.message import excerpt
from frontend.required import required
from frontend.ui.controls import add_row, check_box, label
from frontend.ui.dialog import Dialog, form
from frontend.ui.library.name_field import NameField
from frontend.ui.services.library import LibraryService

MOST_NAMES = 50


class JoinDialog(Dialog):
    """Asks which names and accounts are one player."""

    def __init__(self, parent: QWidget, service: LibraryService, page: PlayerPage, typed: str) -> None:
        super().__init__(parent, tr("Join names"), tr("Save"))
        self.person = page.person if page.person not in ("", ME) else page.names[0][0] or typed
        self.names, self.other = QListWidget(), NameField(service)
        self.names.setAccessibleName(tr("Join names"))
        for name, _ in page.names[:MOST_NAMES]:
            self._add(name)
        self.other.completed.connect(lambda: QTimer.singleShot(0, self._add_other))
        self.is_me = check_box("This is me", page.person == ME)
        fields = form()
        add_row(fields, "Another name", self.other)
        self.fill(
            label("A search for any of the ticked names finds the games of all.", wrap=True),
            self.names,
            fields,
            self.is_me,
        )

    def chosen(self) -> list[str]:
        self._add_other()
        items = (required(self.names.item(place)) for place in range(self.names.count()))
        return [item.text() for item in items if item.checkState() is Qt.CheckState.Checked]

    def _add(self, name: str) -> None:
        QListWidgetItem(name, self.names).setCheckState(Qt.CheckState.Checked)

    def _add_other(self) -> None:
        if name := excerpt(self.other.text(), 200):
            self._add(name)
            self.other.clear()
