"""Live analysis by one engine or two. It runs only while its tab is on show."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QMenu, QToolButton, QWidget

from frontend.config import settings as keys
from frontend.config.engine_list import EngineSpec
from frontend.config.i18n import tr
from frontend.drawing.scene import Shape
from frontend.engines.failure import Failure
from frontend.evaluation.accuracy import winning_percent
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.score import Score
from frontend.message import PotezaError, mark
from frontend.required import required
from frontend.study.analysis import Analysis, score_after
from frontend.ui.controls import column, flat_button, icon_button, row
from frontend.ui.engine_lines.engine_card import EngineCard
from frontend.ui.tab_model import TabModel

_ARROW_COLOURS = "BY"
# A line that is this much worse than the best, in winning percentage, gets the thinnest arrow.
_THINNEST_AT = 15
_HEIGHT_FOR_QUESTIONS = 560
_LINE_COUNTS = (1, 2, 3, 4, 5, 8, 12, 20)


class AnalysisPanel(QWidget):
    changed = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model, self._context, self._settings = model, model.context, model.context.settings
        self.is_on = False
        self.analyses: list[Analysis] = []
        self._position: Position | None = None
        """The one on the board that the lines belong to."""
        self._passed: Position | None = None
        """The same with the other side to move, while the threat is shown."""
        self._running_as: object = None
        self.threat = flat_button("Threat", lambda: model.notices.attempt(self.toggle_threat), checkable=True)
        choices, self._menu = icon_button("more", "Engines and lines", lambda: None), QMenu(self)
        choices.setMenu(self._menu)
        choices.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._stop = icon_button("stop", "Stop", lambda: self.set_on(False))
        self._start = icon_button("forward", "Analyse", lambda: self.set_on(True))
        self.cards = [EngineCard(model, self.threat, choices, self._stop, self._start), EngineCard(model)]
        for card in self.cards:
            card.search.refreshed.connect(self._show_on_board)
            card.line_chosen.connect(self._add_line)
            card.lines.why_wanted.connect(model.why_wanted)
        self.why = flat_button("Why?", lambda: model.why_wanted.emit(model.cursor.position))
        self.why_not = flat_button("Why not this?", lambda: model.why_wanted.emit(None))
        for link in (self.why, self.why_not):
            link.setProperty("role", "link")
        self._questions = QWidget()
        self._questions.setLayout(questions := row(self.why, None, self.why_not))
        questions.setContentsMargins(4, 0, 4, 0)
        required(self.cards[0].layout()).addWidget(self._questions)
        self.setLayout(column(*self.cards, spacing=4))
        model.changed.connect(self._update)
        model.shown_changed.connect(self._update)
        model.driver_replaced.connect(self._on_driver)
        self._context.settings_changed.connect(self._update)

    @property
    def has_lines(self) -> bool:
        return self._position is not None

    @property
    def shows_threat(self) -> bool:
        return self._passed is not None

    @property
    def score(self) -> Score | None:
        evaluation = self.analyses[0].evaluation if self.analyses and not self.shows_threat else None
        return evaluation.score if evaluation else None

    def set_on(self, is_on: bool) -> None:
        self.is_on = is_on
        self._update()
        self.changed.emit()

    def toggle_threat(self) -> None:
        position = self._model.cursor.position
        passed = None if self.shows_threat else position.after_null_move()
        self.threat.setChecked(passed is not None)
        if passed is None and not self.shows_threat:
            raise PotezaError("The king is in check, and that is the threat.")
        self._position, self._passed = position, passed
        self.set_on(True)

    def _on_driver(self) -> None:
        """A game against an opponent starts without help."""
        if self._model.is_contest:
            self.set_on(False)

    def _specs(self) -> list[EngineSpec]:
        rules, engines = self._model.rules, self._context.engines
        second = engines.named(self._settings[keys.OF_FAMILY[rules.family].second_analysis_engine])
        return [
            self._context.engine_service.factory.analysis_engine(rules),
            *([second] if second and second.plays(rules.family) else []),
        ]

    def _update(self) -> None:
        """Brings the engines into line with the switch, the settings, the tab and its position."""
        model, position = self._model, self._model.cursor.position
        may_help, own = model.may_help, keys.OF_FAMILY[model.rules.family]
        should_run = self.is_on and may_help and model.is_shown
        wanted = (
            model.rules.family,
            *(self._settings[one] for one in (own.analysis_engine, own.second_analysis_engine)),
            self._settings[keys.LINES],
        )
        if self._running_as != (wanted if should_run else None):
            self._running_as = wanted if should_run else None
            self._release()
            if should_run:
                self._begin()
        before = self.has_lines, self.shows_threat
        if position is not self._position or not may_help:
            self._position, self._passed = position if self.is_on and may_help else None, None
        self.threat.setChecked(self.shows_threat)
        self._offer_questions()
        self._stop.setVisible(self.is_on)
        self._start.setVisible(not self.is_on)
        for analysis in self.analyses:
            analysis.follow(self._passed or position)
        if before != (self.has_lines, self.shows_threat):
            self._show_on_board()
            self.changed.emit()

    def _offer_questions(self) -> None:
        """A low window needs the row for its notation. The lines' question marks and the menus are still there."""
        position = self._model.cursor.position
        has_move = self._model.cursor.parent is not None and position.move != NULL_MOVE
        move = self._context.notation.numbered(position) if has_move else ""
        self.why.setText(tr("Why {move}?", move=move) if has_move else tr("Why?"))
        self.why.setEnabled(has_move)
        self.why_not.setEnabled(bool(position.gestures()) if self.has_lines else False)
        self._questions.setVisible(required(self.window()).height() >= _HEIGHT_FOR_QUESTIONS)
        for card in self.cards:
            card.lines.offer_why(not self.shows_threat)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._offer_questions()

    def _begin(self) -> None:
        specs, lines, evaluator = self._specs(), self._settings[keys.LINES], self._context.evaluator
        self.cards[1].setVisible(len(specs) > 1)
        for card, spec in zip(self.cards, specs, strict=False):
            worker = evaluator.reserve(mark("Analysis"), self._model.rules, partial(self.set_on, False), spec)
            worker.engine.failed.connect(self._on_failure)
            card.lines.set_count(lines)
            card.watch(worker.engine)
            self.analyses.append(analysis := Analysis(evaluator, worker, lines))
            analysis.restarted.connect(self._show_known)
        self._model.notices.clear("analysis")

    def _release(self) -> None:
        analyses, self.analyses = self.analyses, []
        for card, analysis in zip(self.cards, analyses, strict=False):
            card.watch(None)
            analysis.engine.failed.disconnect(self._on_failure)
            analysis.stop()
        if analyses:
            self._show_on_board()

    def _show_known(self) -> None:
        for card, analysis in zip(self.cards, self.analyses, strict=False):
            if analysis is self.sender():
                card.search.show_known(analysis.known, analysis.is_known_in_full)

    def _on_failure(self, failure: Failure) -> None:
        self._model.notices.problem(failure.message, "analysis")

    def _add_line(self, line: list[Position], score: Score | None) -> None:
        if line[0].parent is self._model.cursor.position and self._model.driver.permissions.edit:
            self._model.document.add_line([position.move for position in line], score and score_after(line, score))

    def _show_on_board(self) -> None:
        model, searched = self._model, self._passed or self._model.cursor.position
        arrows: list[Shape] = []
        for analysis, colour in zip(self.analyses, "RR" if self.shows_threat else _ARROW_COLOURS, strict=False):
            evaluation = analysis.evaluation if analysis.position is searched else None
            lines = evaluation.lines[: 1 if self.shows_threat else None] if evaluation else ()
            percents = [winning_percent(line.score, searched.rules) for line in lines]
            for line, percent in zip(lines, percents, strict=True):
                move = searched.legal_move(line.moves[0]) if line.moves else None
                if move and (span := searched.span(move)) and all(arrow[:3] != (*span, colour) for arrow in arrows):
                    behind = (max(percents) - percent) / _THINNEST_AT
                    weight = 1 if line is lines[0] else max(0.15, 0.5 - 0.35 * behind)
                    arrows.append(Shape(*span, colour, round(weight, 1)))
        model.advise("analysis", model.cursor.position, arrows[::-1])
        if self.score or not self.has_lines or (self.is_on and not searched.gestures()):
            model.set_live_score(self.score)

    def _fill_menu(self) -> None:
        own, settings, menu = keys.OF_FAMILY[self._model.rules.family], self._settings, self._menu
        names = [spec.name for spec in self._context.engines.installed(self._model.rules.family)]
        running = [spec.name for spec in self._specs()]

        def add(title: str, items: dict[str, Callable[[], object]], current: str) -> None:
            submenu = required(menu.addMenu(title))
            for text, choose in items.items():
                action = required(submenu.addAction(text.replace("&", "&&")))
                action.setCheckable(True)
                action.setChecked(text == current)
                action.triggered.connect(lambda _, choose=choose: choose())

        menu.clear()
        add(tr("Engine"), {name: partial(settings.update, {own.analysis_engine: name}) for name in names}, running[0])
        seconds = {
            name or tr("None"): partial(settings.update, {own.second_analysis_engine: name}) for name in ("", *names)
        }
        add(tr("Second engine"), dict(seconds), [*running, tr("None")][1])
        counts = {str(count): partial(settings.update, {keys.LINES: count}) for count in _LINE_COUNTS}
        add(tr("Lines"), dict(counts), str(settings[keys.LINES]))
