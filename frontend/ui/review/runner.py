"""The review of one tab's game. It goes on while the tab is hidden."""

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config import settings as keys
from frontend.evaluation.inquiry import Priority
from frontend.protocols.messages import Limit
from frontend.study.player_ratings import ratings_of
from frontend.study.review import Review
from frontend.ui.tab_model import TabModel


class ReviewRunner(QObject):
    changed = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self.review: Review | None = None
        self._judged_state = 0
        """The journal's state once the running review has written its judgements."""
        self._has_undo_step = False
        # Stored evaluations all arrive at once, and are reported together.
        self._reporting = QTimer(self)
        self._reporting.setSingleShot(True)
        self._reporting.timeout.connect(self.changed)
        model.leaving.connect(self.finish)
        model.tree_changed.connect(self._follow_undo)
        model.shown_changed.connect(self._rank)

    def start(self) -> None:
        model = self._model
        if self.review is None and model.game.root.children:
            limit = Limit(seconds=model.context.settings[keys.REVIEW_SECONDS])
            ratings = ratings_of(model.game, model.context.settings)
            self.review = Review(model.context.evaluator, model.game, limit, ratings)
            self._judged_state, self._has_undo_step = 0, False
            self.review.judged.connect(self._write_judgements)
            self.review.progressed.connect(self._reporting.start)
            self.review.ended.connect(self.finish)
            self.changed.emit()

    def finish(self) -> None:
        """Writes the findings into the game, also those of a review that was cancelled."""
        review, self.review = self.review, None
        if review is None:
            return
        review.cancel()
        is_last_step = self._has_undo_step and review.game.journal.state == self._judged_state
        with self._model.document.edit(extend=is_last_step):
            if review.moves is None:
                review.annotate()
            else:
                review.annotate_figures()
        self.changed.emit()
        for problem in review.problems:
            self._model.notices.problem(problem)

    def _write_judgements(self) -> None:
        """The judgements do not wait for the figures on people, which later join their undo step."""
        if review := self.review:
            before = review.game.journal.state
            with self._model.document.edit():
                review.annotate_judgements()
            self._judged_state = review.game.journal.state
            self._has_undo_step = self._judged_state != before
            self.changed.emit()

    def _follow_undo(self) -> None:
        """A review whose judgements have been undone adds no figures."""
        if (review := self.review) and review.game.journal.state < self._judged_state:
            self.review = None
            review.cancel()
            self.changed.emit()

    def _rank(self) -> None:
        if self.review:
            self.review.set_priority(Priority.SOON if self._model.is_shown else Priority.LATER)
