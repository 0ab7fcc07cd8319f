"""Reviewing a game: an engine judges each position of the main line, while the model of people foresees its move.

The coach explains the bad moves. Then the engine tries the other moves that people would play, which shows how hard a
good one was to find, and which good moves have earned praise.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PyQt6.QtCore import pyqtSignal

from frontend.coach.explaining import Explanation, explain
from frontend.coach.praise import Praise, praise
from frontend.config.engine_list import EngineSpec
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.inquiry import Inquiry, Priority
from frontend.evaluation.judging import JudgedMove, evaluate_nodes, judged_moves, nodes_to_evaluate
from frontend.evaluation.steps import Steps, together
from frontend.game.outcome import Side
from frontend.game.tree import Game, Node
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.message import Message, mark
from frontend.protocols.messages import Limit
from frontend.required import required
from frontend.study.finders import Finders
from frontend.study.outlook import Outlook, count_finders, foresee
from frontend.study.rating_estimate import FITTED, Estimate, estimate
from frontend.study.review_notes import write_estimates, write_figures, write_judgements, write_praise

T = TypeVar("T")


class Review(Job):
    """It fails only if the engine does. If just the figures on people are missing, it is done and has a problem."""

    judged = pyqtSignal()
    """Emitted when all moves are judged and explained. The figures on people are still to come."""

    def __init__(
        self, evaluator: Evaluator, game: Game, limit: Limit, ratings: Sequence[int], engine: EngineSpec | None = None
    ) -> None:
        """The review begins from the event loop. It raises a `PotezaError` while help is banned.

        `ratings` has each side's rating.
        """
        super().__init__(None)
        self.game = game
        self.evaluations: dict[Node, Evaluation] = {}
        self.moves: dict[Node, JudgedMove] | None = None
        """This is `None` until all moves are judged and explained."""
        self.explanations: dict[Node, Explanation] = {}
        self.praised: dict[Node, Praise] = {}
        self.outlooks: dict[Node, Outlook] = {}
        self.finders: dict[Node, Finders] = {}
        self._evaluator, self._limit, self._engine = evaluator, limit, engine
        self._priority, self._inquiries = Priority.SOON, list[Inquiry]()
        self._played, nodes = list(game.main_line[1:]), nodes_to_evaluate(game)
        self.total = len(nodes)
        self._nodes = {node.position: node for node in nodes}
        self._is_foreseeing = True
        judging = self._inquire(evaluate_nodes(nodes, limit), self._on_judged, self._fail_or_cancel)
        judging.evaluated.connect(self._on_evaluated)
        steps = foresee(self._played, ratings, evaluator.store, self._on_outlook)
        self._inquire(steps, self._on_foreseen, self._on_model_stopped)
        self._begin()

    def set_priority(self, priority: Priority) -> None:
        self._priority = priority
        for inquiry in self._inquiries:
            inquiry.priority = priority

    @property
    def is_foreseen(self) -> bool:
        return len(self.outlooks) == len(self._played)

    @property
    def model(self) -> str | None:
        """The name of the model of people that has answered."""
        return next((outlook.model for outlook in self.outlooks.values()), None)

    def estimate(self, side: Side) -> Estimate | None:
        """Returns the rating that the side has played at, once all moves are foreseen and if they are enough."""
        own = [outlook for node, outlook in self.outlooks.items() if node.position.side is not side]
        likelihoods = [outlook.likelihoods for outlook in own if outlook.likelihoods]
        return estimate(likelihoods, FITTED[self.model]) if self.model and self.is_foreseen else None

    def annotate_judgements(self) -> None:
        """Writes what the engine has found so far. The caller makes an undo step of it."""
        is_whole = bool(self.evaluations) and len(self.evaluations) == self.total
        write_judgements(self.game, self.evaluations, self.explanations, is_whole)

    def annotate_figures(self) -> None:
        """Adds the figures on people that have been found so far to the judgements."""
        write_praise(self.game, self.praised)
        write_figures(self.game, self.outlooks, self.finders)
        if self.is_foreseen:
            write_estimates(self.game, [self.estimate(side) for side in Side], self._played)

    def annotate(self) -> None:
        """Writes all that has been found so far, as one undo step."""
        with self.game.edit(self.game.root):
            self.annotate_judgements()
            if self.evaluations:
                self.annotate_figures()

    def _inquire(
        self, steps: Steps[T], done: Callable[[T], object], stopped: Callable[[Message | None], object]
    ) -> Inquiry:
        inquiry = self._evaluator.start(steps, mark("Review"), done, stopped, self._priority, self._engine)
        self._inquiries.append(inquiry)
        return inquiry

    def _on_evaluated(self, evaluation: Evaluation) -> None:
        self.evaluations[self._nodes[evaluation.position]] = evaluation
        self._report(Progress(Message("Reviewing the game…"), len(self.evaluations) / self.total))

    def _on_outlook(self, node: Node, outlook: Outlook) -> None:
        self.outlooks[node] = outlook
        if self.moves is not None:
            self._report_figures()

    def _report_figures(self) -> None:
        self._report(Progress(Message("Comparing with people…"), len(self.outlooks) / (len(self._played) + 1)))

    def _on_judged(self, evaluations: dict[Node, Evaluation]) -> None:
        moves, tablebase = judged_moves(self.game, evaluations), self._evaluator.tablebase(self.game.rules)
        steps = together({node: explain(judged, self._limit, tablebase) for node, judged in moves.items()})
        self._inquire(steps, partial(self._on_explained, moves), self._fail_or_cancel)

    def _on_explained(self, moves: dict[Node, JudgedMove], explanations: dict[Node, Explanation]) -> None:
        self.moves, self.explanations = moves, explanations
        self._report_figures()
        self.judged.emit()
        self._count_finders()

    def _on_foreseen(self, _: None) -> None:
        self._is_foreseeing = False
        self._count_finders()

    def _count_finders(self) -> None:
        if self.is_running and self.moves is not None and not self._is_foreseeing:
            self._inquire(self._compare(self.moves), lambda _: self._succeed(), self._fail_or_cancel)

    def _compare(self, moves: dict[Node, JudgedMove]) -> Steps[None]:
        """Other moves are judged by the winning chances alone, so a move that the coach has overruled is left out."""
        agreed = {
            node: one for node, one in moves.items() if (self.explanations[node].judgement is None) == one.is_good
        }
        foreseen = {node: one for node, one in agreed.items() if node in self.outlooks}
        self.finders = yield from count_finders(foreseen, self.outlooks, self._limit)
        shares = {node: outlook.shares.get(node.position.move, 0) for node, outlook in self.outlooks.items()}
        found = yield from together(
            {
                node: praise(one, moves.get(required(node.parent)), shares.get(node, 1), self._limit)
                for node, one in agreed.items()
                if one.is_good
            }
        )
        self.praised = {node: one for node, one in found.items() if one}

    def _on_model_stopped(self, problem: Message | None) -> None:
        if problem is None:
            self.cancel()
            return
        self.problems.append(
            Message(
                "The review lacks the risks, the ratings and how hard the moves were to find. {problem}",
                problem=problem,
            )
        )
        self._on_foreseen(None)

    def _stop_work(self) -> None:
        inquiries, self._inquiries = self._inquiries, []
        for inquiry in inquiries:
            inquiry.cancel()
