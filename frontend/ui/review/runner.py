"""The review of one tab's game. It goes on while the tab is hidden."""

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config import settings as keys
from frontend.evaluation.inquiry import Priority
from frontend.protocols.messages import Limit
from frontend.study.review import Review
from frontend.ui.tab_model import TabModel


class ReviewRunner(QObject):
    changed = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self.review: Review | None = None
        # Stored evaluations all arrive at once, and are reported together.
        self._reporting = QTimer(self)
        self._reporting.setSingleShot(True)
        self._reporting.timeout.connect(self.changed)
        model.leaving.connect(self.finish)
        model.shown_changed.connect(self._rank)

    def start(self) -> None:
        model = self._model
        if self.review is None and model.game.root.children:
            limit = Limit(seconds=model.context.settings[keys.REVIEW_SECONDS])
            self.review = Review(model.context.evaluator, model.game, limit)
            self.review.progressed.connect(self._reporting.start)
            self.review.ended.connect(self.finish)
            self.changed.emit()

    def finish(self) -> None:
        """Writes the findings into the game, also those of a review that was cancelled."""
        review, self.review = self.review, None
        if review is None:
            return
        review.cancel()
        with self._model.document.edit():
            review.annotate()
        self.changed.emit()
        for problem in review.problems:
            self._model.notices.problem(problem)

    def _rank(self) -> None:
        if self.review:
            self.review.inquiry.priority = Priority.SOON if self._model.is_shown else Priority.LATER
