"""The engine's check of the user's moves in a repertoire. Each fault that it finds is kept among the deck's facts."""

import contextlib
import json
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from frontend.coach.explaining import Explanation, explain
from frontend.coach.reasons import Reason
from frontend.coach.stored import read_reasons, with_reasons
from frontend.evaluation.accuracy import Judgement
from frontend.evaluation.evaluation import Evaluation, count_moves
from frontend.evaluation.judging import JudgedMove
from frontend.evaluation.steps import Steps, evaluate, together
from frontend.game.notes import Notes
from frontend.game.rules import Position, Rules, Tablebase
from frontend.message import PotezaError
from frontend.protocols.messages import Limit, Request
from frontend.required import required
from frontend.training.branches import Branch, Tree, Way
from frontend.training.deck import Deck

FIRST_LOOK, SECOND_LOOK = Limit(depth=10, seconds=0.25), Limit(depth=16, seconds=2)
_SUSPECTED_LOSS = 3.5
"""A move that loses this many points of winning percentage at the first look gets a second."""
_MOVES_AT_ONCE = 12
_PREFIX = "unsound move 1 "
"""A fact's name has the format's version, and goes on with the position and the move."""


class Fault(NamedTuple):
    way: Way
    judgement: Judgement
    best: str
    notes: Notes
    """They hold the coach's reasons."""

    @property
    def better(self) -> Position | None:
        return next(iter(required(self.way.position.parent).line([self.best])), None)

    @property
    def reasons(self) -> list[Reason]:
        return read_reasons(self.notes, self.way.position)


class Checked(NamedTuple):
    moves: int
    faults: int


def _name(way: Way) -> str:
    return f"{_PREFIX}{way.vertex.key} {way.edge.move}"


def faults(tree: Tree) -> list[Fault]:
    """Returns what checks have found among the tree's moves, the worst and then the likeliest first."""
    stored = dict(tree.deck.rows(f"SELECT name, value FROM facts WHERE name GLOB '{_PREFIX}*'"))
    found = []
    for way in (way for branch in tree.branches if stored for way in branch.ways):
        if value := stored.get(_name(way)):
            with contextlib.suppress(ValueError, TypeError):  # A fact that was damaged comes back with the next check.
                judgement, best, comments = json.loads(value)
                found.append(Fault(way, Judgement(judgement), best, Notes(tuple(comments))))
    order = Judgement.BLUNDER, Judgement.MISTAKE, Judgement.INACCURACY
    return sorted(found, key=lambda one: (order.index(one.judgement), -one.way.vertex.likelihood))


def best_move(position: Position, limit: Limit) -> Steps[Evaluation]:
    """An engine without scores would find no fault with anything, so it is refused. A forced move needs none."""
    best = yield from evaluate(Request(position, limit, lines=1))
    if best.score is None and count_moves(position) > 1:
        raise PotezaError("{engine} gives no scores, so it cannot judge a repertoire.", engine=best.engine)
    return best


def _judge(tried: Position, limit: Limit) -> Steps[JudgedMove]:
    """Judges a move. The position after it is searched only if the engine would have played another."""
    best = yield from best_move(required(tried.parent), limit)
    is_settled = best.move == tried.move or tried.outcome()
    return JudgedMove.of(tried, best, None if is_settled else (yield from evaluate(Request(tried, limit, lines=1))))


def _fault_of(tried: Position, tablebase: Tablebase | None) -> Steps[Explanation | None]:
    if ((yield from _judge(tried, FIRST_LOOK)).loss or 0) < _SUSPECTED_LOSS:
        return None
    judged = yield from _judge(tried, SECOND_LOOK)
    explanation = None if judged.is_good else (yield from explain(judged, SECOND_LOOK, tablebase))
    return explanation if explanation and explanation.judgement else None


def _batches(ways: list[Way]) -> Iterator[list[Way]]:
    """An engine is asked about one kind of game at a time, and a family such as chess has several."""
    for _, group in groupby(ways, lambda way: way.vertex.game):
        same = list(group)
        yield from (same[at : at + _MOVES_AT_ONCE] for at in range(0, len(same), _MOVES_AT_ONCE))


def check(
    tree: Tree, branch: Branch, tablebase: Callable[[Rules], Tablebase | None], report: Callable[[int, int], object]
) -> Steps[Checked]:
    """Judges all of the user's moves in a branch. `report` is told how many are done and stored, and of how many."""
    ways, done, count = [way for way in tree.ways_in(branch) if way.vertex.is_own], 0, 0
    report(done, len(ways))
    for batch in _batches(ways):
        tables = tablebase(batch[0].position.rules)
        found = yield from together({way: _fault_of(way.position, tables) for way in batch})
        _store(tree.deck, found)
        done, count = done + len(batch), count + sum(map(bool, found.values()))
        report(done, len(ways))
    return Checked(done, count)


def _store(deck: Deck, found: dict[Way, Explanation | None]) -> None:
    with deck.changing():
        for way, one in found.items():
            if one and one.judgement:
                facts = one.judgement.value, one.best or "", with_reasons(Notes(), one.reasons).comments
                deck.set_fact(_name(way), json.dumps(facts))
            else:
                deck.rows("DELETE FROM facts WHERE name = ?", _name(way))
