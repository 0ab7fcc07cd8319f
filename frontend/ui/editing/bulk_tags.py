"""Asks which tags several games should get."""

import re

from PyQt6.QtWidgets import QLineEdit, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.document.my_games import OWN_TAGS
from frontend.message import PotezaError, excerpt
from frontend.text.tags import tag_label, tag_named
from frontend.ui.controls import label, plain_label, row
from frontend.ui.dialog import Dialog, form
from frontend.ui.editing.date_field import calendar_button, date_tags

_OF_ONE_GAME = {name.lower() for name in ("FEN", "SetUp", "Variant", "Result", *OWN_TAGS)}


class BulkTagsDialog(Dialog):
    def __init__(self, parent: QWidget, count: int) -> None:
        super().__init__(parent, tr_n("Tags of {count} game", "Tags of {count} games", count), tr("Save"))
        titles = {"Event": tr("Event"), "Site": tr("tag|Site"), "Date": tr("Date"), "Round": tr("tag|Round")}
        titles["Annotator"] = tag_label("Annotator")
        self.fields = {name: QLineEdit() for name in titles}
        self.name, self.value, layout = QLineEdit(), QLineEdit(), form()
        for name, field in self.fields.items():
            field.setAccessibleName(titles[name])
            field.setPlaceholderText(tr("Unchanged"))
            layout.addRow(titles[name], row(field, calendar_button(field)) if name == "Date" else row(field))
        for field, title in ((self.name, tr("Name")), (self.value, tr("Value"))):
            field.setAccessibleName(title)
            field.setPlaceholderText(title)
        layout.addRow(tr("Other tag"), row(self.name, self.value))
        self.problem = plain_label(role="problem", wrap=True)
        advice = label("To remove a tag, give its name in the last row and no value.", role="muted", wrap=True)
        self.fill(layout, advice, self.problem, None)
        self.problem.hide()
        self.setMinimumWidth(440)
        self.fields["Event"].setFocus()

    def tags(self) -> dict[str, str]:
        """Returns the tags to set, with an empty value for one to remove, or raises a `PotezaError`."""
        tags = {name: text for name, field in self.fields.items() if (text := " ".join(field.text().split()))}
        name, value = tag_named(self.name.text().strip()), " ".join(self.value.text().split())
        if name.lower() in _OF_ONE_GAME:
            raise PotezaError("The tag {name} cannot be set for several games at once.", name=name)
        if (name or value) and not re.fullmatch(r"[A-Za-z]\w{0,60}", name, re.ASCII):
            raise PotezaError(
                "“{name}” cannot be a tag's name: use letters and digits, and each name once.", name=excerpt(name)
            )
        if name:
            tags[next((one for one in self.fields if one.lower() == name.lower()), name)] = value
        if not tags:
            raise PotezaError("Fill in at least one tag.")
        return tags | (date_tags(tags["Date"]) if tags.get("Date") else {})

    def accept(self) -> None:
        try:
            self.tags()
        except PotezaError as error:
            self.problem.setText(say(error.message))
            self.problem.show()
        else:
            super().accept()
