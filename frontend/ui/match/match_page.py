"""A match's page: the game being watched with its moves, the standings, and the list of games."""

from pathlib import Path

from PyQt6.QtCore import QEvent, QObject, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from frontend.config.i18n import say, tr, tr_n
from frontend.config.paths import to_config
from frontend.config.tab_list import Fields
from frontend.jobs.idle_task import IdleTask
from frontend.match import report
from frontend.match.match_file import load_match
from frontend.match.messages import GameProgress, PlayGame
from frontend.match.runner import Runner, State
from frontend.match.spec import MatchSpec
from frontend.match.standings import Standings
from frontend.message import PotezaError, excerpt, mark
from frontend.rules import rules_for
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, button, card, column, plain_label, plain_tip, row
from frontend.ui.language import follow
from frontend.ui.match.live_view import LiveView
from frontend.ui.match.results import PlayedGames, count_games, is_over
from frontend.ui.match.tables import GamesTable, StandingsTable
from frontend.ui.match.watched_game import WatchedGame
from frontend.ui.shell.page import Page
from frontend.ui.widgets.choices import EmptyNote, link_button, main_button
from frontend.ui.widgets.notice_area import NoticeArea

_MOST_REMARKS = 2
_ROOMY_HEIGHT = 560
_LEAST_SIDE_WIDTH = 390


def make_runner(context: AppContext, spec: MatchSpec) -> Runner:
    """Raises a `PotezaError` if the match cannot be played, or while help from engines is banned."""
    if ban := context.engine_service.ban:
        raise PotezaError("{problem}", problem=ban)
    return Runner(spec, context.engines, watch=True)


def match_title(standings: Standings) -> str:
    names = standings.names
    if len(names) == 2:
        return " – ".join(excerpt(name, 40) for name in names)
    return tr_n("Tournament of {count} engine", "Tournament of {count} engines", len(names))


