"""A table of the tags that the form has no field for. Its last row is always empty, for one more."""

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtWidgets import QTableWidget, QTableWidgetItem

from frontend.config.i18n import tr
from frontend.required import required
from frontend.text.tags import tag_label, tag_named

_NAME = Qt.ItemDataRole.UserRole


class TagTable(QTableWidget):
    def __init__(self, tags: dict[str, str]) -> None:
        super().__init__(0, 2)
        self.setAccessibleName(tr("Other tags"))
        self.setHorizontalHeaderLabels([tr("Name"), tr("Value")])
        required(self.horizontalHeader()).setStretchLastSection(True)
        required(self.verticalHeader()).hide()
        self.setColumnWidth(0, 170)
        self.setTabKeyNavigation(False)
        self.setMinimumHeight(4 * self.fontMetrics().height() + 20)
        for name, value in (*tags.items(), ("", "")):
            self._add_row(name, value)
        self.itemChanged.connect(self._keep_an_empty_row)

    def rows(self) -> list[tuple[str, str]]:
        """Returns each row's tag, under the name that a file gives it, and its value."""
        return [(self._name(row), required(self.item(row, 1)).text().strip()) for row in range(self.rowCount())]

    def show_tags(self, tags: dict[str, str], kept: set[str]) -> None:
        """Shows these values. A row for any other tag is emptied, unless its name is among those `kept`."""
        rest = dict(tags)
        with QSignalBlocker(self):
            for row, (name, _) in enumerate(self.rows()):
                if name in rest or name not in kept:
                    required(self.item(row, 1)).setText(rest.pop(name, ""))
        for name, value in rest.items():
            self._add_row(name, value, self.rowCount() - 1)

    def _name(self, row: int) -> str:
        item = required(self.item(row, 0))
        name: str = item.data(_NAME)
        return name if item.text() == tag_label(name) else tag_named(item.text().strip())

    def _keep_an_empty_row(self) -> None:
        if any(self.rows()[-1]):
            self._add_row("", "")

    def _add_row(self, name: str, value: str, row: int | None = None) -> None:
        row, label = self.rowCount() if row is None else row, QTableWidgetItem(tag_label(name))
        label.setData(_NAME, name)
        with QSignalBlocker(self):
            self.insertRow(row)
            self.setItem(row, 0, label)
            self.setItem(row, 1, QTableWidgetItem(value))
