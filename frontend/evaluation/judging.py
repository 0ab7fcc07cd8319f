"""Judging a move or a whole game by an engine's evaluations. Reviews, mining and drills all judge this way."""

from collections.abc import Mapping
from typing import NamedTuple

from frontend.evaluation.accuracy import Judgement, judgement_for, outcome_percent, winning_percent
from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.steps import Steps
from frontend.game.outcome import Side
from frontend.game.rules import NULL_MOVE, Position
from frontend.game.tree import Game, Node
from frontend.protocols.messages import Limit, Request
from frontend.required import required

REFUTATION_PLIES = 5


def chances_of(position: Position, evaluation: Evaluation | None, side: Side) -> float | None:
    """Returns a side's winning percentage. A position in which the game is over needs no evaluation."""
    if evaluation is None:
        percent = outcome_percent(outcome, position.rules) if (outcome := position.outcome()) else None
    else:
        percent = winning_percent(evaluation.score, position.rules) if evaluation.score else None
    return 100 - percent if side and percent is not None else percent


class JudgedMove(NamedTuple):
    tried: Position
    """The position after the move."""
    best: Evaluation
    """The evaluation of the position before the move."""
    reply: Evaluation | None
    """The evaluation of `tried`, unless the move ended the game."""
    before: float | None
    """The mover's winning percentage after the move that this one is measured against."""

    @staticmethod
    def of(tried: Position, best: Evaluation, reply: Evaluation | None) -> "JudgedMove":
        return JudgedMove(tried, best, reply, chances_of(best.position, best, tried.side.other))

    @property
    def after(self) -> float | None:
        return chances_of(self.tried, self.reply, self.tried.side.other)

    @property
    def loss(self) -> float | None:
        """The points of winning percentage that the move gave away, or `None` if the engine gave no scores."""
        if self.tried.move in (self.best.move, NULL_MOVE):
            return 0
        before, after = self.before, self.after
        return None if before is None or after is None else max(0, before - after)

    @property
    def judgement(self) -> Judgement | None:
        return judgement_for(self.loss or 0)

    @property
    def is_good(self) -> bool:
        """Whether a review would find no fault with the move."""
        return self.loss is not None and self.judgement is None

    @property
    def refutation(self) -> list[Position]:
        """The first positions of the opponent's best answer."""
        if self.reply is None or self.reply.move is None:
            return []
        return self.reply.best_line()[:REFUTATION_PLIES] or [self.tried.after(self.reply.move)]


def judge_move(tried: Position, limit: Limit, right: Position | None = None) -> Steps[JudgedMove]:
    """Judges the move that led to `tried` against the engine's best, or against the move that led to `right`."""
    before = required(tried.parent)
    positions = [before, *(one for one in (tried, right) if one and one.outcome() is None)]
    found = dict(zip(positions, (yield [Request(one, limit, lines=1) for one in positions]), strict=True))
    judged = JudgedMove.of(tried, found[before], found.get(tried))
    return judged._replace(before=chances_of(right, found.get(right), before.side)) if right else judged


def nodes_to_evaluate(game: Game) -> list[Node]:
    """Returns the main line from its end backwards, for an engine's table then knows how each line turned out."""
    nodes = list(game.main_line) if game.root.children else []
    return [node for node in reversed(nodes) if node.children or node.position.outcome() is None]


def evaluate_nodes(nodes: list[Node], limit: Limit) -> Steps[dict[Node, Evaluation]]:
    return dict(zip(nodes, (yield [Request(node.position, limit, lines=1) for node in nodes]), strict=True))


def judged_moves(game: Game, evaluations: Mapping[Node, Evaluation]) -> dict[Node, JudgedMove]:
    """Judges each move of the main line for which the positions before and after it have been evaluated."""
    return {
        node: JudgedMove.of(node.position, evaluations[node.parent], evaluations.get(node))
        for node in game.root.continuation()
        if node.parent and node.parent in evaluations
        if node in evaluations or (not node.children and node.position.outcome())
    }
