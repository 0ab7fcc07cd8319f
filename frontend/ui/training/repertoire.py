"""The Repertoire section: its files, and the replies that they do not answer."""

from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import decimal, tr
from frontend.game.outcome import Side
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.text.outcomes import side_name
from frontend.training.gaps import gaps
from frontend.training.repertoires import Repertoire, add_repertoire, remove_repertoire, repertoires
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
from frontend.ui.language import keep
from frontend.ui.library.figure_list import Column, ListLine
from frontend.ui.training.section import MOST_LISTED, PADDING, Actions, ListCard, Section, lead_card, stacked
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets import file_kinds
from frontend.ui.widgets.choices import link_button

_LAST_PLIES = 10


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
        self.estimated = label(
            "≈ marks an estimate of what people of your rating play, where the library has too few games.",
            role="muted",
            wrap=True,
        )
        self.gaps = ListCard(
            column(label("Gaps", role="title"), self.estimated),
            label("Likely replies that your repertoire does not answer will be listed here.", role="muted", wrap=True),
        )
        keep(self, self.gaps.list.setAccessibleName, "Gaps")
        advice = label(
            "To build one, play a line on the board or in the explorer and press Ctrl+Shift+A.", role="muted", wrap=True
        )
        self._list = column(margin=PADDING)
        self._files = card(self._list)
        spar = button("Spar with my repertoire…", partial(actions.run_command, "sparring.repertoire"))
        lead = lead_card((label("Repertoire", role="headline"), advice), (self.start, spar))
        self.setLayout(stacked(lead, self._files, self.gaps))

    def begin(self) -> None:
        ask_file(self, self._notices, tr("Add a repertoire"), file_kinds.readable_games(), self.ask_for_side)

    def refresh(self) -> None:
        deck, notation = self._service.deck, self._service.context.notation
        self.start.setText(tr("Add a file…"))
        self._list_files(listed := repertoires(deck))
        titles = tr("Met in"), tr("Reply without an answer"), tr("After")
        by_id = {one.id: one for one in listed}
        columns = Column(f"≈ 100.0 %\n{titles[0]}", True), Column(titles[1] + " "), Column()
        found = gaps(deck, MOST_LISTED)
        self.estimated.setVisible(any(gap.is_estimate for gap in found))
        lines = [
            ListLine(
                columns,
                (
                    "≈ " * is_estimate + decimal(f"{100 * share:.1f} %"),
                    notation.numbered(line[-1]),
                    " ".join(notation.line(line[1:-1][-_LAST_PLIES:])),
                ),
                partial(self._actions.edit, by_id[number], line),
            )
            for share, number, line, is_estimate in found
            if number in by_id
        ]
        self.gaps.show_lines(ListLine(columns, titles), lines)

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
