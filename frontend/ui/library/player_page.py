"""A player's page: their openings with each colour, their rating, and the way to prepare against them."""

from functools import partial

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.game.outcome import Side
from frontend.library import requests
from frontend.library.filters import Filter
from frontend.library.records import ME, PlayerPage, Tally
from frontend.message import excerpt, mark
from frontend.required import required
from frontend.rules import rules_for
from frontend.text.openings import opening_text
from frontend.text.outcomes import side_name
from frontend.ui.controls import ElidedLabel, add_row, button, card, check_box, column, label, plain_tip, row
from frontend.ui.dialog import Dialog, ask, form
from frontend.ui.library.figure_list import Column, FigureList, ListLine
from frontend.ui.library.game_model import shown_name
from frontend.ui.library.name_field import NameField, text_field
from frontend.ui.notices import Notices
from frontend.ui.services.library import LibraryService
from frontend.ui.widgets.plots import TimePlot

_MOST_NAMES = 50


def _score(tally: Tally, side: Side) -> str:
    decided = tally.first_wins + tally.draws + tally.second_wins
    wins = tally.second_wins if side else tally.first_wins
    return f"{100 * (wins + tally.draws / 2) / decided:.0f} %" if decided else "–"


class PlayerDialog(Dialog):
    list_wanted = pyqtSignal(Filter)
    prepare_wanted = pyqtSignal(Filter, str)
    """Carries the player's games with one side, and which game they are of."""

    def __init__(self, parent: QWidget, service: LibraryService, notices: Notices, wanted: Filter) -> None:
        super().__init__(parent, tr("Player's page"))
        self._service = service
        self._notices = notices
        self._wanted = wanted._replace(side=None, fen="")
        self.page: PlayerPage | None = None
        self.name = text_field("Player", NameField(service))
        self.name.setText(wanted.player)
        self.name.textChanged.connect(self._ask)
        self.found = ElidedLabel("muted")
        self.plot = TimePlot(mark("Rating over time"), mark("These games have no dated ratings."), margin=20)
        self._join = button("Join names…", self._ask_to_join)
        self.titles, self.lists = [ElidedLabel("strong") for _ in Side], [FigureList() for _ in Side]
        self.prepare = [QPushButton() for _ in Side]
        sides = row(spacing=10)
        for side in Side:
            self.prepare[side].setAutoDefault(False)
            self.prepare[side].clicked.connect(partial(self._prepare, side))
            sides.addLayout(column(self.titles[side], card(column(self.lists[side], margin=2)), self.prepare[side]), 1)
        top, body = (
            row(self.name, self.found, self._join, spacing=10),
            column(card(column(self.plot, margin=6)), sides, spacing=10),
        )
        for layout, stretches in ((top, (2, 3)), (body, (2, 3))):
            for place, stretch in enumerate(stretches):
                layout.setStretch(place, stretch)
        self.fill(top, body)
        self.resize(920, 600)
        self._show(PlayerPage([], "", "chess", (Tally(0, 0, 0, 0),) * 2, ([], []), []))
        self._ask()

    def _ask(self) -> None:
        self._wanted = self._wanted._replace(player=self.name.text().strip())
        if self._wanted.player:
            request = requests.GetPlayerPage(self._wanted)
            self._service.ask(self, request, self._show, lambda problem: self.found.setText(say(problem)))
        self.found.setText(tr("Looking…") if self._wanted.player else tr("Type a name, or “{me}”.", me=tr(ME)))

    def _show(self, page: PlayerPage) -> None:
        self.page, rules = page, rules_for(page.game)
        names = [f"{shown_name(name)} ({games})" for name, games in page.names[:_MOST_NAMES]]
        self.found.setText(" · ".join(names) or tr("No player has this name."))
        self.found.setToolTip("".join(map(plain_tip, names)))
        self._join.setEnabled(bool(names))
        self.plot.plot(page.ratings)
        titles = tr("Opening"), tr("Games"), "", tr("Points")
        columns = (
            Column(),
            Column(titles[1] + " ", True),
            Column("0" * 13),
            Column(f"100 %\n{titles[3]}", True),
        )
        for side, tally, openings in zip(Side, page.tallies, page.openings, strict=True):
            games = tr_n("{count} game", "{count} games", tally.games)
            self.titles[side].setText(f"{side_name(rules, side)}: {games}, {_score(tally, side)}")
            lines = [
                ListLine(
                    columns,
                    (opening_text(name), str(one.games), one, _score(one, side)),
                    partial(self._list, side, name),
                )
                for name, one in openings
            ]
            self.lists[side].white = rules.white
            self.lists[side].setAccessibleName(self.titles[side].text())
            self.lists[side].show_lines([ListLine(columns, titles), *lines])
            self.prepare[side].setText(tr("Prepare against them: I am {side}", side=side_name(rules, side.other)))
            self.prepare[side].setEnabled(bool(tally.games))

    def _list(self, side: Side, opening: str) -> None:
        self.list_wanted.emit(self._wanted._replace(side=side, opening=opening_text(opening)))
        self.reject()

    def _prepare(self, side: Side) -> None:
        self.reject()
        self.prepare_wanted.emit(self._wanted._replace(side=side), required(self.page).game)

    def _ask_to_join(self) -> None:
        dialog = JoinDialog(self, self._service, required(self.page), self._wanted.player)

        def join() -> None:
            person = tr(ME) if dialog.is_me.isChecked() else dialog.person
            self._service.ask(self, requests.JoinNames(person, dialog.chosen()), lambda answer: self._ask())

        ask(dialog, self._notices, join)


class JoinDialog(Dialog):
    """Asks which names and accounts are one player."""

    def __init__(self, parent: QWidget, service: LibraryService, page: PlayerPage, typed: str) -> None:
        super().__init__(parent, tr("Join names"), tr("Save"))
        self.person = page.person if page.person not in ("", ME) else page.names[0][0] or typed
        self.names, self.other = QListWidget(), NameField(service)
        self.names.setAccessibleName(tr("Join names"))
        for name, _ in page.names[:_MOST_NAMES]:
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
