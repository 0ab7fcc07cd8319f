"""A game's review: progress while it runs, then the graphs and each side's figures."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QGridLayout, QProgressBar, QSizePolicy, QWidget

from frontend.config.i18n import decimal, say, tr
from frontend.document.document import Change
from frontend.drawing.colours import colours
from frontend.evaluation.accuracy import Judgement, score_of, summarise
from frontend.game.glyphs import sign_of
from frontend.game.outcome import Side
from frontend.game.tree import Node
from frontend.message import mark
from frontend.study import story
from frontend.study.figures import estimates_of, risk_of
from frontend.study.times import seconds_spent
from frontend.text.strength import rank_text
from frontend.ui.controls import ElidedLabel, button, column, flat_button, icon_button, plain_label, row
from frontend.ui.library.novelty import Novelty
from frontend.ui.review.jumping import go_to_mistake
from frontend.ui.review.risk_graph import RiskGraph
from frontend.ui.review.runner import ReviewRunner
from frontend.ui.review.score_graph import JUDGEMENT_COLOURS, ScoreGraph
from frontend.ui.review.time_graph import TimeGraph
from frontend.ui.tab_model import TabModel

_JUDGEMENTS = {
    Judgement.INACCURACY: mark("Inaccuracies"),
    Judgement.MISTAKE: mark("Mistakes"),
    Judgement.BLUNDER: mark("Blunders"),
}
_WIDTH_FOR_WORDS = 470
_WIDTH_FOR_GAPS = 320
_HEIGHT_FOR_NOVELTY = 110
_HEIGHT_FOR_ALL = 130
_HEIGHT_FOR_RISKS, _HEIGHT_OF_RISKS = 115, 35
_HEIGHT_FOR_JUMPS, _HEIGHT_OF_JUMPS = 125, 30
_TALLEST_GRAPH = 260


def _plotted(node: Node) -> object:
    return score_of(node), node.notes.command("review"), node.notes.clock, risk_of(node), node.notes.command("strength")


class ReviewPanel(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model = model
        self.runner = ReviewRunner(model)
        self._plotted: dict[Node, object] = {}
        self._is_stale = True
        self.graph, self.risks, self.times = self._graphs = ScoreGraph(), RiskGraph(), TimeGraph()
        for graph in self._graphs:
            graph.chosen.connect(self._go_to)
            graph.setMaximumHeight(_TALLEST_GRAPH if graph is self.graph else _TALLEST_GRAPH // 3)
        self.novelty, self._novelty_place = Novelty(model), QWidget()
        self._novelty_place.setLayout(column(self.novelty))
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self._idle, self._busy, self._figures = QWidget(), QWidget(), QWidget()
        self._start = button("Review this game", self._review)
        self._idle.setLayout(row(None, self._start, None))
        self._work = plain_label()
        self._busy.setLayout(row(self._work, self.progress, flat_button("Cancel", self.runner.finish)))

        self._grid = grid = QGridLayout(self._figures)
        grid.setContentsMargins(2, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(0, 1)
        self._titles = [plain_label(role="muted") for _ in range(1 + len(_JUDGEMENTS))]
        self.estimates = plain_label(wrap=True)
        self.cells = [[ElidedLabel(), plain_label(role="strong"), *(plain_label() for _ in _JUDGEMENTS)] for _ in Side]
        self.retry_buttons = [flat_button("Retry", partial(model.retry_wanted.emit, side)) for side in Side]
        self.train_buttons = [flat_button("Train", partial(model.training_wanted.emit, side)) for side in Side]
        # The title of the accuracy reaches over the names, so that a long word takes no room from them.
        grid.addWidget(self._titles[0], 0, 0, 1, 2, Qt.AlignmentFlag.AlignRight)
        for place, title in enumerate(self._titles[1:], 2):
            grid.addWidget(title, 0, place, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(self.estimates, len(Side) + 1, 0, 1, -1)
        for side in Side:
            grid.addWidget(self.cells[side][0], side + 1, 0)
            for place, cell in enumerate(self.cells[side][1:], 1):
                grid.addWidget(cell, side + 1, place, Qt.AlignmentFlag.AlignRight)
            for place, link in enumerate((self.retry_buttons[side], self.train_buttons[side]), len(self._titles) + 1):
                link.setProperty("role", "link")
                grid.addWidget(link, side + 1, place)
        self._jumps = QWidget()
        self.story = flat_button("Guided review", model.story_wanted.emit)
        self.previous = icon_button("back", "Previous mistake", partial(go_to_mistake, model, forward=False))
        self.next = flat_button("Next mistake", partial(go_to_mistake, model, forward=True))
        for jump in (self.story, self.previous, self.next):
            jump.setProperty("role", "command")
        for jump in (self.story, self.next):
            jump.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.previous.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.previous.setMinimumWidth(28)
        self._jumps.setLayout(row(self.previous, self.next, self.story, spacing=3))
        self._is_reviewed = False
        parts = *self._graphs, self._idle, self._busy, self._figures, self._novelty_place, self._jumps
        layout = column(*parts, None, margin=5, spacing=3)
        for place, stretch in enumerate((200, 130, 80)):
            layout.setStretch(place, stretch)
        self.setLayout(layout)
        model.tree_changed.connect(self._on_tree_changed)
        model.changed.connect(self._follow_cursor)
        for signal in (model.replaced, model.context.settings_changed, self.runner.changed):
            signal.connect(self._redraw)

    def showEvent(self, event: QShowEvent | None) -> None:
        if self._is_stale:
            self._redraw()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._fit()

    def _review(self) -> None:
        self.runner.start()
        self._model.story_wanted.emit()

    def _go_to(self, ply: int) -> None:
        self._model.document.go_to(self._model.game.main_line[ply])

    def _on_tree_changed(self, change: Change) -> None:
        """Most edits are in variations or comments, and leave the graphs as they are."""
        game, plotted = self._model.game, self._plotted
        is_same_line = game.end in plotted and len(plotted) == game.end.ply + 1
        if (
            change.tags
            or not is_same_line
            or any(plotted[node] != _plotted(node) for node in change.notes & plotted.keys())
        ):
            self._redraw()

    def _follow_cursor(self) -> None:
        model = self._model
        detour = model.game.path_from_main_line(model.cursor)
        for graph in self._graphs:
            graph.set_current(detour[0].ply - 1 if detour else model.cursor.ply)
        self.setEnabled(model.may_help)

    def _redraw(self) -> None:
        self._is_stale = not self.isVisible()
        if self._is_stale:
            return
        game, review = self._model.game, self.runner.review
        nodes = list(game.main_line)
        self._plotted = {node: _plotted(node) for node in nodes}
        is_judging = review is not None and review.moves is None
        if review:
            self._work.setText(tr("Reviewing the game…") if is_judging else say(review.progress.text))
            self.progress.setValue(round(100 * (review.progress.share or 0)))
        self.graph.show_game(game, review)
        if not is_judging:
            self._show_figures()
        self.risks.plot([None if is_judging else risk_of(node) for node in nodes])
        self.times.plot(seconds_spent(game), game.root.position.side)
        has_scores, is_reviewed = any(map(score_of, nodes)), score_of(game.root) is not None
        self.graph.setVisible(bool(review) or has_scores)
        self._busy.setVisible(review is not None)
        self._figures.setVisible(not is_judging and has_scores)
        self._idle.setVisible(review is None and not is_reviewed)
        self._is_reviewed = not is_judging and story.is_reviewed(game)
        self._start.setEnabled(len(nodes) > 1)
        self.novelty.refresh()
        self._fit()
        self._follow_cursor()

    def _fit(self) -> None:
        """A narrow panel has signs for titles, and a low one leaves out the times, the novelty and the risks."""
        has_jumps = self._is_reviewed and self.height() >= _HEIGHT_FOR_JUMPS
        self._jumps.setVisible(has_jumps)
        room = self.height() - has_jumps * _HEIGHT_OF_JUMPS
        has_risks = any(self.risks.risks) and room >= _HEIGHT_FOR_RISKS
        self.risks.setVisible(has_risks)
        self.estimates.setVisible(bool(self.estimates.text()) and room >= _HEIGHT_FOR_RISKS)
        is_wide, height = self.width() >= _WIDTH_FOR_WORDS, room - has_risks * _HEIGHT_OF_RISKS
        self.times.setVisible(any(self.times.seconds) and (height >= _HEIGHT_FOR_ALL or self.graph.isHidden()))
        self._novelty_place.setVisible(height >= _HEIGHT_FOR_NOVELTY or self._figures.isHidden())
        self._grid.setHorizontalSpacing(10 if self.width() >= _WIDTH_FOR_GAPS else 4)
        self._titles[0].setText(tr("Accuracy"))
        for title, (judgement, name) in zip(self._titles[1:], _JUDGEMENTS.items(), strict=True):
            title.setText(tr(name) if is_wide else sign_of(judgement.value))
            title.setToolTip(tr(name))

    def _show_estimates(self) -> None:
        rules, parts = self._model.rules, []
        for name, found in zip(rules.side_names, estimates_of(self._model.game), strict=True):
            if found:
                rank = rank_text(found.rating, rules.family)
                parts.append(f"{tr(name)}\xa0{found.rating}\xa0±\xa0{found.margin}{rank and f' ({rank})'}")
        self.estimates.setText(tr("Played at: {ratings}", ratings=", ".join(parts)) if parts else "")
        self.estimates.setToolTip(
            tr("The rating that these moves suggest. Four times in five, a chess player's own is within the margin.")
        )

    def _show_figures(self) -> None:
        model, scheme = self._model, colours()
        self._show_estimates()
        for side, summary in zip(Side, summarise(model.game), strict=True):
            name, accuracy, *counts = self.cells[side]
            name.setText(model.player_name(side))
            accuracy.setText("–" if summary.accuracy is None else decimal(f"{summary.accuracy:.1f} %"))
            for cell, (judgement, colour) in zip(counts, JUDGEMENT_COLOURS.items(), strict=True):
                count = sum(found is judgement for _, found in summary.mistakes)
                cell.setText(str(count))
                cell.setStyleSheet(f"color: {getattr(scheme, colour if count else 'muted')}")
            for link, text in (
                (self.retry_buttons[side], tr("Retry my mistakes")),
                (self.train_buttons[side], tr("Add my mistakes to my training")),
            ):
                link.setEnabled(bool(summary.mistakes))
                link.setAccessibleName(f"{text}: {name.text()}")
                link.setToolTip(text)