class MatchPage(Page):
    """A match plays only once `play` has given it a runner, so a tab that comes back just shows its games."""

    study_wanted = pyqtSignal(object, object)
    """Emitted with the `Source` and the `Entry` of a finished game that should open in a tab."""

    kind = "match"

    def __init__(self, context: AppContext, path: Path, standings: Standings) -> None:
        """`path` is the match's file of settings."""
        super().__init__()
        self.path = path
        self.standings = standings
        self.runner: Runner | None = None
        self._context = context
        self._played = PlayedGames(standings.spec.out)
        self._running: dict[int, WatchedGame] = {}
        self._remarks: list[str] = []
        self._follows = True
        """Whether the board goes on to the next game that begins."""
        self._wanted = 0
        """The game to show once the match's file has been read."""
        self.reader = IdleTask(self)
        self.reader.failed.connect(context.notices.problem)
        self.reader.ended.connect(lambda: self.list_games_of(self.games.entrants, self._wanted))
        self.live = LiveView(self, context, rules_for(standings.spec.game))
        self.status, self.verdict = ElidedLabel("title"), plain_label(role="muted", wrap=True)
        self.remarks, self.progress = plain_label(role="problem", wrap=True), QProgressBar()
        self.progress.setTextVisible(False)
        self.table, self.games, self._only = StandingsTable(), GamesTable(), ElidedLabel("muted")
        self.pause = main_button(mark("Pause"), lambda: context.notices.attempt(self._toggle_pause))
        self._open = button("Open for study", self._study)
        self._all = link_button(mark("All games"), lambda: self.list_games_of(frozenset()))
        self._lines = link_button(mark("Engine lines"), self._arrange, checkable=True)
        heading, only, footer = row(self.status, self.pause), row(self._only, self._all), row(self._lines, None)
        heading.setStretch(0, 1)
        only.setStretch(0, 1)
        footer.addWidget(self._open)
        self._score = card(column(self.table, self.verdict, margin=4, spacing=2))
        middle = row(card(column(only, self.games, margin=3, spacing=0)), card(column(self.live.moves, margin=3)))
        middle.setStretch(0, 3)
        middle.setStretch(1, 2)
        self._middle, self._none, games = QStackedWidget(), EmptyNote(), QWidget()
        games.setLayout(middle)
        self._middle.addWidget(card(column(self._none)))
        self._middle.addWidget(games)
        parts = (
            heading,
            self.progress,
            self._score,
            self.remarks,
            self._middle,
            self.live.graph,
            self.live.engines,
            footer,
        )
        side = column(*parts)
        side.setStretchFactor(self._middle, 1)
        both = row(self.live.board_side, side, spacing=10)
        both.setStretch(1, 1)
        layout = column(both, NoticeArea(context.notices), spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.games)
        self.games.installEventFilter(self)
        self.games.currentItemChanged.connect(self._on_choice)
        self.games.itemActivated.connect(self._study)
        self.table.chosen.connect(self.list_games_of)
        context.engine_service.ban_changed.connect(self._refresh)
        follow(self, self._refresh)

    @property
    def title(self) -> str:
        return match_title(self.standings)

    @property
    def tip(self) -> str:
        return str(self.standings.spec.out)

    @property
    def section(self) -> str:
        return "matches.show"

    @property
    def state(self) -> State:
        return self.runner.state if self.runner else State.ENDED

    def record(self) -> Fields:
        number = self.games.number or self._wanted
        return {"path": to_config(self.path), "game": number, "entrants": sorted(self.games.entrants)}

    def release(self, is_for_good: bool) -> None:
        self.reader.blockSignals(True)
        self.reader.cancel()
        if self.runner:
            self.runner.blockSignals(True)
            self.runner.stop()

    def read(self) -> None:
        """Counts the games that have been played, between frames, because there can be many thousands."""
        self.reader.start(count_games(self.standings))
        self._refresh()

    def play(self, runner: Runner) -> None:
        self.reader.cancel()
        self.runner, self.standings, self._remarks, self._follows = runner, runner.standings, [], True
        self._played = PlayedGames(runner.spec.out)
        runner.began.connect(self._on_began)
        runner.watched.connect(self._on_progress)
        runner.recorded.connect(self._on_recorded)
        runner.remarked.connect(self._on_remark)
        runner.loading_changed.connect(self._refresh)
        runner.ended.connect(self._on_ended)
        self.list_games_of(frozenset())
        runner.start()
        self._refresh()

    def resume(self) -> None:
        """Goes on with the match. If it has stopped, its file is read again, because it may have been made longer."""
        if self.runner and self.state is not State.ENDED:
            self.runner.set_paused(False)
            self._refresh()
        else:
            self.play(make_runner(self._context, load_match(self.path)))

    def list_games_of(self, entrants: frozenset[int], number: int = 0) -> None:
        """Lists the games in which all these entrants play, and shows game `number` or the one that was on show."""
        names, number = self.standings.names, number or self.games.number
        self.games.entrants = frozenset(one for one in entrants if len(names) > 2 and one in range(len(names)))
        if self.reader.is_running:
            self._wanted = number
        else:
            self.games.list_all(self.standings, self._running)
            self.games.select(number)
        if not self.games.number:
            self._show_start()
        self._refresh()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """Lets Left and Right go through the game while Up and Down go through the list."""
        is_press = event and event.type() is QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.live.moves.keyPressEvent(event)
            return True
        return False

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """In a low window the engines' lines take turns with the standings."""
        live, is_roomy, line = self.live, self.height() >= _ROOMY_HEIGHT, self.fontMetrics().height()
        live.fit(min(self.width() - _LEAST_SIDE_WIDTH, self.width() * 55 // 100), self.height() - 2)
        has_lines = self.games.number in self._running
        shows_lines = has_lines and (is_roomy or self._lines.isChecked())
        live.graph.setFixedHeight(self.height() // 11)
        live.engines.setFixedHeight(max(6 * line, self.height() // 5))
        live.engines.setVisible(shows_lines)
        self._score.setVisible(is_roomy or not shows_lines)
        self._lines.setVisible(has_lines and not is_roomy)
        verdicts = report.verdicts(self.standings)
        self.verdict.setText("\n".join(verdicts[: 4 if is_roomy else 1]))
        self.verdict.setToolTip("".join(map(plain_tip, verdicts)))
        self.verdict.setVisible(bool(verdicts))

    def _on_began(self, request: PlayGame) -> None:
        number, first, second = request.scheduled
        controls = [self.standings.spec.entrants[index].clock for index in (first, second)]
        self._running[number] = WatchedGame.of(request, controls)
        self.games.show_games(self.standings, [number])
        self._follow()

    def _on_progress(self, event: GameProgress) -> None:
        if game := self._running.get(event.number):
            self.live.apply(game, event)

    def _on_recorded(self, number: int) -> None:
        self._running.pop(number, None)
        self.games.show_games(self.standings, [number])
        self._follow()

    def _follow(self) -> None:
        """Goes on to a running game, unless the user has chosen a finished one or has gone back through the moves."""
        listed = [number for number in self._running if number in self.games.items_by_number]
        if (
            listed
            and self.games.number not in listed
            and ((self._follows and self.live.is_at_end) or not self.games.number)
        ):
            self.games.select(max(listed))
        self._refresh()

    def _on_ended(self) -> None:
        if self._running:
            self._running.clear()
            self.list_games_of(self.games.entrants)
        self._refresh()

    def _on_choice(self) -> None:
        number = self.games.number
        if self.state is not State.AWAITING_ENGINES:
            self._follows = number in self._running
        if game := self._running.get(number):
            self.live.show(game)
        elif number:
            self._context.notices.attempt(lambda: self._show_finished(number))
        self._refresh()

    def _show_start(self) -> None:
        """Shows the first two engines at the starting position, for as long as there is no game to show."""
        names, start = self.standings.names, rules_for(self.standings.spec.game).start()
        self.live.show(WatchedGame((names[0], names[1]), [start], [None], [None, None], (None, None)))

    def _show_finished(self, number: int) -> None:
        source, entry = self._played.find(number)
        if game := source.read(entry).game:
            self.live.show(WatchedGame.of_finished(game))

    def _on_remark(self, text: str) -> None:
        self._remarks = [*self._remarks, text][-_MOST_REMARKS:]
        self._refresh()

    def _study(self) -> None:
        if self.games.number in self.standings.outcomes:
            self._context.notices.attempt(lambda: self.study_wanted.emit(*self._played.find(self.games.number)))

    def _toggle_pause(self) -> None:
        if self.runner and self.state is State.PLAYING:
            self.runner.set_paused(True)
            self._refresh()
        else:
            self.resume()

    def _refresh(self) -> None:
        runner, standings, ban = self.runner, self.standings, self._context.engine_service.ban
        if ban and runner:  # The match shows its engines' lines, so it waits while help is banned.
            runner.set_paused(True)
        state, total = self.state, standings.spec.total
        loading = runner.loading if runner and state is not State.ENDED else ""
        self.status.setText(tr("Looking…") if self.reader.is_running else loading or progress_text(standings, state))
        self.progress.setRange(0, total)
        self.progress.setValue(min(len(standings.outcomes), total))
        self.pause.setText(tr("Resume") if state in (State.PAUSED, State.ENDED) else tr("Pause"))
        self.pause.setEnabled(state is not State.AWAITING_ENGINES and not ban)
        self.pause.setVisible(state is not State.ENDED or not (self.reader.is_running or is_over(standings)))
        self._open.setEnabled(self.games.number in standings.outcomes)
        problems = runner.problems[:3] if runner else []
        lines = problems or ([say(ban)] if ban and state is State.PAUSED else self._remarks)
        self.remarks.setText("\n".join(lines))
        self.remarks.setVisible(bool(lines))
        self._only.setText(" – ".join(standings.names[one] for one in sorted(self.games.entrants)))
        for widget in (self._only, self._all):
            widget.setVisible(bool(self.games.entrants))
        self.live.set_running(state is State.PLAYING and self.games.number in self._running)
        self._none.say("" if self.reader.is_running else tr("No game has been played yet."))
        if self._middle.currentIndex() != (has_games := bool(self.games.number or self.games.entrants)):
            self._middle.setCurrentIndex(has_games)
            if has_games and self.isVisible() and self.isAncestorOf(self.focusWidget() or self):
                self.games.setFocus()
        self.live.graph.setVisible(has_games)
        self.table.show_standings(standings)
        self._arrange()
        self.changed.emit()


def progress_text(standings: Standings, state: State) -> str:
    done = {"done": len(standings.outcomes), "total": standings.spec.total}
    if state is State.AWAITING_ENGINES:
        return tr("Starting the engines…")
    if state is State.PLAYING:
        return tr("Played: {done} of {total}", **done)
    return tr("Ended: {done} of {total}", **done) if is_over(standings) else tr("Paused: {done} of {total}", **done)
