"""A match's own window: the game being watched, the standings, and the list of games."""

from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from frontend.config.i18n import say, tr
from frontend.match import report
from frontend.match.messages import GameProgress, PlayGame
from frontend.match.runner import Runner, State
from frontend.required import required
from frontend.text.outcomes import result_text
from frontend.ui.context import AppContext
from frontend.ui.controls import button, column, plain_label, row
from frontend.ui.language import follow, keep
from frontend.ui.match.live_view import LiveView
from frontend.ui.match.watched_game import WatchedGame

_NUMBER = Qt.ItemDataRole.UserRole
_MOST_REMARKS = 2


class MatchWindow(QWidget):
    study_wanted = pyqtSignal(Path, int)
    """Carries the results file and the number of a finished game."""

    def __init__(self, parent: QWidget, context: AppContext, runner: Runner) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.runner = runner
        self._service = context.engine_service
        self._running: dict[int, WatchedGame] = {}
        self._items: dict[int, QListWidgetItem] = {}
        self._remarks: list[str] = []
        self.live = LiveView(self, context, runner.rules)
        self.status, self.verdict = plain_label(role="strong"), plain_label(wrap=True)
        self.remarks = plain_label(role="problem", wrap=True)
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self.progress.setRange(0, runner.spec.total)
        self.standings = QTableWidget()
        self.standings.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.standings.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.standings.setShowGrid(False)
        rows, columns = required(self.standings.verticalHeader()), required(self.standings.horizontalHeader())
        rows.hide()
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        columns.setMinimumSectionSize(20)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.standings.setFixedHeight((min(len(runner.spec.entrants), 6) + 2) * (self.fontMetrics().height() + 8))
        self.games = QListWidget()
        self.games.setUniformItemSizes(True)
        self.games.setMinimumHeight(50)
        self.games.currentItemChanged.connect(self._on_choice)
        self.games.itemActivated.connect(self._study)
        self.pause = button("Pause", self._toggle_pause)
        self._open = button("Open for study", self._study)
        keep(self, self.standings.setAccessibleName, "Standings")
        keep(self, self.games.setAccessibleName, "Games")

        heading = row(self.status, None, self.pause, self._open)
        right = column(heading, self.progress, self.standings, self.verdict, self.remarks, self.games, self.live.graph)
        top = row(self.live.board_column, right, spacing=14)
        top.setStretch(0, 4)
        top.setStretch(1, 5)
        self.setLayout(column(top, self.live.table_row, margin=10, spacing=8))
        self.setWindowTitle(f"{runner.spec.out.name} – Poteza")
        self.resize(parent.size())
        for number in runner.standings.outcomes:
            self._list(number)
        runner.began.connect(self._on_began)
        runner.watched.connect(self._on_progress)
        runner.recorded.connect(self._on_recorded)
        runner.remarked.connect(self._on_remark)
        runner.ended.connect(self._refresh)
        self._service.ban_changed.connect(self._refresh)
        follow(self, self._refresh)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self.runner.stop()

    def _chosen(self) -> int:
        item = self.games.currentItem()
        return int(item.data(_NUMBER)) if item else 0

    def _list(self, number: int) -> None:
        standings, scheduled = self.runner.standings, self.runner.spec.scheduled_game(number)
        if number not in self._items:
            self._items[number] = QListWidgetItem()
            self._items[number].setData(_NUMBER, number)
            self.games.insertItem(0, self._items[number])
        outcome = standings.outcomes.get(number)
        state = result_text(outcome.result) if outcome else "▶"
        self._items[number].setText(
            f"{number}.   {standings.names[scheduled.first]} – {standings.names[scheduled.second]}   {state}"
        )

    def _on_began(self, request: PlayGame) -> None:
        number, first, second = request.scheduled
        controls = [self.runner.spec.entrants[index].clock for index in (first, second)]
        self._running[number] = WatchedGame.of(request, controls)
        self._list(number)
        if self.live.game is None:
            self.games.setCurrentItem(self._items[number])
        self._refresh()

    def _on_progress(self, event: GameProgress) -> None:
        if game := self._running.get(event.number):
            self.live.apply(game, event)

    def _on_recorded(self, number: int) -> None:
        self._running.pop(number, None)
        self._list(number)
        if self._chosen() == number and self._running:
            self.games.setCurrentItem(self._items[max(self._running)])
        self._refresh()

    def _on_choice(self) -> None:
        if game := self._running.get(self._chosen()):
            self.live.show(game)
        self._open.setEnabled(self._chosen() in self.runner.standings.outcomes)

    def _on_remark(self, text: str) -> None:
        self._remarks = [*self._remarks, text][-_MOST_REMARKS:]
        self._refresh()

    def _study(self) -> None:
        if self._chosen() in self.runner.standings.outcomes:
            self.study_wanted.emit(self.runner.spec.out, self._chosen())

    def _toggle_pause(self) -> None:
        self.runner.set_paused(self.runner.state is State.PLAYING)
        self._refresh()

    def _refresh(self) -> None:
        runner, standings, ban = self.runner, self.runner.standings, self._service.ban
        if ban:  # The match shows its engines' lines, so it waits while help is banned.
            runner.set_paused(True)
        done = {"done": len(standings.outcomes), "total": runner.spec.total}
        self.status.setText(
            {
                State.AWAITING_ENGINES: tr("Starting the engines…"),
                State.PLAYING: tr("Played: {done} of {total}", **done),
                State.PAUSED: tr("Paused: {done} of {total}", **done),
                State.ENDED: tr("Ended: {done} of {total}", **done),
            }[runner.state]
        )
        self.progress.setValue(min(len(standings.outcomes), runner.spec.total))
        self.pause.setText(tr("Resume") if runner.state is State.PAUSED else tr("Pause"))
        self.pause.setEnabled(runner.state in (State.PLAYING, State.PAUSED) and not ban)
        self._open.setEnabled(self._chosen() in standings.outcomes)
        for widget, lines in (
            (self.verdict, report.verdicts(standings)[:4]),
            (
                self.remarks,
                runner.problems[:3] or ([say(ban)] if ban and runner.state is State.PAUSED else self._remarks),
            ),
        ):
            widget.setText("\n".join(lines))
            widget.setVisible(bool(lines))
        self.live.set_running(runner.state is State.PLAYING)
        titles, *rows = report.cross_table(standings)
        self.standings.setColumnCount(len(titles))
        self.standings.setRowCount(len(rows))
        self.standings.setHorizontalHeaderLabels(titles)
        for rank, cells in enumerate(rows):
            for place, text in enumerate(cells):
                item = QTableWidgetItem(text)
                if place != 1:
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.standings.setItem(rank, place, item)
