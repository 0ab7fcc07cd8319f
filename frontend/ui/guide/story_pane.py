"""The first page of a guided review: how the game went, the accuracy by phase, and the moments that decided it."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QGridLayout, QProgressBar, QWidget

from frontend.config.i18n import say, tr
from frontend.evaluation.phases import PHASES
from frontend.game.outcome import Side
from frontend.message import mark
from frontend.study.story import MOST_MOMENTS, Story
from frontend.ui.announcing import announce
from frontend.ui.controls import column, label, plain_label, plain_tip, row
from frontend.ui.guide.guide import Guide, Stage
from frontend.ui.guide.parts import PHASE_NAMES, MomentRow
from frontend.ui.language import keep
from frontend.ui.review.score_graph import ScoreGraph
from frontend.ui.widgets.coach_pane import (
    CoachPane,
    show_text,
    text_label,
    wide_button,
)

_HEIGHT_FOR_GRAPH = 340
_BESIDE_A_NAME = 24


class StoryPane(CoachPane):
    def __init__(self, guide: Guide) -> None:
        super().__init__(mark("Next"), partial(self._walk_from, 0))
        self._guide, self._model = guide, guide.model
        self._announced = ""
        self.headline, self.summary = text_label("headline"), text_label()
        self.progress, self._work = QProgressBar(), text_label("muted")
        self.progress.setTextVisible(False)
        keep(self, self.progress.setAccessibleName, "Progress")
        self.graph = ScoreGraph()
        self.graph.setMinimumHeight(44)
        self.graph.setMaximumHeight(380)
        self.graph.chosen.connect(lambda ply: self._model.document.go_to(self._model.game.main_line[ply]))
        self._table = self._make_table()
        self._moments_title = label("The moments that decided it", role="muted")
        self.rows = [MomentRow() for _ in range(MOST_MOMENTS)]
        for place, one in enumerate(self.rows):
            one.clicked.connect(partial(self._walk_from, place))
        self._cancel = wide_button(mark("Cancel"), guide.runner.finish)
        moments = column(self._moments_title, *self.rows, spacing=3)
        body = column(self.summary, self.graph, self._table, moments, self._work, self.progress, None, spacing=8)
        body.setStretchFactor(self.graph, 50)
        self.fill(row(self.headline), body, row(wide_button(mark("Moves and graphs"), guide.show_moves), self._cancel))
        for signal in (guide.changed, self._model.context.settings_changed):
            signal.connect(self._refresh)
        self._model.changed.connect(self._follow_cursor)

    def _make_table(self) -> QWidget:
        """A click on a player's name makes the story that player's, and a second one makes it about both."""
        table = QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(4)
        for place in range(1 + len(Side)):
            grid.setColumnStretch(place, 1)
        self.names = [wide_button("", partial(self._choose, side), "panel") for side in Side]
        self.cells = {"": [label("Accuracy", role="strong"), *(plain_label(role="title") for _ in Side)]}
        for phase in PHASES:
            self.cells[phase] = [label(PHASE_NAMES[phase], role="muted"), *(plain_label() for _ in Side)]
        for side, name in zip(Side, self.names, strict=True):
            name.setCheckable(True)
            grid.addWidget(name, 0, 1 + side)
        for line, cells in enumerate(self.cells.values(), 1):
            for place, cell in enumerate(cells):
                grid.addWidget(cell, line, place, Qt.AlignmentFlag.AlignCenter if place else Qt.AlignmentFlag.AlignLeft)
        return table

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.graph.setVisible(self.height() >= _HEIGHT_FOR_GRAPH)
        self._refresh()

    def _walk_from(self, place: int) -> None:
        self._model.context.notices.attempt(lambda: self._guide.walk_from(place))

    def _choose(self, side: Side) -> None:
        self._guide.choose_side(None if side is self._guide.side else side)

    def _follow_cursor(self) -> None:
        self.graph.set_current(self._model.cursor.ply)

    def _refresh(self) -> None:
        guide, review = self._guide, self._guide.runner.review
        if guide.stage is not Stage.STORY:
            return
        story = None if review and review.moves is None else guide.story
        self.graph.show_game(self._model.game, review)
        self._follow_cursor()
        self.headline.setText(self._headline() if story else tr("Reviewing the game…"))
        show_text(self.summary, self._summary(story) if story else "")
        show_text(self._work, say(review.progress.text) if review and story else "")
        self.progress.setValue(round(100 * (review.progress.share or 0)) if review else 0)
        for widget in (self.progress, self._cancel):
            widget.setVisible(review is not None)
        self._table.setVisible(story is not None)
        if story:
            self._show_accuracies(story)
        # Praise is the last thing that a review finds, so the moments wait for its end and then stay put.
        moments = story.moments if story and not review else []
        self._moments_title.setVisible(bool(moments))
        for place, one in enumerate(self.rows):
            one.setVisible(place < len(moments))
        for one, moment in zip(self.rows, moments, strict=False):
            one.show_moment(moment, self._model.context.notation.numbered(moment.node.position))
        self.go_on.setEnabled(review is None)
        text = "" if review else f"{self.headline.text()} {self.summary.text()}"
        self.area.setAccessibleName(tr("Guided review"))
        if text != self._announced and self._model.is_shown:
            self._announced = text
            announce(text)
            if text and self._guide.tab.board.hasFocus():
                self.go_on.setFocus()

    def _headline(self) -> str:
        outcome, own = self._model.game.outcome, self._guide.own_side
        if outcome is None:
            return tr("The game so far")
        if outcome.winner is None:
            return tr("Draw")
        if own is not None:
            return tr("You won!") if outcome.winner is own else tr("You lost")
        return tr("{winner} wins.", winner=tr(self._model.rules.side_names[outcome.winner])).rstrip(".")

    def _summary(self, story: Story) -> str:
        if (turn := story.turn) is None:
            return tr("No single move decided the game.") if self._model.game.outcome else ""
        move, own = self._model.context.notation.numbered(turn.node.position), self._guide.own_side
        if own is None:
            return tr("The game turned with {move}.", move=move)
        if turn.side is own:
            return tr("You were in the game until {move}.", move=move)
        return tr("The game turned your way with your opponent's {move}.", move=move)

    def _show_accuracies(self, story: Story) -> None:
        for side, button in zip(Side, self.names, strict=True):
            is_you = side is self._guide.own_side and not self._model.is_named(side)
            name = tr("You") if is_you else self._model.player_name(side)
            short = button.fontMetrics().elidedText(
                name.partition(",")[0], Qt.TextElideMode.ElideRight, self.width() // 3 - _BESIDE_A_NAME
            )
            button.setText(short.replace("&", "&&"))
            button.setToolTip(plain_tip(tr("Show only the moments of {name}", name=self._model.player_name(side))))
            button.setChecked(side is story.side)
        has_phases = len(story.accuracies) > 2  # A single phase would only repeat the figures of the whole game.
        for phase, cells in self.cells.items():
            for cell in cells:
                cell.setVisible(phase in story.accuracies and (has_phases or not phase))
            for cell, accuracy in zip(cells[1:], story.accuracies.get(phase, ()), strict=False):
                cell.setText("–" if accuracy is None else f"{accuracy:.0f} %")
