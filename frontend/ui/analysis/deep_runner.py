"""The deep analysis of one tab's game. It goes on while its panel or its tab is hidden."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config import settings as keys
from frontend.evaluation.inquiry import Priority
from frontend.game.tree import Node
from frontend.message import Message
from frontend.protocols.messages import Limit
from frontend.study.deep_analysis import DeepAnalysis, Plan
from frontend.study.deep_notes import read_tree, write_tree
from frontend.ui.tab_model import TabModel

_KEY = "deep"


class DeepRunner(QObject):
    changed = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self.job: DeepAnalysis | None = None
        self.node: Node | None = None
        """The move from which the running analysis has begun."""
        model.leaving.connect(self.finish)
        model.tree_changed.connect(self._follow_tree)
        model.driver_replaced.connect(self._on_driver)
        model.shown_changed.connect(self._rank)

    def start(self, node: Node) -> None:
        """Begins an analysis, or takes up the one that the game has at this move."""
        model, settings = self._model, self._model.context.settings
        if self.job is None:
            limit = Limit(seconds=settings[keys.DEEP_SECONDS])
            plan = Plan(limit, settings[keys.DEEP_LINES], settings[keys.DEEP_POSITIONS])
            self.job, self.node = DeepAnalysis(model.context.evaluator, read_tree(node), plan), node
            self.job.progressed.connect(self.changed)
            self.job.ended.connect(self.finish)
            model.notices.clear(_KEY)
            self.changed.emit()

    def finish(self) -> None:
        """Stops the analysis, and writes what it has found into the game as one undo step."""
        model, job, node = self._model, self.job, self.node
        self.job = self.node = None
        if job is None or node is None:
            return
        job.cancel()
        if model.game.nearest_in_tree(node) is not node:
            model.notices.inform(Message("The deep analysis has stopped, because its move was deleted."), _KEY)
        elif job.root.children and model.driver.permissions.edit:
            with model.document.edit() as game:
                write_tree(game, node, job.root, model.document.open_end)
        model.notices.problems(job.problems, "deep problem")
        self.changed.emit()

    def _follow_tree(self) -> None:
        if self.node and self._model.game.nearest_in_tree(self.node) is not self.node:
            self.finish()

    def _on_driver(self) -> None:
        """A game against an opponent starts without help."""
        if self._model.is_contest or not self._model.may_help:
            self.finish()

    def _rank(self) -> None:
        if self.job:
            self.job.inquiry.priority = Priority.SOON if self._model.is_shown else Priority.LATER
