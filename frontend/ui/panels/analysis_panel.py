"""Live analysis by one engine, or two side by side."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QComboBox, QSpinBox, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import tr
from frontend.drawing.scene import Shape
from frontend.engines.failure import Failure
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.study.accuracy import winning_percent
from frontend.study.analysis import Analysis
from frontend.ui.commands.parts import Parts
from frontend.ui.controls import add_row, combo_box, row, select
from frontend.ui.dialogs.base import form
from frontend.ui.language import follow
from frontend.ui.panels.engine_card import EngineCard
from frontend.ui.panels.line_pointer import LinePointer

_ARROW_COLOURS = "BY"
# A line that is this much worse than the best, in winning percentage, gets the thinnest arrow.
_THINNEST_AT = 15


class AnalysisPanel(QWidget):
    scored = pyqtSignal()

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self._parts = parts
        self._context = context = parts.context
        self.analyses: list[Analysis] = []
        self._family = ""
        self.cards = [EngineCard(context), EngineCard(context)]
        self.pointers = [LinePointer(card.table, parts.board.view) for card in self.cards]
        self.first, self.second = combo_box([]), combo_box([])
        self.lines = QSpinBox()
        self.lines.setRange(1, 20)
        self.lines.setValue(context.settings[keys.LINES])
        for combo in (self.first, self.second):
            combo.setMinimumContentsLength(7)
            combo.activated.connect(self._on_choice)
        self.lines.valueChanged.connect(self._on_choice)
        choices = form()
        choices.setHorizontalSpacing(6)
        choices.setVerticalSpacing(3)
        add_row(choices, "Engine", self.first)
        add_row(choices, "Second", self.second)
        add_row(choices, "Lines", self.lines)
        layout = row(*self.cards, choices)
        for index, (card, pointer) in enumerate(zip(self.cards, self.pointers, strict=True)):
            layout.setStretch(index, 1)
            card.table.search.refreshed.connect(self._show_on_board)
            pointer.chosen.connect(self._add_line)
        self.setLayout(layout)
        context.session.replaced.connect(self._follow_the_game)
        context.session.changed.connect(self._follow)
        follow(self, self._list_engines)

    @property
    def score(self) -> Score | None:
        search = self.analyses[0].search if self.analyses else None
        return search.score if search else None

    def start(self) -> None:
        self.stop()
        self._list_engines()
        self._family = self._context.rules.family
        for card, combo in zip(self.cards, (self.first, self.second), strict=True):
            card.setVisible(bool(combo.currentData()))
            if name := combo.currentData():
                engine = self._context.factory.engine(self._context.engines.find(name), self._context.rules)
                analysis = Analysis(engine, self.lines.value())
                analysis.restarted.connect(card.table.search.clear)
                analysis.engine.failed.connect(self._on_failure)
                card.watch(analysis.engine)
                self.analyses.append(analysis)
        self._parts.set_helpers("analysis", [analysis.engine for analysis in self.analyses])
        self._follow()

    def stop(self) -> None:
        for analysis in self.analyses:
            analysis.close()
        self.analyses = []
        for card in self.cards:
            card.watch(None)
        self._parts.set_helpers("analysis", [])

    def _follow_the_game(self) -> None:
        if self.analyses and self._family != self._context.rules.family:
            self.start()

    def _list_engines(self) -> None:
        context = self._context
        names = [spec.name for spec in context.engines.installed(context.rules.family)]
        self._fill(self.first, [], names, context.factory.adviser(context.rules).name)
        self._fill(self.second, [tr("None")], names, context.settings[context.own_keys.second_helper])

    def _fill(self, combo: QComboBox, nobody: list[str], names: list[str], current: str) -> None:
        combo.clear()
        for text, name in (*((text, "") for text in nobody), *zip(names, names, strict=True)):
            combo.addItem(text, name)
        select(combo, current)

    def _on_choice(self) -> None:
        own = self._context.own_keys
        names = {own.helper: self.first.currentData(), own.second_helper: self.second.currentData()}
        self._context.settings.update({**names, keys.LINES: self.lines.value()})
        self.start()

    def _follow(self) -> None:
        for analysis in self.analyses:
            analysis.follow(self._context.session.node.position)

    def _on_failure(self, failure: Failure) -> None:
        self._context.notices.problem(failure.message, "analysis")

    def _add_line(self, line: list[Position]) -> None:
        if line[0].parent is self._context.session.node.position:
            self._context.session.add_line([position.move for position in line])

    def _show_on_board(self) -> None:
        position = self._context.session.node.position
        arrows: list[Shape] = []
        for analysis, colour in zip(self.analyses, _ARROW_COLOURS, strict=False):
            infos = sorted(analysis.search.best.items()) if analysis.search and analysis.position is position else []
            percents = [winning_percent(info.score or Score(0)) for _, info in infos]
            for (_, info), percent in zip(infos, percents, strict=True):
                move = position.legal_move(info.line[0]) if info.line else None
                if move and (span := position.span(move)) and all(arrow[:3] != (*span, colour) for arrow in arrows):
                    weight = 1 if info.rank == 1 else max(0.15, 0.5 - 0.35 * (max(percents) - percent) / _THINNEST_AT)
                    arrows.append(Shape(*span, colour, round(weight, 1)))
        self._parts.board.advise("analysis", position, arrows[::-1])
        self.scored.emit()
