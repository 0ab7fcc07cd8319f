"""The Insights page: what to work on, all figures, and the positions behind the one that is chosen."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from frontend.config.i18n import say, tr
from frontend.config.tab_list import Fields
from frontend.engines.timers import single_shot_timer
from frontend.game_specs import SPEC_OF
from frontend.insights import practice, wording
from frontend.insights.figures import Case, Figure
from frontend.insights.report import Report
from frontend.insights.tasks import GetReport
from frontend.insights.weaknesses import MOST_NAMED
from frontend.jobs.idle_task import IdleTask
from frontend.library.filters import Filter
from frontend.library.records import ME, MY_GAMES, Place
from frontend.library.requests import GetPlace
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.required import required
from frontend.rules.files import open_source
from frontend.training.losses import Topic
from frontend.training.mining import PlayerGame
from frontend.training.people import USER, is_the_user
from frontend.ui.controls import ElidedLabel, button, card, column, plain_label, plain_tip, row
from frontend.ui.dialog import ask_file
from frontend.ui.insights.advice_card import AdviceCard
from frontend.ui.insights.figure_pane import FigurePane
from frontend.ui.insights.figure_table import FigureTable
from frontend.ui.language import follow
from frontend.ui.library.filter_bar import FilterBar
from frontend.ui.library.filter_record import filter_record
from frontend.ui.open_games.opening import show_game
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.shell.page import Page
from frontend.ui.training.trainer import Trainer
from frontend.ui.widgets.choices import EmptyNote, link_button
from frontend.ui.widgets.notice_area import NoticeArea

_TYPING_MS, _ANALYSING_MS = 300, 2000
"""The figures are added up again so long after the filter has changed, and after a game has been analysed."""
_GAP = 8


class InsightsPage(Page):
    kind = "insights"

    def __init__(
        self, tabs: TabSet, trainer: Trainer, run_command: Callable[[str], object], board_position: Callable[[], str]
    ) -> None:
        super().__init__()
        self._tabs, self._trainer, self._context = tabs, trainer, tabs.context
        self._service, self._notices = trainer.service, tabs.context.notices
        self._wanted, self._is_shown = Filter(), False
        self.report: Report | None = None
        self._problem: Message | None = None
        self._chosen: Topic | None = None
        self._begun: set[PlayerGame] = set()
        """The games that were handed over unasked. That is done once, so Stop and a failing engine are final."""
        self._asker, self._writing = single_shot_timer(self, self._ask), IdleTask(self)
        self._writing.failed.connect(self._notices.problem)
        self.filters = FilterBar(self._context, lambda: None, board_position)
        self.filters.changed.connect(self._on_filter)
        self._scope, self._status, self._bar = ElidedLabel("muted"), plain_label(role="muted"), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(110)
        self._widen = link_button(mark("All collections"), self._leave_collection)
        self.other_game = link_button(mark("Shogi"), self._show_other_game)
        self.analyse, self._save = button("Stop", self._analyse_or_stop), button("Export…", self._ask_for_file)
        links = self._widen, self.other_game
        status = row(self._scope, *links, self._status, self._bar, self.analyse, self._save, spacing=_GAP)
        status.setStretch(0, 1)
        status.addStrut(self._save.sizeHint().height())
        offers = {"play.show": mark("Play"), "library.import": mark("Import games…")}
        offers["library.sync"] = mark("Sync an account…")
        self._offers = [button(text, partial(run_command, name)) for name, text in offers.items()]
        self.empty, self._body = EmptyNote(*self._offers), QStackedWidget()
        self._body.addWidget(card(column(self.empty)))
        self._body.addWidget(self._build_figures())
        self.setLayout(layout := column(self.filters, status, self._body, NoticeArea(self._notices)))
        layout.setStretchFactor(self._body, 1)
        self._service.changed.connect(self._on_training_changed)
        self._context.library.changed.connect(self._ask_soon)
        self.set_filter(Filter(player=tr(ME)))
        follow(self, self._draw)

    def _build_figures(self) -> QWidget:
        self.verdict, self.cards = plain_label(role="strong", wrap=True), [AdviceCard() for _ in range(MOST_NAMED)]
        self.table, self.pane = FigureTable(), FigurePane(self._context)
        cards, below, figures = row(spacing=_GAP), row(spacing=_GAP), QWidget()
        for one in self.cards:
            cards.addWidget(one, 1)
            one.chosen.connect(lambda figure: self.table.choose(figure.topic))
        for signal in (self.table.train_wanted, *(one.train_wanted for one in self.cards)):
            signal.connect(lambda figure: self._notices.attempt(partial(self.train, figure)))
        self.table.currentRowChanged.connect(self._on_chosen)
        self.pane.cases.chosen.connect(partial(_open_game, self._tabs))
        self._legend = plain_label(role="small", wrap=True)
        self._legend.setContentsMargins(6, 0, 6, 4)
        below.addWidget(card(column(self.table, self._legend, margin=2, spacing=4)), 8)
        below.addWidget(self.pane, 7)
        figures.setLayout(layout := column(self.verdict, cards, below, spacing=_GAP))
        layout.setStretchFactor(below, 1)
        return figures

    @property
    def title(self) -> str:
        player = self._wanted.player
        return f"{tr('Insights')}: {excerpt(player, 24)}" if player and not is_the_user(player) else tr("Insights")

    @property
    def section(self) -> str:
        return "insights.show"

    def record(self) -> Fields:
        return {"filter": filter_record(self._wanted)}

    def set_shown(self, is_shown: bool) -> None:
        """At the start each tab is shown for a moment. Only the one that stays on show asks for its figures."""
        self._is_shown = is_shown
        if is_shown and self.report and not (self.report.games or self.report.waiting):
            self.report = None  # It must not say "Play a game" to someone who has just done so.
            self._draw()
        self._asker.start(0) if is_shown else self._asker.stop()

    def release(self, is_for_good: bool) -> None:
        """The analysis belongs to the training, and goes on."""
        self._is_shown = False
        self._asker.stop()

    def set_filter(self, wanted: Filter) -> None:
        self.filters.show_filter(wanted)
        self._use(wanted, 0)

    def _leave_collection(self) -> None:
        self.set_filter(self._wanted._replace(collection="", without_my_games=False))

    def _show_other_game(self) -> None:
        if self.report and self.report.others:
            self.set_filter(self._wanted._replace(game=next(iter(self.report.others))))

    def _on_filter(self) -> None:
        try:
            wanted = self.filters.filter()
        except PotezaError as error:
            self._asker.stop()
            self._fail(error.message)
            return
        collection, without = self._wanted.collection, self._wanted.without_my_games
        self._use(wanted._replace(collection=collection, without_my_games=without), _TYPING_MS)

    def _use(self, wanted: Filter, delay_ms: int) -> None:
        self._wanted, self._problem = wanted, None
        if self._is_shown:
            self._asker.start(delay_ms)
        self.changed.emit()

    def _ask_soon(self, delay_ms: int = 0) -> None:
        if self._is_shown and not (self._asker.isActive() or self._problem):
            self._asker.start(delay_ms)

    def _on_training_changed(self) -> None:
        is_busy = self._service.miner is not None and bool(self.report and self.report.games)
        if not self._service.miner:
            self._asker.stop()
        self._ask_soon(_ANALYSING_MS if is_busy else 0)
        self._draw_status()

    def _ask(self) -> None:
        for tab in self._tabs.all:  # My games then has the game that has just been played.
            tab.model.document.storage.flush()
        self._context.library.take_in_changes()
        self._context.library.ask(self, GetReport(self._wanted), partial(self._on_report, self._wanted), self._fail)

    def _fail(self, problem: Message) -> None:
        self.report, self._problem = None, problem
        self._draw()

    def _on_report(self, wanted: Filter, report: Report) -> None:
        if wanted != self._wanted or (self._problem and not self._is_filter_sound()):
            return
        self.report, self._problem = report, None
        recent = [game for game in report.waiting[: report.recent] if game not in self._begun]
        if recent and self._is_shown and not (self._service.miner or self._context.engine_service.ban):
            self._begun.update(recent)
            self._service.mine(recent, compares=True)
        self._draw()

    def _is_filter_sound(self) -> bool:
        try:
            self.filters.filter()
        except PotezaError:
            return False
        return True

    def _analyse_or_stop(self) -> None:
        if self._service.miner:
            self._service.stop_mining()
        elif self.report:
            self._begun.update(self.report.waiting)
            self._service.mine(self.report.waiting, compares=True)

    def _draw(self) -> None:
        report = self.report
        self._draw_status()
        self._body.setCurrentIndex(int(bool(report and report.games)))
        self.setFocusProxy(self.table if report and report.games else self.filters.player)
        if not (report and report.games):
            return
        self.verdict.setText(wording.verdict_of(report))
        self._legend.setText(" ".join((wording.legend(), *wording.notes_of(report))))
        advice = wording.advice_of(report)
        for place, one in enumerate(self.cards):
            one.setVisible(place < len(advice))
            if place < len(advice):
                one.show_advice(advice[place], report.family)
        self.table.show_report(report, self._chosen or (advice[0].figure.topic if advice else None))
        self.pane.show_figure(required(self.table.figure), report.family)

    def _draw_status(self) -> None:
        report, miner, collection = self.report, self._service.miner, self._wanted.collection
        waiting, has_games = len(report.waiting) if report else 0, bool(report and report.games)
        place = tr("Imported games") if self._wanted.without_my_games else collection
        parts = tr(place) if place == MY_GAMES else place, wording.scope_of(report) if report and has_games else ""
        self._scope.setText(scope := " · ".join(filter(None, parts)))
        self._scope.setToolTip(plain_tip(scope))
        self._widen.setVisible(bool(place))
        self.other_game.setVisible(bool(report and report.others))
        for family, count in list(report.others.items() if report else ())[:1]:
            self.other_game.setText(f"{tr(SPEC_OF[family].title)} ({count})")
        self._save.setVisible(has_games)
        self.analyse.setText(tr("Stop") if miner else tr("Analyse the games ({count})", count=waiting))
        self.analyse.setVisible(bool(miner or waiting))
        for widget in (self._status, self._bar):
            widget.setVisible(miner is not None)
        if miner:
            self._status.setText(tr("Analysed: {games} of {total}", games=miner.games, total=miner.total))
            self._bar.setRange(0, miner.total)
            self._bar.setValue(miner.games)
        self.empty.say(*self._why_empty())
        is_new = report is not None and not waiting and is_the_user(self._wanted.player)
        for offer in self._offers:
            offer.setVisible(is_new)

    def _why_empty(self) -> tuple[str, str]:
        if self.report is None:
            return (say(self._problem), "") if self._problem else (tr("Searching…"), "")
        if self.report.waiting:
            advice = tr("Each game is analysed once, in the background. The figures appear as the games are done.")
            is_busy = self._service.miner is not None
            return tr("The games are being analysed…") if is_busy else tr("These games are not analysed yet."), advice
        if not self._wanted.player:
            return tr("Type a player's name."), ""
        if is_the_user(self._wanted.player) and self._wanted == Filter(player=self._wanted.player):
            return tr("Play a game, or bring in your games."), tr(
                "Insights shows where you lose points, and what to work on."
            )
        return tr("No game of “{name}” passes the filters.", name=excerpt(self._wanted.player)), ""

    def _on_chosen(self) -> None:
        if self.report and (figure := self.table.figure):
            self._chosen = figure.topic
            self.pane.show_figure(figure, self.report.family)

    def train(self, figure: Figure) -> None:
        decks, family = self._service.decks, required(self.report).family
        mistakes = practice.own_exercises(figure, decks.of, partial(_open_game, self._tabs), random.Random())
        theme = practice.theme_for(figure, family, self._service.puzzles.themes_on_offer())
        deck = decks.of(figure.cases[0].person if figure.cases else USER)
        self._trainer.work_on(mistakes, theme, deck, (mark("Puzzles"), partial(self._trainer.show_page, "puzzles")))

    def _ask_for_file(self) -> None:
        kinds = f"PDF (*.pdf);;{tr('Web page')} (*.html)"
        ask_file(self, self._notices, tr("Export"), kinds, self.write, f"{tr('Insights')}.pdf")

    def write(self, path: Path) -> None:
        from frontend.insights.printing import blocks_of
        from frontend.study.handout.export import write_blocks

        def work(report: Report) -> Iterator[None]:
            blocks = blocks_of(report, self._context.notation)
            yield from write_blocks(blocks, path, self._context.settings, self._notices.problem)
            self._notices.inform(Message("Saved as {file}.", file=path))

        if self.report and self.report.games:
            self._writing.start(work(self.report))


def _open_game(tabs: TabSet, case: Case) -> None:
    """Opens a mistake's game at its move, with the player's side at the bottom."""

    def show(place: Place) -> None:
        if tab := show_game(tabs, open_source(place.path), place.entry):
            tab.model.set_flipped(bool(case.moment.position.side))
            tab.model.document.go_to(tab.model.game.main_line[: case.moment.ply + 1][-1])

    tabs.context.library.ask(tabs, GetPlace(case.game_id), show)
