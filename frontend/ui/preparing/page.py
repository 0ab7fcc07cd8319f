"""The page of an opponent's report."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from frontend.config.i18n import say, tr
from frontend.config.tab_list import Fields
from frontend.engines.timers import single_shot_timer
from frontend.evaluation.inquiry import Inquiry, Priority
from frontend.game_specs import FAMILIES
from frontend.jobs.idle_task import IdleTask
from frontend.library.filter_text import narrowing_text
from frontend.library.filters import Filter
from frontend.message import Message, PotezaError, excerpt, mark
from frontend.preparing.report import Report
from frontend.preparing.tasks import GetReports
from frontend.preparing.tree import tree_of
from frontend.preparing.wording import Wording, legend
from frontend.preparing.writing import require_fitting, write_reports
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from frontend.ui.controls import ElidedLabel, button, card, column, plain_label, plain_tip, row
from frontend.ui.dialog import ask_file
from frontend.ui.language import follow
from frontend.ui.library.commands import show_explorer
from frontend.ui.library.filter_bar import FilterBar
from frontend.ui.library.filter_record import filter_record
from frontend.ui.open_games.opening import show_game
from frontend.ui.open_games.tab_set import TabSet
from frontend.ui.preparing.line_pane import LinePane
from frontend.ui.preparing.line_tree import LineTree
from frontend.ui.shell.page import Page
from frontend.ui.widgets.choices import EmptyNote, link_button, main_button
from frontend.ui.widgets.notice_area import NoticeArea

_TYPING_MS = 400


class ReportPage(Page):
    list_wanted = pyqtSignal(Filter)
    """Emitted with the filter for the games behind a line."""

    _engine_ended = pyqtSignal()

    kind = "opponent"

    def __init__(self, tabs: TabSet, board_position: Callable[[], str]) -> None:
        super().__init__()
        self._tabs, self._context, self._notices = tabs, tabs.context, tabs.context.notices
        self._wanted, self._is_shown, self._is_stale = Filter(), False, True
        self.wordings: list[Wording] = []
        self._problem: Message | None = None
        self._inquiry: Inquiry | None = None
        self._checked = 0
        self._waiting_file: Path | None = None
        """The file to write as soon as the engine has finished or is stopped."""
        self._asker, self._writing = single_shot_timer(self, self._ask), IdleTask(self)
        self._writing.failed.connect(self._notices.problem)
        self.filters = FilterBar(self._context, lambda: None, board_position)
        self.filters.changed.connect(self._on_filter)
        self.scope, self._status, self._bar = ElidedLabel("strong"), plain_label(role="muted"), QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(80)
        self._widen = link_button(mark("All collections"), self._leave_collection)
        self.engine, self._save = button("Stop", self._check_or_stop), button("Export…", self._ask_for_file)
        self._print = main_button(mark("Print…"), self.show_preview)
        status = row(self.scope, self._widen, self._status, self._bar, self.engine, self._save, self._print, spacing=8)
        status.setStretch(0, 1)
        status.addStrut(self.engine.sizeHint().height())
        self.lines, self._legend = LineTree(), plain_label(role="small", wrap=True)
        self._legend.setContentsMargins(6, 0, 6, 4)
        self.pane = LinePane(self._context, self._open_board, self._list_games)
        self.lines.currentItemChanged.connect(self._on_row)
        self.lines.line_activated.connect(self._open_board)
        report, self.empty, self._body = QWidget(), EmptyNote(), QStackedWidget()
        report.setLayout(row(card(column(self.lines, self._legend, margin=2, spacing=4)), self.pane, spacing=8))
        self._body.addWidget(card(column(self.empty)))
        self._body.addWidget(report)
        self.setLayout(layout := column(self.filters, status, self._body, NoticeArea(self._notices)))
        layout.setStretchFactor(self._body, 1)
        self._context.library.changed.connect(self._ask_soon)
        self._context.engine_service.ban_changed.connect(self._draw)
        self._context.settings_changed.connect(self._draw)
        follow(self, self._draw)

    @property
    def title(self) -> str:
        player = self._wanted.player
        return f"{tr('Report')}: {excerpt(player, 24)}" if player else tr("Opponent's report")

    @property
    def section(self) -> str:
        return "library.browse"

    @property
    def is_busy(self) -> bool:
        return self._is_stale or self._inquiry is not None or self._writing.is_running

    def record(self) -> Fields:
        return {"filter": filter_record(self._wanted)}

    def set_shown(self, is_shown: bool) -> None:
        """At the start each tab is shown for a moment. Only the one that stays on show asks for its report."""
        self._is_shown = is_shown
        self._asker.start(0) if is_shown else self._asker.stop()

    def release(self, is_for_good: bool) -> None:
        self._is_shown = False
        self._asker.stop()
        self._stop_engine()
        self._write_waiting(at_once=True)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.pane.setFixedWidth(max(190, min(self.width() * 28 // 100, self.height() * 55 // 100)))

    def set_filter(self, wanted: Filter) -> None:
        self.filters.show_filter(wanted)
        self._use(wanted, 0)

    def _leave_collection(self) -> None:
        self.set_filter(self._wanted._replace(collection="", without_my_games=False))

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
        if wanted != self._wanted or self._problem:
            self._write_waiting()
            self._wanted, self._problem, self._is_stale = wanted, None, True
            self._show([])
        if self._is_shown:
            self._asker.start(delay_ms)
        self.changed.emit()

    def _ask_soon(self) -> None:
        if self._is_shown and not self._asker.isActive():
            self._asker.start(_TYPING_MS)

    def _ask(self) -> None:
        self._context.library.take_in_changes()
        self._context.library.ask(self, GetReports(self._wanted), partial(self._on_reports, self._wanted), self._fail)

    def _fail(self, problem: Message) -> None:
        self._problem, self._is_stale = problem, False
        self._show([])

    def _on_reports(self, wanted: Filter, reports: list[Report]) -> None:
        """Reports that have not changed stay as they are, with their unfolded lines and what the engine has found."""
        try:
            self.filters.filter()
        except PotezaError:
            return
        if wanted == self._wanted and (self._is_stale or reports != [one.report for one in self.wordings]):
            self._problem, self._is_stale = None, False
            self._show([Wording(report, self._context.notation) for report in reports])
            if self._is_shown and not self._context.engine_service.ban:
                self._check()

    def _show(self, wordings: list[Wording]) -> None:
        self._stop_engine()
        self._write_waiting()
        self.wordings = wordings
        self._draw()

    def _check_or_stop(self) -> None:
        if self._inquiry:
            self._stop_engine()
            self._on_stopped(None)
        else:
            self._check()

    def _check(self) -> None:
        """Has the engine go on through the repeated moves, one report after the other."""
        self._inquiry = None
        if search := next((one.search for one in self.wordings if not one.search.is_done), None):
            purpose, evaluator = mark("Opponent's report"), self._context.evaluator
            try:
                self._inquiry = evaluator.start(
                    search.steps(), purpose, lambda _: self._check(), self._on_stopped, Priority.SOON
                )
                self._inquiry.evaluated.connect(self._on_progress)
            except PotezaError as error:
                self._notices.problem(error.message)
        self._on_progress()
        if not self._inquiry:
            self._write_waiting()
            self._engine_ended.emit()
        self._draw_status()

    def _stop_engine(self) -> None:
        if self._inquiry:
            self._inquiry.cancel()
        self._inquiry = None

    def _on_stopped(self, problem: Message | None) -> None:
        self._inquiry = None
        if problem:
            self._notices.problem(problem)
        self._on_progress()
        self._write_waiting()
        self._engine_ended.emit()
        self._draw_status()

    def _on_progress(self) -> None:
        if self._checked != (checked := sum(one.search.checked for one in self.wordings)):
            self._checked = checked
            self.lines.show_errors()
            self._draw_status()

    @property
    def _shown(self) -> list[Wording]:
        """Returns the reports, or none while help is banned."""
        return [] if self._context.engine_service.ban else self.wordings

    def _draw(self) -> None:
        shown = self._shown
        self._checked = sum(one.search.checked for one in self.wordings)
        self._body.setCurrentIndex(int(bool(shown)))
        self.setFocusProxy(self.lines if shown else self.filters.player)
        self.lines.show_reports(shown)
        self._legend.setText(" ".join(dict.fromkeys([legend(), *(note for one in shown for note in one.notes)])))
        self.empty.say(*self._why_empty())
        self._draw_status()

    def _draw_status(self) -> None:
        shown, total = self._shown, sum(one.search.total for one in self.wordings)
        parts = [f"{one.side_name if place else one.title} · {one.scope}" for place, one in enumerate(shown)]
        self.scope.setText(scope := "    ".join(parts))
        self.scope.setToolTip(plain_tip(scope))
        self._widen.setVisible(bool(self._wanted.collection or self._wanted.without_my_games))
        self._save.setVisible(bool(shown))
        self._print.setVisible(bool(shown))
        self.engine.setText(tr("Stop") if self._inquiry else tr("Look for errors"))
        self.engine.setVisible(bool(shown) and self._checked < total)
        self._status.setText(tr("Looking for errors…"))
        self._bar.setRange(0, total)
        self._bar.setValue(self._checked)
        for widget in (self._status, self._bar):
            widget.setVisible(self._inquiry is not None)

    def _why_empty(self) -> tuple[str, str]:
        if problem := self._context.engine_service.ban or self._problem:
            return say(problem), ""
        if not self._wanted.player:
            return tr("Whom do you play next?"), tr("Type the name of a player in your library.")
        if self._is_stale:
            return tr("Searching…"), ""
        return tr("No game of “{name}” passes the filters.", name=excerpt(self._wanted.player)), ""

    def _on_row(self) -> None:
        if shown := self.lines.row:
            self.pane.show_row(shown)

    def _games_of(self, wording: Wording) -> Filter:
        return self._wanted._replace(side=wording.report.side)

    def _list_games(self) -> None:
        if self.pane.row:
            wording, entry = self.pane.row
            self.list_wanted.emit(self._games_of(wording)._replace(fen=wording.positions[entry.line.moves].fen()))

    def _open_board(self) -> None:
        self._notices.attempt(self._open_tree)

    def _open_tree(self) -> None:
        """Opens the whole report as a game at the chosen line, with the player's games in the explorer."""
        if not self.pane.row:
            return
        wording, entry = self.pane.row
        text = write_game(tree_of(wording, narrowing_text(self._wanted, wording.rules)))
        source = open_source(Path(f"report{FAMILIES[wording.rules.family].suffixes[0]}"), "utf-8", text.encode())
        if tab := show_game(self._tabs, source, next(source.entries())):
            node = tab.model.game.root
            for move in entry.line.moves:
                node = node.child(move) or node
            tab.model.document.go_to(node)
            tab.model.set_flipped(not wording.report.side)
            show_explorer(tab, self._games_of(wording))

    @property
    def _file_name(self) -> str:
        first = self.wordings[0]
        name = " ".join(re.findall(r"\w+", first.report.names[0] if self.wordings[1:] else first.title))[:80]
        return f"{name or tr('Report')}.pdf"

    def show_preview(self) -> None:
        """Shows the pages at once. They get the engine's errors when it has finished."""
        from frontend.preparing.printing import blocks_of
        from frontend.ui.printing.dialog import PrintDialog
        from frontend.ui.printing.material import Material

        wordings, name = self.wordings, Path(self._file_name)
        narrowing = narrowing_text(self._wanted, wordings[0].rules)

        def material() -> Material:
            waits = tr("The engine is still looking for errors. They are added when it has finished.")
            return Material(name, "", text=list(blocks_of(wordings, narrowing)), remark=waits * bool(self._inquiry))

        dialog = PrintDialog(self.window() or self, self._context, material())
        connection = self._engine_ended.connect(lambda: dialog.set_material(material()))
        dialog.finished.connect(lambda: self._engine_ended.disconnect(connection))
        dialog.present()

    def _ask_for_file(self) -> None:
        tree = "KIF (*.kifu)" if self.wordings[0].rules.family == "shogi" else "PGN (*.pgn)"
        kinds = f"PDF (*.pdf);;{tr('Web page')} (*.html);;{tree}"
        ask_file(self, self._notices, tr("Export"), kinds, self.write, self._file_name)

    def write(self, path: Path) -> None:
        require_fitting(self.wordings, path)
        self._waiting_file = path
        if self._inquiry:
            waits = Message("{file} is written when the engine has finished, or when you stop it.", file=path.name)
            self._notices.inform(waits, "report")
        else:
            self._write_waiting()

    def _write_waiting(self, at_once: bool = False) -> None:
        path, self._waiting_file = self._waiting_file, None
        if path and self.wordings:
            steps = self._steps_to_write(self.wordings, narrowing_text(self._wanted, self.wordings[0].rules), path)
            self._notices.attempt(lambda: list(steps) if at_once else self._writing.start(steps))

    def _steps_to_write(self, wordings: list[Wording], narrowing: str, path: Path) -> Iterator[None]:
        yield from write_reports(wordings, narrowing, path, self._context.settings, self._notices.problem)
        self._notices.inform(Message("Saved as {file}.", file=path), "report")
