"""A player's page: their results and openings with each colour, their rating, and the way to prepare against them."""

from functools import partial
from typing import Any

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QPushButton, QStackedWidget, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.config.tab_list import Fields
from frontend.game.outcome import Side
from frontend.library import requests
from frontend.library.filter_text import filter_text
from frontend.library.filters import Filter, read_dates
from frontend.library.records import DRAW, ME, RESULT_CODES, PlayerPage, Tally
from frontend.message import excerpt, mark
from frontend.required import required
from frontend.rules import rules_for
from frontend.text.openings import opening_text
from frontend.text.outcomes import side_name
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, button, card, column, label, plain_tip, row
from frontend.ui.dialog import ask
from frontend.ui.language import follow
from frontend.ui.library.figure_list import Column, FigureList, ListLine
from frontend.ui.library.filter_record import filter_record
from frontend.ui.library.game_model import shown_name
from frontend.ui.library.join_dialog import MOST_NAMES, JoinDialog
from frontend.ui.library.name_field import PlayerField, text_field
from frontend.ui.shell.page import Page
from frontend.ui.widgets.choices import EmptyNote, link_button, main_button
from frontend.ui.widgets.notice_area import NoticeArea
from frontend.ui.widgets.plots import TimePlot

_WIDTH_FOR_BARS = 860


def _score(tally: Tally, side: Side) -> str:
    decided = tally.first_wins + tally.draws + tally.second_wins
    wins = tally.second_wins if side else tally.first_wins
    return f"{100 * (wins + tally.draws / 2) / decided:.0f} %" if decided else "–"


