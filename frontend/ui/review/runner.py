"""The review of one tab's game. It goes on while the tab is hidden."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.config import settings as keys
from frontend.message import mark
from frontend.protocols.messages import Limit
from frontend.study.review import Review
from frontend.ui.tab_model import TabModel


class ReviewRunner(QObject):
    progressed = pyqtSignal()

    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self.review: Review | None = None
        model.leaving.connect(self.finish)

    def start(self) -> None:
        model = self._model
        if self.review is None and model.game.root.children:
            engine = model.context.engine_service.lend(mark("Review"), model.rules, self.finish)
            self.review = Review(engine, model.game, Limit(seconds=model.context.settings[keys.REVIEW_SECONDS]))
            self.review.progressed.connect(self.progressed)
            self.review.finished.connect(self.finish)
            self.review.start()
            self.progressed.emit()

    def finish(self) -> None:
        """What a cancelled review has found is kept too."""
        review, self.review = self.review, None
        if review is None:
            return
        review.cancel()
        self._model.context.engine_service.give_back(review.engine)
        with self._model.document.edit():
            review.annotate()
        self.progressed.emit()
        if review.engine.failure:
            self._model.notices.problem(review.engine.failure.message)
