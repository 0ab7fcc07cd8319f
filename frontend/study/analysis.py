"""Live analysis of whatever position is on show."""

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.engines.search import Search
from frontend.engines.timers import single_shot_timer
from frontend.evaluation.evaluation import Evaluation, count_moves
from frontend.evaluation.evaluator import Evaluator
from frontend.evaluation.worker import Worker
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.protocols.messages import Request

# It is longer than the gap between the repeats of a held key, so that positions which only flash by are never sent.
SETTLE_MS = 70


class Analysis(QObject):
    """One engine's analysis of `position`. What is stored about it stands in until the engine has got as deep."""

    restarted = pyqtSignal()

    def __init__(self, evaluator: Evaluator, worker: Worker, lines: int) -> None:
        """`worker` has been reserved from the evaluator, and `stop` releases it."""
        super().__init__()
        self.engine = worker.engine
        self.position: Position | None = None
        self.known: Evaluation | None = None
        self._evaluator, self._worker, self._lines = evaluator, worker, lines
        self._search: Search | None = None
        self._settle = single_shot_timer(self, self._begin)
        self.engine.began.connect(self._recall)  # The engine begins anew when its options change.
        self.engine.start()

    @property
    def evaluation(self) -> Evaluation | None:
        live = Evaluation.of(self._search) if self._search else None
        if live is None or not live.lines:
            return self.known
        return self.known if self.known and self.is_known_in_full and self.known.depth > live.depth else live

    @property
    def is_known_in_full(self) -> bool:
        """Whether as many lines are stored as are wanted. Fewer give way to the engine's first report."""
        known = self.known
        return known is not None and len(known.lines) >= min(self._lines, count_moves(known.position))

    def follow(self, position: Position) -> None:
        if position is not self.position:
            self._worker.cancel()
            self.position, self._search = position, None
            self._settle.start(SETTLE_MS)
            self._recall()

    def stop(self) -> None:
        self._settle.stop()
        self.engine.began.disconnect(self._recall)
        self._evaluator.release(self._worker)

    def _recall(self) -> None:
        if self.position:
            self.known = self._evaluator.known_to(self._worker, Request(self.position, lines=self._lines))
        self.restarted.emit()

    def _begin(self) -> None:
        if self.position and self.position.gestures():
            self._search = self._worker.search(Request(self.position, lines=self._lines))


def known_scores(evaluator: Evaluator, position: Position, reached: list[Position]) -> list[Score | None]:
    """Returns the stored score after each of a position's moves, from its own evaluation or from a line."""
    before, *evaluations = evaluator.known([position, *reached])
    lines = {position.legal_move(line.moves[0]): line for line in (before.lines if before else ()) if line.moves}

    def deepest(after: Position, own: Evaluation | None) -> Score | None:
        line = lines.get(after.move)
        if line and not (own and own.depth >= line.depth):
            return score_after([after], line.score.seen_by(position.side))
        return own.score if own else None

    return [deepest(after, own) for after, own in zip(reached, evaluations, strict=True)]


def score_after(line: list[Position], score: Score) -> Score | None:
    """Returns a score from the first side's view as it holds at the end of `line`, where a mate has come nearer."""
    if not score.mate or score.is_mate_of_unknown_length:
        return Score(score.value, score.mate)
    made = sum(bool(position.side) == (score.value > 0) for position in line)
    left = abs(score.value) - made
    return Score(left if score.value > 0 else -left, mate=True) if left > 0 else None