class PlayerTab(Page):
    list_wanted = pyqtSignal(Filter)
    """Emitted with the filter for the games behind a figure that was clicked."""
    prepare_wanted = pyqtSignal(Filter, str)
    """Emitted with the filter for the player's games with one side, and the name of the game that they play."""
    report_wanted = pyqtSignal(Filter)
    """Emitted with the filter for the player's games with one side."""
    sparring_wanted = pyqtSignal(Filter)
    """Emitted with the filter for the games whose openings the user wants to play against."""

    kind = "player"

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._service = context.library
        self._wanted = Filter()
        self._has_bars = False
        self.page: PlayerPage | None = None
        self.name = text_field("Player", PlayerField(self._service))
        self.name.setFixedWidth(230)
        self.name.textChanged.connect(self._on_name)
        self.found, self._scope = ElidedLabel("muted"), ElidedLabel("muted")
        self._widen = link_button(mark("Clear the filters"), lambda: self.set_filter(Filter(player=self.name.text())))
        self.plot = TimePlot(mark("Rating over time"), mark("These games have no dated ratings."), margin=20)
        self.plot.setMinimumHeight(60)
        self.plot.setCursor(Qt.CursorShape.PointingHandCursor)
        self.plot.chosen.connect(self._list_year)
        self._join = button("Join names…", self._ask_to_join)
        self._spar = button("Spar…", self._ask_to_spar)
        self.titles, self.lists = [ElidedLabel("title") for _ in Side], [FigureList() for _ in Side]
        self.prepare = [QPushButton() for _ in Side]
        self.reports = [main_button(mark("Report"), partial(self._report, side)) for side in Side]
        sides = row()
        for side in Side:
            self.prepare[side].setMinimumWidth(1)
            self.prepare[side].clicked.connect(partial(self._prepare, side))
            self.lists[side].setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
            heading = row(self.titles[side], self.reports[side])
            heading.setStretch(0, 1)
            sides.addWidget(card(column(heading, self.lists[side], self.prepare[side], margin=8)), 1)
        rating = column(label("Rating over time", role="strong"), self.plot, margin=8, spacing=2)
        rating.setStretchFactor(self.plot, 1)
        self._rating = card(rating)
        figures, self._figures, self.empty, self._body = column(), QWidget(), EmptyNote(), QStackedWidget()
        figures.addLayout(sides, 2)
        figures.addWidget(self._rating, 1)
        self._figures.setLayout(figures)
        self._body.addWidget(card(column(self.empty)))
        self._body.addWidget(self._figures)
        top, scope = row(self.name, self.found, self._spar, self._join, spacing=10), row(self._scope, self._widen)
        top.setStretch(1, 1)
        scope.setStretch(0, 1)
        layout = column(top, scope, self._body, NoticeArea(context.notices))
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.name)
        # At the start each tab is shown for a moment. Only the one that stays on show should start a search.
        self._asker = QTimer(self)
        self._asker.setSingleShot(True)
        self._asker.timeout.connect(self._look_again)
        self._service.changed.connect(self._ask)
        follow(self, self._draw)

    @property
    def title(self) -> str:
        names = self.page.names if self.page else []
        return excerpt(shown_name(names[0][0]) if len(names) == 1 else self._wanted.player, 30) or tr("Player's page")

    @property
    def tip(self) -> str:
        return tr("Player's page")

    @property
    def section(self) -> str:
        return "library.browse"

    def record(self) -> Fields:
        return {"filter": filter_record(self._wanted)}

    def set_shown(self, is_shown: bool) -> None:
        self._asker.start(0) if is_shown else self._asker.stop()

    def set_filter(self, wanted: Filter) -> None:
        """Shows the filter's player, in those of their games that pass the rest of it."""
        self._wanted = wanted._replace(side=None, fen="")
        self.name.blockSignals(True)
        self.name.setText(wanted.player)
        self.name.blockSignals(False)
        self._asker.start(0)
        self.changed.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if self._has_bars != (self.width() >= _WIDTH_FOR_BARS):
            self._has_bars = not self._has_bars
            self._draw()

    def _on_name(self) -> None:
        self._wanted = self._wanted._replace(player=self.name.text().strip())
        self._ask()

    def _look_again(self) -> None:
        self._service.take_in_changes()
        self._ask()

    def _ask(self) -> None:
        if not self._wanted.player:
            self._show(None)
        elif self.isVisible():
            request = requests.GetPlayerPage(self._wanted)
            self._service.ask(self, request, self._show, lambda problem: self.found.setText(say(problem)))
            self.found.setText(tr("Looking…"))

    def _show(self, page: PlayerPage | None) -> None:
        page = page if self._wanted.player else None
        if page != self.page or not page:
            self.page = page
            self._draw()
        self._show_names()
        self.changed.emit()

    def _show_names(self) -> None:
        found = self.page.names[:MOST_NAMES] if self.page else []
        names = [f"{shown_name(name)} ({tr_n('{count} game', '{count} games', games)})" for name, games in found]
        rest = self._wanted._replace(player="")
        self.found.setText(" · ".join(names))
        self.found.setToolTip("".join(map(plain_tip, names)))
        for widget in (self._spar, self._join):
            widget.setEnabled(bool(names))
        scope = filter_text(rest, rules_for(self.page.game if self.page else "chess"))
        self._scope.setText(tr("Only these games count: {filter}", filter=scope))
        for part in (self._scope, self._widen):
            part.setVisible(rest != Filter())

    def _draw(self) -> None:
        page = self.page
        self._show_names()
        self._body.setCurrentIndex(bool(page and page.names))
        if not (page and page.names):
            self.empty.say(
                tr("No games were found for “{name}”.", name=excerpt(self._wanted.player))
                if page
                else tr("Whose games would you like to see?"),
                tr("Type the name of a player in your library, or “{me}” for yourself.", me=tr(ME)),
            )
            return
        rules = rules_for(page.game)
        self.plot.plot(page.ratings)
        self._rating.setVisible(bool(page.ratings))
        for side in Side:
            self.titles[side].setText(side_name(rules, side))
            self.lists[side].white = rules.white
            self.lists[side].setAccessibleName(side_name(rules, side))
            self.lists[side].show_lines(self._lines(side, page.tallies[side], page.openings[side]))
            self.prepare[side].setText(tr("Prepare against them: I am {side}", side=side_name(rules, side.other)))
            for offer in (self.prepare[side], self.reports[side]):
                offer.setEnabled(bool(page.tallies[side].games))

    def _lines(self, side: Side, tally: Tally, openings: list[tuple[str, Tally]]) -> list[ListLine]:
        games, points = tr("Games"), tr("Points")
        columns = Column(), Column(f"{games}\n{tally.games}", True), Column("0" * 18), Column(f"100 %\n{points}", True)

        def line(cells: tuple[str | Tally, ...], **narrower: Any) -> ListLine:
            shown = [place for place in range(len(columns)) if place != 2 or self._has_bars]
            act = partial(self.list_wanted.emit, self._wanted._replace(**narrower)) if narrower else None
            return ListLine([columns[place] for place in shown], [cells[place] for place in shown], act)

        wins = tally.first_wins, tally.second_wins
        results = (tr("Wins"), wins[side], side), (tr("Draws"), tally.draws, DRAW)
        return [
            line((tr("Results"), games, "", points)),
            line((tr("All games"), str(tally.games), tally if tally.games else "", _score(tally, side)), side=side),
            *(
                line((name, str(count), "", ""), side=side, result=RESULT_CODES[result])
                for name, count, result in (*results, (tr("Losses"), wins[side.other], side.other))
                if count
            ),
            *([line((tr("Opening"), "", "", ""))] if openings else []),
            *(
                line(
                    (opening_text(name), str(one.games), one, _score(one, side)), side=side, opening=opening_text(name)
                )
                for name, one in openings
            ),
        ]

    def _list_year(self, year: float) -> None:
        first, last = read_dates(f"{int(year):04}")
        wanted = self._wanted
        self.list_wanted.emit(
            wanted._replace(from_date=max(first, wanted.from_date), to_date=min(last, wanted.to_date))
        )

    def _prepare(self, side: Side) -> None:
        self.prepare_wanted.emit(self._wanted._replace(side=side), required(self.page).game)

    def _report(self, side: Side) -> None:
        self.report_wanted.emit(self._wanted._replace(side=side))

    def _ask_to_spar(self) -> None:
        self.sparring_wanted.emit(self._wanted._replace(game=required(self.page).game))

    def _ask_to_join(self) -> None:
        dialog = JoinDialog(self, self._service, required(self.page), self._wanted.player)

        def join() -> None:
            person = tr(ME) if dialog.is_me.isChecked() else dialog.person
            self._service.ask(self, requests.JoinNames(person, dialog.chosen()), lambda answer: self._ask())

        ask(dialog, self._context.notices, join)
