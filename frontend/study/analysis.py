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
# A CECP engine is told what to leave out just after it has begun, so its first few lines may be of any move.
_STRAY_CHECK_MS = 700


class Analysis(QObject):
    """One engine's analysis of `position`. What is stored about it stands in until the engine has got as deep."""

    restarted = pyqtSignal()

    def __init__(self, evaluator: Evaluator, worker: Worker, lines: int) -> None:
        """`worker` has been reserved from the evaluator, and `stop` releases it."""
        super().__init__()
        self.engine = worker.engine
        self.position: Position | None = None
        self.known: Evaluation | None = None
        self.searches_all = False
        """Whether the engine has turned out to be unable to leave moves out."""
        self._wanted_moves: tuple[str, ...] = ()
        self._had_strays = False
        self._stray_check = single_shot_timer(self, self._check_strays)
        self._evaluator, self._worker, self._lines = evaluator, worker, lines
        self._search: Search | None = None
        self._settle = single_shot_timer(self, self._begin)
        self.engine.began.connect(self._on_began)
        self.engine.start()

    @property
    def moves(self) -> tuple[str, ...]:
        """The only moves that are being searched, or none if all are."""
        return () if self.searches_all else self._wanted_moves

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

    def follow(self, position: Position, moves: tuple[str, ...] = ()) -> None:
        """With `moves`, only those are searched, and nothing stored is shown."""
        if position is not self.position or moves != self._wanted_moves:
            self.position, self._wanted_moves = position, moves
            self._restart()

    def stop(self) -> None:
        self._settle.stop()
        self._stray_check.stop()
        self.engine.began.disconnect(self._on_began)
        self._evaluator.release(self._worker)

    def _restart(self) -> None:
        self._worker.cancel()
        self._stray_check.stop()
        self._search, self._had_strays = None, False
        self._settle.start(SETTLE_MS)
        self._recall()

    def _request(self, position: Position) -> Request:
        return Request(position, lines=min(self._lines, len(self.moves) or self._lines), moves=self.moves)

    def _check_strays(self) -> None:
        """An engine that has lines of excluded moves at two checks in a row ignores what it was told."""
        has_strays = bool(self._search and self._search.strays)
        if (has_strays and self._had_strays) or not self.engine.protocol.can_limit_moves:
            self.searches_all = True
            self._restart()
        else:
            self._had_strays = has_strays
            self._stray_check.start(_STRAY_CHECK_MS)

    def _on_began(self) -> None:
        """The engine also begins anew when its options change."""
        if self.moves:
            self._stray_check.start(_STRAY_CHECK_MS if self.engine.protocol.can_limit_moves else 0)
        self._recall()

    def _recall(self) -> None:
        if self.position:
            self.known = self._evaluator.known_to(self._worker, self._request(self.position))
        self.restarted.emit()

    def _begin(self) -> None:
        if self.position and self.position.gestures():
            self._search = self._worker.search(self._request(self.position))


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
