"""Work that needs evaluations is written as a generator, which yields requests and is sent answers."""

from collections.abc import Generator, Mapping, Sequence
from typing import Any, TypeVar

from frontend.evaluation.evaluation import Evaluation
from frontend.evaluation.forecast import Forecast, Question
from frontend.game.rules import Position
from frontend.protocols.messages import Limit, Request

_TIME_DIVISOR, _LEAST_SECONDS, _FEWER_PLIES, _LEAST_DEPTH = 10, 0.03, 4, 6

K = TypeVar("K")
T = TypeVar("T")
Steps = Generator[list[Request] | list[Question], list[Any], T]
"""A step yields requests for an engine or questions for the model of people, all about one kind of game.

It is sent an `Evaluation` for each request, or a list of forecasts for each question. An empty step lets the window
draw before the work goes on.
"""


def evaluate(request: Request) -> Steps[Evaluation]:
    evaluation: Evaluation = (yield [request])[0]
    return evaluation


def forecasts(questions: Sequence[Question]) -> Steps[list[list[Forecast]]]:
    """Returns, for each question, the forecast at each of its ratings."""
    return (yield list(questions))


def forecast(position: Position, rating: int) -> Steps[Forecast]:
    return (yield from forecasts([Question(position, [rating])]))[0][0]


def _identity(request: Request) -> tuple[object, ...]:
    return request.position.fen(), request.limit, request.lines, request.seeks_mate, request.moves


def together(works: Mapping[K, Steps[T]]) -> Steps[dict[K, T]]:
    """Does several works side by side, so that the engines can share their requests. None may ask the model."""
    results, answers = dict[K, T](), dict[K, Any]((key, None) for key in works)
    while answers:
        asked = dict[K, list[Any]]()
        for key, answer in answers.items():
            try:
                asked[key] = works[key].send(answer)
            except StopIteration as stop:
                results[key] = stop.value
            yield []
        # Two searches of one position may differ, and the store would keep only one for the next time.
        distinct = {_identity(request): request for own in asked.values() for request in own}
        found = dict(zip(distinct, (yield list(distinct.values())), strict=True))
        answers = {
            key: [found[_identity(one)]._replace(position=one.position) for one in own] for key, own in asked.items()
        }
    return {key: results[key] for key in works}


def shortened(limit: Limit) -> Limit:
    """Returns the limit of a search that has only to tell a good move from a bad one."""
    depth, seconds, nodes = limit
    return Limit(
        depth and min(depth, max(_LEAST_DEPTH, depth - _FEWER_PLIES)),
        seconds and min(seconds, max(_LEAST_SECONDS, seconds / _TIME_DIVISOR)),
        nodes and max(1, nodes // _TIME_DIVISOR),
    )
