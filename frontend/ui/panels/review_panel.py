"""A game's review: progress while it runs, then the graph and each side's figures."""

from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QFrame, QGridLayout, QProgressBar, QWidget

from frontend.config.i18n import decimal, tr
from frontend.drawing.colours import colours
from frontend.game.outcome import Side
from frontend.game.tree import Node
from frontend.message import mark
from frontend.study.accuracy import Judgement, chances, judgement_of, summarise, winning_percent
from frontend.study.review import Review
from frontend.text.outcomes import side_name
from frontend.ui.context import AppContext
from frontend.ui.controls import button, column, label, plain_label, row
from frontend.ui.panels.score_graph import ScoreGraph

_JUDGEMENT_NAMES = {
    Judgement.INACCURACY: mark("Inaccuracies"),
    Judgement.MISTAKE: mark("Mistakes"),
    Judgement.BLUNDER: mark("Blunders"),
}


class ReviewPanel(QFrame):
    cancel_wanted = pyqtSignal()
    retry_wanted = pyqtSignal(Side)

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = context.session
        self._nodes: list[Node] = []
        self._shown: object = None
        self._review: Review | None = None
        self.graph = ScoreGraph()
        self.graph.chosen.connect(lambda ply: self._session.show(self._nodes[ply]))
        self.progress = QProgressBar()
        self.progress.setTextVisible(False)
        self._busy, self._figures = QWidget(), QWidget()
        self._busy.setMinimumWidth(220)
        cancel = button("Cancel", self.cancel_wanted.emit)
        self._busy.setLayout(column(None, label("Reviewing the game…"), self.progress, row(cancel, None), None))

        grid = QGridLayout(self._figures)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(2)
        for index, title in enumerate((mark("Accuracy"), *_JUDGEMENT_NAMES.values()), 1):
            grid.addWidget(label(title, role="muted"), 0, index)
        self.cells = [[plain_label(role="strong" if index < 2 else "") for index in range(5)] for _ in Side]
        self.retry_buttons = [button("Retry my mistakes", partial(self.retry_wanted.emit, side)) for side in Side]
        for side in Side:
            for index, cell in enumerate(self.cells[side]):
                cell.setAlignment(
                    Qt.AlignmentFlag.AlignVCenter
                    | (Qt.AlignmentFlag.AlignRight if index else Qt.AlignmentFlag.AlignLeft)
                )
                grid.addWidget(cell, side + 1, index)
            grid.addWidget(self.retry_buttons[side], side + 1, 5)
        self._figures.setMinimumWidth(1)
        self.setLayout(row(self.graph, self._busy, self._figures, margin=6, spacing=12))
        self._session.changed.connect(self.refresh)
        context.settings_changed.connect(self._redraw)

    def watch(self, review: Review | None) -> None:
        self._review = review
        self._busy.setVisible(review is not None)
        self._figures.setVisible(review is None)
        if review:
            review.progressed.connect(self._redraw)
        self._redraw()

    def refresh(self) -> None:
        game = self._session.game
        if self._shown != (game, game.journal.revision):
            self._redraw()
        node = self._session.node
        while node.parent and (branch := game.branch(node)) and branch.parent:
            node = branch.parent
        self.graph.set_current(len(node.path()))

    def _redraw(self) -> None:
        game, scheme = self._session.game, colours()
        self._shown = game, game.journal.revision
        self.graph.white = game.rules.white
        self._nodes = [game.root, *game.root.continuation()]
        if review := self._review:
            self.progress.setRange(0, review.total)
            self.progress.setValue(len(review.searches))
            scores = (review.searches[node].score if node in review.searches else None for node in self._nodes)
            self.graph.plot([winning_percent(score) if score else None for score in scores])
            return
        by_judgement = {
            Judgement.INACCURACY: scheme.accent,
            Judgement.MISTAKE: scheme.warning,
            Judgement.BLUNDER: scheme.bad,
        }
        marks = {
            ply: by_judgement[judgement] for ply, node in enumerate(self._nodes) if (judgement := judgement_of(node))
        }
        self.graph.plot([chances(node) for node in self._nodes], marks)
        for side, summary in zip(Side, summarise(game), strict=True):
            accuracy = "–" if summary.accuracy is None else decimal(f"{summary.accuracy:.1f} %")
            counts = (str(sum(judgement is kind for _, judgement in summary.mistakes)) for kind in _JUDGEMENT_NAMES)
            for cell, text in zip(self.cells[side], (side_name(game.rules, side), accuracy, *counts), strict=True):
                cell.setText(text)
            self.retry_buttons[side].setEnabled(bool(summary.mistakes))
            self.retry_buttons[side].setAccessibleName(f"{tr('Retry my mistakes')}: {side_name(game.rules, side)}")
