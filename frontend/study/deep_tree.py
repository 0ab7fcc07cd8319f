"""The tree of a deep analysis: which position to search next, and how scores are backed up towards the start."""

from collections.abc import Iterator
from typing import NamedTuple

from frontend.evaluation.evaluation import Evaluation, Line
from frontend.game.rules import Position
from frontend.game.score import UNKNOWN_LENGTH, Score

MOST_PLIES = 60
# The next position to search is the one that is cheapest to reach. Each ply costs a little, and a move that is not the
# best costs more, plus what it loses. The unit is the logarithm of the odds of winning, of which a pawn is about 0.37.
_PLY_COST = 0.03
_DEVIATION_COST = 0.05
_MOST_LOSS = 3


class Value(NamedTuple):
    """A position's score from the first side's view, with the search that it comes from."""

    score: Score
    depth: int = 0
    engine: str = ""


class Branch:
    """A position in the tree. Its children are its candidate moves, the best first."""

    def __init__(self, position: Position, parent: "Branch | None" = None) -> None:
        self.position, self.parent = position, parent
        self.ply: int = parent.ply + 1 if parent else 0
        self.children: list[Branch] = []
        self.is_searched = False
        self.waiting: dict[str, Branch] = {}
        """The game's other moves here, with what is known of them. One joins the tree if it becomes a candidate."""
        self.played: str | None = None
        """The move with which the game goes on from here, if that is known."""
        self.outcome = position.outcome() if parent else None
        self.value: Value | None = None
        if self.outcome:
            winner = self.outcome.winner
            self.value = Value(Score(0) if winner is None else Score(1, mate=True).seen_by(winner))

    @property
    def value_before(self) -> Value:
        """The value that the parent has if this move is made. A mate is then one move further away."""
        assert self.value
        score, mover = self.value.score, self.position.side.other
        if score.mate and not self.outcome and 0 < score.seen_by(mover).value < UNKNOWN_LENGTH:
            return self.value._replace(score=Score(score.seen_by(mover).value + 1, mate=True).seen_by(mover))
        return self.value

    @property
    def worth(self) -> int:
        """What the move is worth to the side that makes it, in centipawns."""
        return self.value_before.score.seen_by(self.position.side.other).centipawns

    def branch_for(self, move: str) -> "Branch":
        """Returns the branch of a legal move, which is not among the children until it is adopted."""
        known = next((child for child in self.children if child.position.move == move), None)
        return known or self.waiting.get(move) or Branch(self.position.after(move), self)

    def adopt(self, child: "Branch") -> None:
        """Makes a move that has a value one of the candidates."""
        self.waiting.pop(child.position.move, None)
        if child not in self.children:
            self.children.append(child)

    def settle(self) -> None:
        """Puts the best candidate first, and takes its value."""
        if self.children:
            self.children.sort(key=lambda child: -child.worth)
            self.value = self.children[0].value_before

    def back_up(self) -> None:
        branch: Branch | None = self
        while branch:
            branch.settle()
            branch = branch.parent

    def walk(self) -> Iterator["Branch"]:
        """Yields the whole tree, each parent before its children."""
        waiting = [self]
        while waiting:
            yield (branch := waiting.pop())
            waiting += reversed(branch.children)

    def count_searched(self) -> int:
        return sum(branch.is_searched for branch in self.walk())

    def most_urgent(self, count: int) -> list["Branch"]:
        """Returns the unsearched positions that lie nearest to best play."""
        costs, slope = {self: 0.0}, self.position.rules.winning_slope
        for branch in self.walk():
            best = branch.children[0].worth if branch.children else 0
            for rank, child in enumerate(branch.children):
                loss = min(_MOST_LOSS, slope * (best - child.worth))
                costs[child] = costs[branch] + _PLY_COST + (_DEVIATION_COST + loss) * bool(rank)
        unsearched = (one for one in costs if not (one.is_searched or one.outcome) and one.ply < MOST_PLIES)
        return sorted(unsearched, key=costs.__getitem__)[:count]

    def as_evaluation(self) -> Evaluation:
        """Returns each candidate with its backed-up score and the best line through the tree."""
        lines = []
        for child in self.children:
            moves, last, value = [child.position.move], child, child.value_before
            while last.children:
                last = last.children[0]
                moves.append(last.position.move)
            lines.append(Line(value.score.seen_by(self.position.side), tuple(moves), value.depth))
        return Evaluation(self.position, lines=tuple(lines))
