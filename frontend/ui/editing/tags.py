"""Editing a game's tags."""

import re

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from frontend.config.i18n import tr
from frontend.document.as_saved import tags_as_saved
from frontend.document.my_games import OWN_TAGS
from frontend.game.outcome import RESULTS, UNFINISHED
from frontend.game.tree import Game
from frontend.required import required
from frontend.ui.controls import label, plain_label
from frontend.ui.dialog import Dialog

_USUAL = ("Event", "Site", "Date", "Round")
_OF_THE_POSITION = ("FEN", "SetUp", "Variant")
_RESERVED = {name.lower() for name in (*_OF_THE_POSITION, *OWN_TAGS)}


class TagsDialog(Dialog):
    def __init__(self, parent: QWidget, game: Game) -> None:
        super().__init__(parent, tr("Tags"), tr("Save"))
        self._game, tags, side_names = game, game.tags, game.rules.side_names
        self._old = dict(tags)
        self.table = QTableWidget(0, 2)
        self.table.setAccessibleName(tr("Tags"))
        self.table.setHorizontalHeaderLabels([tr("Name"), tr("Value")])
        required(self.table.horizontalHeader()).setStretchLastSection(True)
        self.table.setColumnWidth(0, 150)
        required(self.table.verticalHeader()).hide()
        for name, value in (*(dict.fromkeys((*_USUAL, *side_names, "Result"), "") | tags).items(), ("", "")):
            if name not in _OF_THE_POSITION:
                self._add_row(name, value)
        self.problem = plain_label(role="problem", wrap=True)
        self.fill(
            self.table,
            label("Add a tag in the last row. An empty value removes its tag.", role="muted", wrap=True),
            self.problem,
        )
        self.table.itemChanged.connect(self._check)
        self.resize(500, 480)

    def tags(self) -> dict[str, str]:
        tags = {"Result": UNFINISHED} | {name: value for name, value in self._rows() if value}
        stale = ("Termination", "Ending") if tags["Result"] != self._old["Result"] else ()
        kept = {name: value for name, value in self._old.items() if name in _OF_THE_POSITION}
        return kept | {name: value for name, value in tags.items() if name not in stale or value != self._old.get(name)}

    def applied_to(self, current: dict[str, str]) -> dict[str, str]:
        """Only what the user changed, since a game may have ended while the dialog was open."""
        new = self.tags()
        changed = {name: value for name, value in new.items() if self._old.get(name) != value}
        return {name: value for name, value in current.items() if name in new or name not in self._old} | changed

    def _rows(self) -> list[tuple[str, str]]:
        cells = [
            required(self.table.item(row, place)).text().strip()
            for row in range(self.table.rowCount())
            for place in (0, 1)
        ]
        return list(zip(cells[::2], cells[1::2], strict=True))

    def _add_row(self, name: str, value: str) -> None:
        row = self.table.rowCount()
        self.table.blockSignals(True)
        self.table.insertRow(row)
        self.table.setItem(row, 0, QTableWidgetItem(name))
        self.table.setItem(row, 1, QTableWidgetItem(value))
        self.table.blockSignals(False)

    def _check(self) -> None:
        problem = self._fault()
        if not problem and (saved := tags_as_saved(self._game, self.tags())):
            self._show_saved(saved)
        elif not problem:
            problem = tr("The game cannot be saved with these tags.")
        if any(self._rows()[-1]):
            self._add_row("", "")
        self.problem.setText(problem)
        self.confirm.setEnabled(not problem)

    def _fault(self) -> str:
        names = [name for name, value in self._rows() if value]
        folded = [name.lower() for name in names]
        for name in names:
            is_repeated = names.count(name) > 1 or (name not in self._old and folded.count(name.lower()) > 1)
            is_valid = re.fullmatch(r"[A-Za-z]\w{0,60}", name, re.ASCII) and name.lower() not in _RESERVED
            if is_repeated or not (is_valid or (name in self._old and name not in _OF_THE_POSITION)):
                return tr("“{name}” cannot be a tag's name: use letters and digits, and each name once.", name=name)
        if self.tags()["Result"] not in (*RESULTS.values(), UNFINISHED):
            return tr("The result must be 1-0, 0-1, 1/2-1/2 or *.")
        return ""

    def _show_saved(self, saved: dict[str, str]) -> None:
        """Puts the tags into the table as a save would leave them. One that only says "unknown" is not added."""
        rest = {name: value for name, value in saved.items() if name not in _OF_THE_POSITION}
        typed = self.tags()
        with QSignalBlocker(self.table):
            for row, (name, value) in enumerate(self._rows()):
                new = rest.pop(name, "")
                # The way a game ended stays in view while its result is being tried out.
                is_left = (value and name not in typed) or not (value or new.strip("?.*"))
                if new != value and not is_left:
                    required(self.table.item(row, 1)).setText(new)
        for name, value in rest.items():
            if value.strip("?."):
                self._add_row(name, value)
