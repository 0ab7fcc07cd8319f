"""The base of a tab's helpers that put one question at a time to the evaluator."""

from PyQt6.QtCore import QObject

from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.inquiry import Inquiry
from frontend.evaluation.steps import evaluate
from frontend.message import Message
from frontend.protocols.messages import Request
from frontend.ui.tab_model import TabModel


class Asker(QObject):
    def __init__(self, model: TabModel) -> None:
        super().__init__(model)
        self._model = model
        self._inquiry: Inquiry | None = None
        model.leaving.connect(self._stop)

    def _ask(self, request: Request, purpose: str, engine: EngineSpec | None = None) -> None:
        self._stop()
        evaluator = self._model.context.evaluator
        self._inquiry = evaluator.start(evaluate(request), purpose, self._on_done, self._on_stopped, engine=engine)

    def _show(self, evaluation: Evaluation) -> None:
        raise NotImplementedError

    def _stop(self) -> None:
        inquiry, self._inquiry = self._inquiry, None
        if inquiry:
            inquiry.cancel()

    def _on_done(self, evaluation: Evaluation) -> None:
        self._stop()
        self._show(evaluation)

    def _on_stopped(self, problem: Message | None) -> None:
        self._stop()
        if problem:
            self._model.notices.problem(problem)
