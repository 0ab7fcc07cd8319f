"""The library's small questions."""

from collections.abc import Sequence
from pathlib import Path

from PyQt6.QtWidgets import QComboBox, QLineEdit, QWidget

from frontend.config.i18n import tr, tr_n
from frontend.library.records import DEFAULT_COLLECTION, MY_GAMES, SITES, Collection
from frontend.message import excerpt
from frontend.ui.controls import add_row, check_box, combo_box, label, plain_label
from frontend.ui.dialog import Dialog, form
from frontend.ui.widgets.encodings import encoding_box


def _collection_box(dialog: Dialog, collections: Sequence[Collection], text: str) -> QComboBox:
    box = combo_box((one.name, one.name) for one in collections if one.name != MY_GAMES)
    box.setEditable(True)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setMinimumContentsLength(26)
    box.setEditText(text)
    box.editTextChanged.connect(lambda typed: dialog.confirm.setEnabled(bool(typed.strip())))
    dialog.confirm.setEnabled(bool(text))
    return box


class CollectionDialog(Dialog):
    def __init__(self, parent: QWidget, collections: Sequence[Collection], last: str) -> None:
        super().__init__(parent, tr("Save into a collection"), tr("Save"))
        self.collection, fields = _collection_box(self, collections, last), form()
        add_row(fields, "Collection", self.collection)
        self.fill(fields, label("Choose a collection, or type a name for a new one.", role="muted"), fits_contents=True)
        self.collection.setFocus()


class ImportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        paths: Sequence[Path],
        collections: Sequence[Collection],
        current: str,
        encoding: str | None = None,
    ) -> None:
        super().__init__(parent, tr("Import games"), tr("Import"))
        own_name = excerpt(paths[0].name.partition(".")[0]) if len(paths) == 1 else ""
        name = (current if current != MY_GAMES else "") or own_name or DEFAULT_COLLECTION
        self.collection = _collection_box(self, collections, name)
        fields = form()
        add_row(fields, "Collection", self.collection)
        self.encoding = encoding_box(encoding)
        add_row(fields, "Encoding", self.encoding)
        what = excerpt(paths[0].name) if len(paths) == 1 else tr_n("{count} file", "{count} files", len(paths))
        self.fill(plain_label(what, role="strong"), fields, fits_contents=True)


class SyncDialog(Dialog):
    def __init__(self, parent: QWidget, account: tuple[str, str] | None) -> None:
        super().__init__(parent, tr("Sync an account"), tr("Sync"))
        site, name = account or ("", "")
        self.site = combo_box(((title, code) for code, title in SITES.items()), site)
        self.name = QLineEdit(name)
        self.name.setMinimumWidth(220)
        self.name.textChanged.connect(lambda text: self.confirm.setEnabled(bool(text.strip())))
        self.confirm.setEnabled(bool(name))
        self.is_mine = check_box("This is me")
        fields = form()
        add_row(fields, "Website", self.site)
        add_row(fields, "User name", self.name)
        fields.addRow("", self.is_mine)
        self.fill(fields, label("Only games that are new are fetched.", role="muted"), fits_contents=True)
        self.name.setFocus()
