"""One search: its identity, what it has reported so far, and its answer."""

from dataclasses import dataclass, field

from frontend.engines import failure
from frontend.engines.failure import Failure
from frontend.game.outcome import Outcome
from frontend.game.score import Score
from frontend.message import PotezaError
from frontend.protocols.messages import Answer, BestMove, Declaration, Info, MateAnswer, Request


@dataclass(eq=False, slots=True)
class Search:
    """Signals carry the search they belong to, so a late report cannot land on another position."""

    request: Request
    best: dict[int, Info] = field(default_factory=dict)
    """The latest scored report for each rank of line."""
    depth: int = 0
    nodes: int = 0
    move: str | None = None
    """The engine's move, which is legal. It is `None` if the engine resigned or declared a win."""
    ponder_move: str | None = None
    declared: Outcome | None = None
    mate: MateAnswer | None = None
    seconds: float = 0
    has_overrun: bool = False
    done: bool = False
    strays: set[int] = field(default_factory=set)
    """The ranks whose latest line begins with a move that the request has left out."""

    def admits(self, info: Info) -> bool:
        """Whether a report keeps to the moves that were asked for. One that does not is noted in `strays`."""
        request = self.request
        if request.moves and info.line:
            is_wanted = request.position.legal_move(info.line[0]) in request.moves
            (self.strays.discard if is_wanted else self.strays.add)(info.rank)
        return not ((info.line or info.score) and info.rank in self.strays)

    def record(self, info: Info) -> None:
        self.nodes = info.number("nodes") or self.nodes
        if info.score or info.line:
            self.depth = info.number("depth") or self.depth
        if info.score and (rank := info.rank) <= _MOST_RANKS:
            # An interrupted search often ends with a bound and a shortened line. Then the earlier, longer line is kept.
            earlier = self.best.get(rank)
            if earlier and info.line == earlier.line[: len(info.line)] and (info.score.bound or not info.line):
                info = Info(info.fields, info.score, earlier.line)
            self.best[rank] = info

    def accept_answer(self, answer: Answer, engine: str) -> Failure | None:
        """Checks the engine's answer against the rules and stores it. Returns the failure if the answer is illegal."""
        position = self.request.position
        if isinstance(answer, BestMove):
            self.move, self.ponder_move = position.legal_move(answer.move), answer.ponder
            return None if self.move else failure.illegal_move(engine, answer.move)
        if isinstance(answer, Declaration):
            try:
                self.declared = position.declare()
            except PotezaError as error:
                return failure.false_declaration(engine, error.message)
        elif isinstance(answer, MateAnswer):
            line = position.line(answer.moves)
            if answer.moves and not (len(line) == len(answer.moves) and line[-1].outcome()):
                return failure.illegal_move(engine, " ".join(answer.moves))
            self.mate = answer
        return None

    @property
    def score(self) -> Score | None:
        """The best line's score, from the first side's view."""
        score = self.best[1].score if 1 in self.best else None
        return score.seen_by(self.request.position.side) if score else None

    def exceeds_limit(self, info: Info) -> bool:
        """Whether the engine has gone on past a depth or node limit. An engine that obeys overshoots a little."""
        limit = self.request.limit
        if limit.depth and (info.number("depth") or 0) > limit.depth:
            return True
        return bool(limit.nodes and self.nodes > limit.nodes * _NODE_OVERSHOOT)

    @property
    def allowed_seconds(self) -> float | None:
        request = self.request
        limits = [request.limit.seconds, request.clocks.left[request.position.side] if request.clocks else None]
        return min((max(seconds, 0) for seconds in limits if seconds is not None), default=None)


_MOST_RANKS = 256
_NODE_OVERSHOOT = 1.1
