"""Live analysis by one engine or two. It runs only while its tab is on show."""

from functools import partial

from PyQt6.QtCore import QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QAction, QResizeEvent
from PyQt6.QtWidgets import QMenu, QToolButton, QWidget

from frontend.config import settings as keys
from frontend.config.engine_list import EngineSpec
from frontend.config.i18n import tr
from frontend.drawing.scene import Shape
from frontend.engines.failure import Failure
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.score import Score
from frontend.message import PotezaError, mark
from frontend.required import required
from frontend.study.analysis import Analysis, score_after
from frontend.ui.controls import column, flat_button, icon_button, row
from frontend.ui.engine_lines.arrows import line_arrows
from frontend.ui.engine_lines.engine_card import EngineCard
from frontend.ui.engine_lines.focus import Focus, FocusStrips
from frontend.ui.engine_lines.menus import add_choices, add_entry
from frontend.ui.tab_model import TabModel

_ARROW_COLOURS = "BY"
_HEIGHT_FOR_QUESTIONS = 560
_LINE_COUNTS = (1, 2, 3, 4, 5, 8, 12, 20)
_COMMANDS_IN_MENU = ("analysis.deep", "analysis.exclude", "analysis.moves", "analysis.lock")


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
        self.focus = Focus(model)
        self.focus.changed.connect(lambda: self.set_on(True))
        self.strips = [FocusStrips(model, self.focus, index) for index in range(len(self.cards))]
        for index, card in enumerate(self.cards):
            card.add_rows(self.strips[index].lock, self.strips[index].moves)
            card.search.refreshed.connect(self._show_on_board)
            card.line_chosen.connect(partial(self._add_line, index))
            card.menu_wanted.connect(partial(self._show_line_menu, index))
            card.lines.why_wanted.connect(model.why_wanted)
        self.why = flat_button("Why?", lambda: model.why_wanted.emit(model.cursor.position))
        self.why_not = flat_button("Why not this?", lambda: model.why_wanted.emit(None))
        for link in (self.why, self.why_not):
            link.setProperty("role", "link")
        self._questions = QWidget()
        self._questions.setLayout(questions := row(self.why, None, self.why_not))
        questions.setContentsMargins(4, 0, 4, 0)
        self.cards[0].add_rows(self._questions)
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
        evaluation = next((analysis.evaluation for analysis in self._judges), None)
        return evaluation.score if evaluation else None

    @property
    def _judges(self) -> list[Analysis]:
        """The analyses that search every move of the position on show, and so can give its score."""
        return [one for one in self.analyses if one.position is self._model.cursor.position and not one.moves]

    def toggle_lock(self, index: int = 0) -> None:
        if not self.is_on:  # The lock of an analysis that has been stopped no longer counts.
            self.focus.locks.pop(index, None)
        self.focus.toggle_lock(index)

    def exclude_best(self) -> None:
        analysis = self.analyses[0] if self.analyses else None
        evaluation = analysis.evaluation if analysis else None
        if evaluation is None or evaluation.move is None:
            raise PotezaError("The engine has no line yet.")
        self.focus.exclude(evaluation.position, evaluation.move)

    def choose_moves(self, index: int = 0) -> None:
        from frontend.ui.dialog import ask
        from frontend.ui.engine_lines.move_choice import MoveChoice

        if not (position := self._searched(index)).gestures():
            raise PotezaError("There is no move to search.")
        dialog = MoveChoice(required(self.window()), position, self._context.notation, self.focus.moves_in(position))
        ask(dialog, self._model.notices, lambda: self.focus.choose(position, dialog.chosen))

    def _searched(self, index: int) -> Position:
        """Returns the position that an engine is to search."""
        position = self.focus.node(index).position
        return self._passed if self._passed and position is self._position else position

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
        self.focus.drop_stale_locks()
        if position is not self._position or not may_help:
            if not (self.is_on and may_help):
                self.focus.clear()
            self._position, self._passed = position if self.is_on and may_help else None, None
        self.threat.setChecked(self.shows_threat)
        self._offer_questions()
        self._stop.setVisible(self.is_on)
        self._start.setVisible(not self.is_on)
        for index, analysis in enumerate(self.analyses):
            analysis.follow(searched := self._searched(index), self.focus.moves_in(searched))
        self._show_focus()
        if self.analyses or before != (self.has_lines, self.shows_threat):
            self._show_on_board()
        if before != (self.has_lines, self.shows_threat):
            self.changed.emit()

    def _offer_questions(self) -> None:
        """A low window needs the row for its notation. The lines' question marks and the menus are still there."""
        position = self._model.cursor.position
        has_move = self._model.cursor.parent is not None and position.move != NULL_MOVE
        move = self._context.notation.numbered(position) if has_move else ""
        self.why.setText(tr("Why {move}?", move=move) if has_move else tr("Why?"))
        self.why.setEnabled(has_move)
        self.why_not.setEnabled(bool(position.gestures()) if self.has_lines else False)
        has_room = required(self.window()).height() >= _HEIGHT_FOR_QUESTIONS
        self._questions.setVisible(has_room)
        for index, card in enumerate(self.cards):
            card.lines.offer_why(self._searched(index) is position)
            card.offer_odds(has_room)

    def _show_focus(self) -> None:
        for index, strips in enumerate(self.strips):
            if index < len(self.analyses):
                strips.is_unable = self.analyses[index].searches_all
            strips.refresh(self._searched(index))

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
        self._show_focus()

    def _on_failure(self, failure: Failure) -> None:
        self._model.notices.problem(failure.message, "analysis")

    def _add_line(self, index: int, line: list[Position], score: Score | None) -> None:
        model, card = self._model, self.cards[index]
        node = self.focus.node(index)
        if line[0].parent is node.position and model.driver.permissions.edit:
            depth, moves = card.search.depth_of(line), [position.move for position in line]
            model.document.go_to(node)
            model.document.add_line(moves, score and score_after(line, score), depth, card.title.text())

    def _show_on_board(self) -> None:
        model, searched = self._model, self._passed or self._model.cursor.position
        arrows: dict[object, Shape] = {}
        for analysis, colour in zip(self.analyses, "RR" if self.shows_threat else _ARROW_COLOURS, strict=False):
            evaluation = analysis.evaluation if analysis.position is searched else None
            lines = evaluation.lines[: 1 if self.shows_threat else None] if evaluation else ()
            for arrow in line_arrows(searched, lines, colour, self._settings[keys.ARROW_SCORES]):
                arrows.setdefault(arrow[:3], arrow)
        model.advise("analysis", model.cursor.position, list(arrows.values())[::-1])
        is_aside = self.analyses and not self.shows_threat and not self._judges
        if self.score or is_aside or not self.has_lines or (self.is_on and not searched.gestures()):
            model.set_live_score(self.score)

    def _show_line_menu(self, index: int, after: Position | None, point: QPoint) -> None:
        menu, position = QMenu(self), self._searched(index)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if after and after.parent is position:
            name, attempt = self._context.notation.move(after), self._model.notices.attempt
            exclude = partial(self.focus.exclude, position, after.move)
            add_entry(menu, tr("Exclude {move}", move=name), partial(attempt, exclude))
            add_entry(menu, tr("Search only {move}", move=name), partial(self.focus.choose, position, (after.move,)))
        if position.gestures():
            add_entry(menu, tr("Choose the moves to search…"), partial(self.choose_moves, index))
        self._add_lock(menu, index, tr("Lock to this position"))
        menu.popup(point)

    def _add_lock(self, menu: QMenu, index: int, text: str) -> None:
        add_entry(menu, text, partial(self.toggle_lock, index), self.is_on and index in self.focus.locks)

    def _fill_menu(self) -> None:
        own, settings, menu = keys.OF_FAMILY[self._model.rules.family], self._settings, self._menu
        names = [spec.name for spec in self._context.engines.installed(self._model.rules.family)]
        running = [spec.name for spec in self._specs()]
        menu.clear()
        engines = {name: partial(settings.update, {own.analysis_engine: name}) for name in names}
        add_choices(menu, tr("Engine"), engines, running[0])
        seconds = {
            name or tr("None"): partial(settings.update, {own.second_analysis_engine: name}) for name in ("", *names)
        }
        add_choices(menu, tr("Second engine"), seconds, [*running, tr("None")][1])
        counts = {str(count): partial(settings.update, {keys.LINES: count}) for count in _LINE_COUNTS}
        add_choices(menu, tr("Lines"), counts, str(settings[keys.LINES]))
        menu.addSeparator()
        window = required(self.window())
        menu.addActions(action for name in _COMMANDS_IN_MENU if (action := window.findChild(QAction, name)))
        if len(running) > 1:
            self._add_lock(menu, 1, tr("Lock the second engine to this position"))
