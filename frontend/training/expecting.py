"""What people of a player's rating would have lost in the player's own positions.

The model of people says how many play each move. Those moves are then judged and explained just as the player's are,
so both figures are on one scale. To try them all would take too long, so the rarer ones are sampled.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

from frontend.coach.explaining import explain
from frontend.evaluation.judging import JudgedMove
from frontend.evaluation.steps import Steps, together
from frontend.evaluation.store import Store
from frontend.game.rules import Tablebase
from frontend.game.tree import Game, Node
from frontend.protocols.messages import Limit, Request
from frontend.study.outlook import Outlook, foresee
from frontend.training.losses import Course, Expectation, loss_of, topics_of

_DRAWS, _DRAWS_FOR_RISK = 1.5, 8
"""So many moves are drawn in a safe position, and so many more in one where everybody blunders."""


def sample(shares: Mapping[str, float], draws: float, start: float) -> Iterator[tuple[str, float]]:
    """Yields some moves, each with the share of people that it stands for. `start` is a random number below 1.

    A move whose share is `1 / draws` or more stands for itself. A rarer one is taken with a chance in proportion to
    its share. So on average over all starts, each move gets just its own share.
    """
    reached = start
    for move, share in shares.items():
        chance = min(1, share * draws)
        if int(reached + chance) > int(reached):
            yield move, share / chance
        reached += chance


def _weights(judged: JudgedMove, outlook: Outlook) -> dict[str, float]:
    """The best move loses nothing, and the played one is judged already, so only the others are sampled."""
    played = judged.tried.move
    others = {move: share for move, share in outlook.shares.items() if move not in (played, judged.best.move)}
    start = zlib.crc32(judged.best.position.fen().encode()) / 2**32  # A game then gives the same figures each time.
    drawn = sample(others, _DRAWS + _DRAWS_FOR_RISK * outlook.blunder_risk, start)
    return {played: outlook.shares.get(played, 0), **dict(drawn)}


def expect(
    game: Game,
    course: Course,
    moves: Mapping[Node, JudgedMove],
    limit: Limit,
    tablebase: Tablebase | None,
    rating: int,
    store: Store,
) -> Steps[Expectation]:
    """Takes the player's judged moves, and the limit with which they were judged."""
    outlooks = dict[Node, Outlook]()
    yield from foresee(list(moves), [rating, rating], store, outlooks.__setitem__)
    weights = {node: _weights(judged, outlooks[node]) for node, judged in moves.items()}
    tries = {
        (node, move): judged.best.position.after(move)
        for node, judged in moves.items()
        for move in weights[node]
        if move != judged.tried.move
    }
    going_on = {key: tried for key, tried in tries.items() if tried.outcome() is None}
    replies = dict(zip(going_on, (yield [Request(one, limit, lines=1) for one in going_on.values()]), strict=True))
    cases = {(node, judged.tried.move): judged for node, judged in moves.items()}
    cases |= {key: JudgedMove.of(tried, moves[key[0]].best, replies.get(key)) for key, tried in tries.items()}
    explanations = yield from together({key: explain(judged, limit, tablebase) for key, judged in cases.items()})
    points = defaultdict[str, float](float)
    for (node, move), judged in cases.items():
        if loss := loss_of(game, node, judged, explanations[node, move]):
            for topic in topics_of(loss, course):
                points[topic.key] += weights[node][move] * loss.points
    is_provisional = any(one.is_provisional for one in outlooks.values())
    return Expectation(rating, {key: round(value, 2) for key, value in points.items()}, is_provisional)
