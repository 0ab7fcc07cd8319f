"""Editing a game's tags: a form for the usual ones, and a table for the rest."""

import re

from PyQt6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from frontend.config.i18n import say, tr
from frontend.document.as_saved import tags_as_saved
from frontend.document.my_games import OWN_TAGS
from frontend.game.outcome import RESULTS, UNFINISHED, Side
from frontend.game.tree import Game
from frontend.message import PotezaError, excerpt
from frontend.text.outcomes import result_text, side_name
from frontend.text.tags import value_meant, value_text
from frontend.ui.controls import label, plain_label, row
from frontend.ui.dialog import Dialog, form
from frontend.ui.editing.date_field import calendar_button, date_tags
from frontend.ui.editing.tag_table import TagTable
from frontend.ui.library.name_field import NameField
from frontend.ui.services.library import LibraryService

_OF_THE_POSITION = ("FEN", "SetUp", "Variant")
_OF_THE_RESULT = ("Termination", "Ending")
_RESERVED = {name.lower() for name in (*_OF_THE_POSITION, *OWN_TAGS)}


def _shown(value: str) -> str:
    """Returns a field's text for a value. One that only says "unknown" leaves the field empty."""
    return value_text(value) if value.strip("?.-") else ""


class TagsDialog(Dialog):
    def __init__(self, parent: QWidget, game: Game, library: LibraryService) -> None:
        super().__init__(parent, tr("Tags"), tr("Save"))
        self._game, self._old, names = game, dict(game.tags), game.rules.side_names
        self._ratings = [f"{name}Elo" for name in names]
        self.fields: dict[str, QLineEdit] = {name: NameField(library) for name in names}
        self.fields |= {name: QLineEdit() for name in (*self._ratings, "Event", "Site", "Date", "Round")}
        self.winner = QComboBox()
        self.table = TagTable(self._others(self._old))
        self.problem = plain_label(role="problem", wrap=True)
        advice = label("Add any other tag in the last row. An empty value removes its tag.", role="muted", wrap=True)
        self.fill(self._form(), self.table, advice, self.problem)
        for name, field in self.fields.items():
            field.setText(_shown(self._old.get(name, "")))
            field.setCursorPosition(0)
            field.textEdited.connect(lambda: self._show_problem(""))
            field.editingFinished.connect(self._settle)
        library.take_in_changes()  # Names are completed from the latest games too.
        self._show_problem("")
        self.winner.activated.connect(self._settle)
        self.table.itemChanged.connect(self._settle)
        self.fields[names[0]].setFocus()
        self.resize(520, 480)

    def accept(self) -> None:
        if self._settle():
            super().accept()

    def tags(self) -> dict[str, str]:
        """Returns the tags as they stand in the dialog, or raises a `PotezaError` that says what is wrong."""
        tags = self._table_tags() | self._form_tags()
        stale = _OF_THE_RESULT if tags["Result"] != self._old["Result"] else ()
        kept = {name: value for name, value in self._old.items() if name in _OF_THE_POSITION}
        return kept | {name: value for name, value in tags.items() if name not in stale or value != self._old.get(name)}

    def applied_to(self, current: dict[str, str]) -> dict[str, str]:
        """Applies only what the user changed, since a game may have ended while the dialog was open."""
        new = self.tags()
        changed = {name: value for name, value in new.items() if self._old.get(name) != value}
        return {name: value for name, value in current.items() if name in new or name not in self._old} | changed

    def _form(self) -> QFormLayout:
        layout, fields, rules = form(), self.fields, self._game.rules

        def add(title: str, first: QWidget, *more: QWidget) -> None:
            first.setAccessibleName(title)
            layout.addRow(title, row(first, *more))

        for side, name, rating in zip(Side, rules.side_names, self._ratings, strict=True):
            fields[name].setPlaceholderText(tr("Surname, first name"))
            fields[rating].setPlaceholderText(tr("tag|Rating"))
            fields[rating].setAccessibleName(tr("Rating of {side}", side=side_name(rules, side)))
            fields[rating].setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 11)
            add(side_name(rules, side), fields[name], fields[rating])
        self.winner.addItem(tr("No result"), UNFINISHED)
        for winner, result in RESULTS.items():
            words = tr("Draw") if winner is None else tr("{winner} wins.", winner=side_name(rules, winner)).rstrip(".")
            self.winner.addItem(f"{result_text(result)}   {words}", result)
        self.winner.setCurrentIndex(max(0, self.winner.findData(self._old["Result"])))
        fields["Date"].setPlaceholderText(tr("Year.month.day"))
        add(tr("Result"), self.winner)
        add(tr("Date"), fields["Date"], calendar_button(fields["Date"]))
        add(tr("Event"), fields["Event"])
        add(tr("tag|Site"), fields["Site"])
        add(tr("tag|Round"), fields["Round"])
        return layout

    def _others(self, tags: dict[str, str]) -> dict[str, str]:
        return {name: value for name, value in tags.items() if name not in (*self.fields, "Result", *_OF_THE_POSITION)}

    def _form_tags(self) -> dict[str, str]:
        """A field that has not been touched keeps its tag exactly, however odd that is."""
        tags = {"Result": self.winner.currentData()}
        for name, field in self.fields.items():
            text = field.text().strip()
            if name in self._old and text == _shown(self._old[name]).strip():
                tags[name] = self._old[name]
            elif text and name == "Date":
                tags |= date_tags(text)
            elif text and name in self._ratings and not re.fullmatch(r"[0-9]{1,4}", text):
                raise PotezaError("“{text}” is not a rating. Type a number such as 1850.", text=excerpt(text))
            elif text:
                tags[name] = value_meant(text)
        return tags

    def _table_tags(self) -> dict[str, str]:
        rows = [(name, value) for name, value in self.table.rows() if value]
        names = [*self.fields, "Result", *(name for name, _ in rows)]
        folded = [name.lower() for name in names]
        for name, _ in rows:
            is_repeated = names.count(name) > 1 or (name not in self._old and folded.count(name.lower()) > 1)
            is_valid = re.fullmatch(r"[A-Za-z]\w{0,60}", name, re.ASCII) and name.lower() not in _RESERVED
            if is_repeated or not (is_valid or (name in self._old and name not in _OF_THE_POSITION)):
                raise PotezaError(
                    "“{name}” cannot be a tag's name: use letters and digits, and each name once.", name=name
                )
        return dict(rows)

    def _settle(self) -> bool:
        """Shows the tags as a save would leave them, or else what is wrong. Returns whether they can be saved."""
        try:
            typed = self.tags()
        except PotezaError as error:
            return self._show_problem(say(error.message))
        if not (saved := tags_as_saved(self._game, typed)):
            return self._show_problem(tr("The game cannot be saved with these tags."))
        for name, field in self.fields.items():
            if (text := _shown(saved.get(name, ""))) != field.text():
                field.setText(text)
        # The way a game ended stays in view while its result is being tried out.
        others = {name: value for name, value in self._others(saved).items() if name in typed or value.strip("?.")}
        self.table.show_tags(others, {name for name in _OF_THE_RESULT if name not in typed})
        return self._show_problem("")

    def _show_problem(self, text: str) -> bool:
        """Returns whether there is none."""
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        self.confirm.setEnabled(not text)
        return not text
