"""The Repertoire section: its tree, its unsound moves, the replies that it does not answer, and its files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QScrollArea, QWidget

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.required import required
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.text.outcomes import side_name
from frontend.training.gaps import Gap
from frontend.training.repertoires import Repertoire, add_repertoire, remove_repertoire, repertoires
from frontend.training.soundness import Fault
from frontend.ui.controls import (
    ElidedLabel,
    add_row,
    button,
    card,
    column,
    combo_box,
    label,
    plain_label,
    plain_tip,
    row,
)
from frontend.ui.dialog import Dialog, ask, ask_file, form
from frontend.ui.training.editing import as_written
from frontend.ui.training.repertoire_card import RepertoireCard
from frontend.ui.training.repertoire_check import FaultCard
from frontend.ui.training.repertoire_gaps import GapCard
from frontend.ui.training.section import PADDING, Actions, Section, lead_card, stacked
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets import file_kinds
from frontend.ui.widgets.choices import link_button

T = TypeVar("T")

_LAYOUT_MS = 50
_FIRST_FAULT = 50
"""How far the first unsound move is below the top of its card, in pixels."""


def _title(repertoire: Repertoire) -> str:
    side, file = side_name(rules_for(repertoire.game), repertoire.side), repertoire.path.name
    if repertoire.path.exists():
        return f"{side}:  {file}"
    return tr("{side}: {file} has moved. Add it again.", side=side, file=file)


class RepertoireSection(Section):
    is_personal = False

    def __init__(self, service: TrainingService, actions: Actions) -> None:
        super().__init__(service, actions)
        self._shown: list[tuple[Repertoire, str]] = []
        self.start, self._rows = self.main_button(), list[QWidget]()
        self.card = RepertoireCard(service, actions)
        self.card.shown.connect(lambda: self._notices.attempt(self._show_findings))
        self.card.checked.connect(self._on_checked)
        self._is_check_new = False
        self.faults = FaultCard(service.context.notation, partial(self._attempt, self._open_fault))
        self.gaps = GapCard(service, partial(self._attempt, self._open_gap))
        advice = label(
            "To build one, play a line on the board or in the explorer and press Ctrl+Shift+A.", role="muted", wrap=True
        )
        self._list = column(margin=PADDING)
        self._files = card(self._list)
        spar = button("Spar with my repertoire…", partial(actions.run_command, "sparring.repertoire"))
        lead = lead_card((label("Repertoire", role="headline"), advice), (self.start, spar))
        self.setLayout(stacked(lead, self.card, self.faults, self._files, self.gaps))

    def begin(self) -> None:
        ask_file(self, self._notices, tr("Add a repertoire"), file_kinds.readable_games(), self.ask_for_side)

    def refresh(self) -> None:
        self.start.setText(tr("Add a file…"))
        self._list_files(repertoires(self._service.deck))
        self.card.refresh()

    def _show_findings(self) -> None:
        self.faults.show_faults(self.card.faults)
        self.gaps.show_gaps(self.card.tree)
        if self._is_check_new:
            self._is_check_new = False
            QTimer.singleShot(_LAYOUT_MS, self._reveal_faults)

    def _on_checked(self) -> None:
        self._is_check_new = self.isVisible()

    def _reveal_faults(self) -> None:
        """In a low window the first of the unsound moves would be out of sight."""
        for area in required(self.window()).findChildren(QScrollArea) if self.faults.isVisible() else ():
            if area.isAncestorOf(self):
                area.ensureVisible(0, self.faults.mapTo(area.widget(), self.faults.rect().topLeft()).y() + _FIRST_FAULT)

    def _attempt(self, act: Callable[[T], object], subject: T) -> None:
        self._notices.attempt(partial(act, subject))

    def _open_fault(self, fault: Fault) -> None:
        self.card.open_move(required(self.card.tree).file_of(fault.way.edge), fault.way.position)

    def _open_gap(self, gap: Gap) -> None:
        tree = required(self.card.tree)
        owners = (one for one in repertoires(self._service.deck) if one.id == gap.repertoire)
        repertoire = tree.part.repertoire or next(owners, tree.file_of(None))
        self._actions.edit(repertoire, as_written(repertoire, gap.line, 1))

    def _list_files(self, listed: list[Repertoire]) -> None:
        """Gives each file a row. The rows stay while the files do, so that a button keeps the keyboard."""
        self._files.setVisible(bool(listed))
        if (shown := [(one, _title(one)) for one in listed]) == self._shown:
            return
        for old in self._rows:
            old.hide()
            old.deleteLater()
        self._shown, self._rows = shown, [QWidget() for _ in shown]
        for widget, (one, title) in zip(self._rows, shown, strict=True):
            name = ElidedLabel("strong")
            name.setText(title)
            name.setToolTip(plain_tip(str(one.path)))
            links = (
                link_button("Open", partial(self._actions.edit, one, ())),
                link_button("Remove", partial(self._remove, one)),
            )
            for each in links:
                each.setAccessibleDescription(title)
            widget.setLayout(layout := row(name, *links))
            layout.setStretch(0, 1)
            self._list.addWidget(widget)

    def _remove(self, repertoire: Repertoire) -> None:
        self._notices.attempt(lambda: remove_repertoire(self._service.deck, repertoire))
        self._read_again()

    def _read_again(self) -> None:
        self._notices.attempt(self._service.refresh_repertoires)
        self._service.changed.emit()

    def ask_for_side(self, path: Path) -> None:
        rules, dialog, fields = open_source(path).rules, Dialog(self, tr("Add a repertoire"), tr("Add")), form()
        side = combo_box((side_name(rules, one), one) for one in Side)
        add_row(fields, "I play", side)
        dialog.fill(plain_label(path.name, role="strong"), fields, fits_contents=True)

        def add() -> None:
            add_repertoire(self._service.deck, path, Side(side.currentIndex()))
            self._read_again()

        ask(dialog, self._notices, add)
