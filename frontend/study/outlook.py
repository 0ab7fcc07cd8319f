"""What people would have played in place of a game's moves, and how many of them find a good move."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from frontend.evaluation.fingerprint import model_fingerprint
from frontend.evaluation.forecast import Forecast, Question
from frontend.evaluation.forecaster import asked_for
from frontend.evaluation.judging import JudgedMove
from frontend.evaluation.key import digest
from frontend.evaluation.steps import Steps, forecasts, shortened
from frontend.evaluation.store import Store
from frontend.game.rules import NULL_MOVE
from frontend.game.tree import Node
from frontend.protocols.messages import Limit, Request
from frontend.required import required
from frontend.study.finders import Finders
from frontend.study.rating_estimate import GRID, is_telling

HARD_SHARE = 0.25
"""A good move is hard if no more people than this find it, or one as good."""
_MOST_TRIED = 5
_NEGLIGIBLE_SHARE = 0.05
_NOTICEABLY_MORE = 1.2


class Outlook(NamedTuple):
    """All that a review needs of the forecasts for the position before one move."""

    model: str
    rating: int
    shares: dict[str, float]
    """The share of every legal move, the likeliest first."""
    blunder_risk: float
    likelihoods: list[float]
    """The played move's share at each rating of the grid. It is empty if the move tells nothing of the rating."""
    is_provisional: bool = False


def _question_on(node: Node, rating: int) -> Question:
    return Question(required(node.position.parent), [rating, *(GRID if is_telling(node.position, node.ply) else ())])


def _outlook_of(node: Node, found: Sequence[Forecast]) -> Outlook:
    """Takes the answer to `_question_on`."""
    own, *others = found
    shares = {choice.move: choice.share for choice in own.choices}
    likelihoods = [one.share_of([node.position.move]) for one in others]
    return Outlook(own.model, own.rating, shares, own.blunder_risk, likelihoods, own.is_provisional)


def foresee(
    nodes: Sequence[Node], ratings: Sequence[int], store: Store, found: Callable[[Node, Outlook], object]
) -> Steps[None]:
    """Calls `found` with the outlook of each move. The model is asked only for those that the store lacks."""
    model = digest(model_fingerprint())
    for node in nodes:
        question = _question_on(node, ratings[node.position.side.other])
        key = Outlook._fields, model, asked_for(question, is_patient=True), node.position.move
        if (outlook := store.recall(key, Outlook)) is None:
            (answer,) = yield from forecasts([question])
            outlook = _outlook_of(node, answer)
            if not outlook.is_provisional:
                store.remember(key, outlook)
        found(node, outlook)


class _Tally:
    """Sorts the moves that people play in one position into good and bad, the most popular first."""

    def __init__(self, judged: JudgedMove, outlook: Outlook) -> None:
        self.judged, self._shares, self._rating = judged, outlook.shares, outlook.rating
        known = {required(judged.best.move): True, judged.tried.move: judged.is_good}
        self._known_good = sum(self._shares.get(move, 0) for move, is_good in known.items() if is_good)
        self.untried = [move for move in self._shares if move not in known]
        self._tried: list[tuple[float, bool]] = []

    def note_next(self, is_good: bool) -> None:
        self._tried.append((self._shares[self.untried.pop(0)], is_good))

    @property
    def _rest(self) -> float:
        return sum(self._shares[move] for move in self.untried)

    @property
    def good_share(self) -> float:
        """The untried moves are taken to be good as often as the tried ones."""
        tried = sum(share for share, _ in self._tried)
        good = sum(share for share, is_good in self._tried if is_good)
        return self._known_good + good + (self._rest * good / tried if tried else 0)

    @property
    def finders(self) -> Finders:
        named = self.judged.tried.move if self.judged.is_good else required(self.judged.best.move)
        counts_others = self.good_share > _NOTICEABLY_MORE * self._shares.get(named, 0)
        return Finders(min(1, self.good_share), self._rating, counts_others)

    @property
    def is_worth_telling(self) -> bool:
        return not self.judged.is_good or self.good_share <= HARD_SHARE

    @property
    def is_open(self) -> bool:
        return self.is_worth_telling and len(self._tried) < _MOST_TRIED and self._rest > _NEGLIGIBLE_SHARE


def count_finders(
    moves: Mapping[Node, JudgedMove], outlooks: Mapping[Node, Outlook], limit: Limit
) -> Steps[dict[Node, Finders]]:
    """Returns how many people find a good move, for each bad move and for each good move that was hard.

    A move is good if a review would find no fault with it. The engine tries the other moves that people like most.
    """
    tallies = {
        node: _Tally(judged, outlooks[node])
        for node, judged in moves.items()
        if judged.best.move and judged.best.score and judged.loss is not None and judged.tried.move != NULL_MOVE
    }
    while waiting := [tally for tally in tallies.values() if tally.is_open]:
        tries = [tally.judged.best.position.after(tally.untried[0]) for tally in waiting]
        going_on = [one for one in tries if one.outcome() is None]
        replies = dict(
            zip(going_on, (yield [Request(one, shortened(limit), lines=1) for one in going_on]), strict=True)
        )
        for tally, tried in zip(waiting, tries, strict=True):
            tally.note_next(JudgedMove.of(tried, tally.judged.best, replies.get(tried)).judgement is None)
    return {node: tally.finders for node, tally in tallies.items() if tally.is_worth_telling}
