"""Extending a branch of a repertoire: the likeliest reply without an answer comes first, with moves to answer it.

The library says what is played, the model of people fills in where it has few games, and the engine judges the answers.
"""

import heapq
from itertools import count
from typing import NamedTuple

from frontend.evaluation.judging import judge_move
from frontend.evaluation.steps import Steps, forecast, together
from frontend.game.rules import Position
from frontend.game.score import Score
from frontend.library.records import Exploration, Tally
from frontend.protocols.messages import Limit
from frontend.training.branches import Branch, Tree
from frontend.training.gaps import dismissed
from frontend.training.graph import Graph, score_of
from frontend.training.repertoires import Repertoire
from frontend.training.replies import ENOUGH_GAMES
from frontend.training.soundness import best_move

LIMIT = Limit(depth=14, seconds=0.5)
NO_GAMES = Exploration(Tally(0, 0, 0, 0), [], [])
_LIBRARY_MOVES = 3
_MOST_LOSS = 3.5
"""A move is proposed only if it loses fewer points of winning percentage than this against the engine's own."""


class Answer(NamedTuple):
    position: Position
    """The position after the user's move."""
    games: int
    score: float | None
    """The share of the points that the user's side made with it."""
    evaluation: Score | None
    is_best: bool
    """Whether it is the engine's own move."""
    transposes: bool
    """Whether the repertoire has the position already."""


class Proposal(NamedTuple):
    position: Position
    """The position after the reply that has no answer."""
    share: float
    """The share of the branch's games in which it is met."""
    is_estimate: bool
    file: Repertoire
    answers: list[Answer]
    """The one that is recommended comes first."""


class _Open(NamedTuple):
    """A position that has still to be looked at."""

    position: Position
    share: float
    is_estimate: bool
    file: Repertoire


class Extension:
    """Ask the library about `position` and pass that to `consider`, until there is no position left."""

    def __init__(self, tree: Tree, branch: Branch, rarest: float, rating: int) -> None:
        """A reply is answered if it is met in the share `rarest` of the branch's games, or more often."""
        self._tree, self._rarest, self._rating = tree, rarest, rating
        self._graph, self._dismissed = Graph(tree.deck, tree.part.side), dismissed(tree.deck)
        self._waiting: list[tuple[float, int, _Open]] = []
        self._order, self._seen = count(), set[str]()
        if branch.ways:
            first = branch.ways[0]
            self._reach(_Open(first.position, 1, False, tree.file_of(first.edge)))
        for start in () if branch.ways else tree.starts:
            self._reach(_Open(start.position, 1, False, tree.file_of(next(iter(tree.edges(start)), None))))

    @property
    def position(self) -> Position | None:
        return self._waiting[0][-1].position if self._waiting else None

    def consider(self, found: Exploration) -> Steps[Proposal | None]:
        """Goes on to the opponent's replies or, if the user is to move, proposes answers."""
        one = heapq.heappop(self._waiting)[-1]
        if one.position.side is self._tree.part.side:
            answers = yield from self._answers(one.position, found)
            return Proposal(*one, answers) if answers else None
        counts = {move.move: float(move.tally.games) for move in found.moves}
        if (missing := ENOUGH_GAMES - sum(counts.values())) > 0:
            for choice in (yield from forecast(one.position, self._rating)).choices:
                counts[choice.move] = counts.get(choice.move, 0) + missing * choice.share
        key, total = one.position.key(), sum(counts.values())
        vertex = self._graph.get(key)
        edges = {edge.move: edge for edge in vertex.edges} if vertex else {}
        own = self._tree.edges(vertex) if vertex else []
        for move, games in counts.items():
            edge, share = edges.get(move), one.share * games / total
            if share >= self._rarest and (key, move) not in self._dismissed and (edge is None or edge in own):
                file = self._tree.file_of(edge) if edge else one.file
                self._reach(_Open(one.position.after(move), share, one.is_estimate or missing > 0, file))
        return None

    def accept(self, proposal: Proposal, answer: Position) -> None:
        """Goes on from the position after an answer, which the caller has put into the file."""
        self._reach(_Open(answer, proposal.share, proposal.is_estimate, proposal.file))

    def _reach(self, first: _Open) -> None:
        """Passes over the moves that need no look: the user's own, and those that only lead to the opening."""
        waiting = [first]
        while waiting:
            one = waiting.pop()
            if (key := one.position.key()) in self._seen or one.position.outcome():
                continue
            self._seen.add(key)
            vertex = self._graph.get(key)
            edges = self._tree.edges(vertex) if vertex else []
            if vertex and vertex.trained and (vertex.is_own or vertex.is_lead_in):
                waiting += (
                    one._replace(position=one.position.after(edge.move), file=self._tree.file_of(edge))
                    for edge in edges
                )
            else:
                heapq.heappush(self._waiting, (-one.share, next(self._order), one))

    def _answers(self, position: Position, found: Exploration) -> Steps[list[Answer]]:
        """Of the sound moves, one that transposes comes first, and then the one that is played most."""
        vertex, tallies = self._graph.get(position.key()), {one.move: one.tally for one in found.moves}
        refused = {edge.move for edge in vertex.edges} if vertex else set()
        best = (yield from best_move(position, LIMIT)).move
        moves = dict.fromkeys(move for move in (*list(tallies)[:_LIBRARY_MOVES], best) if move and move not in refused)
        judged = yield from together({one: judge_move(position.after(one), LIMIT) for one in moves})
        answers = []
        for move, one in judged.items():
            if (one.loss or 0) < _MOST_LOSS:
                tally, key = tallies.get(move, NO_GAMES.total), one.tried.key()
                evaluation = one.reply.score if one.reply else one.best.score
                transposes = key in self._seen or self._graph.get(key) is not None
                score = score_of(tally, position.side)
                answers.append(Answer(one.tried, tally.games, score, evaluation, move == best, transposes))
        return sorted(answers, key=lambda one: (not one.transposes, -one.games))
