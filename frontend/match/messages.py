"""The requests that a match sends to its workers, the events that come back, and their form as lines of JSON.

A worker answers `CheckEngines` with `EnginesChecked`, and `PlayGame` with `GameFinished`. During a watched game it also
sends `SearchProgress` and `MovePlayed`. At any time it may send `WorkerRemark`, or `WorkerFailed`, after which it ends.
"""

import functools
import json
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from frontend.game.clock import TimeControl
from frontend.game.outcome import Outcome, Side
from frontend.game.score import Score
from frontend.match.spec import Adjudication, ScheduledGame
from frontend.protocols.messages import Info, Limit


class EngineSetup(NamedTuple):
    """How a worker runs one entrant. It looks for `engine`, a name or a path, on its own machine."""

    engine: str
    options: dict[str, str]
    limit: Limit
    control: TimeControl | None


@dataclass(frozen=True, slots=True)
class CheckEngines:
    """Starts the match's engines. It is the first request that every worker gets."""

    engines: tuple[EngineSetup, ...]
    game: str
    adjudication: Adjudication
    language: str


@dataclass(frozen=True, slots=True)
class PlayGame:
    """Plays one game from the opening that `fen` and `moves` give."""

    scheduled: ScheduledGame
    game: str
    fen: str
    moves: tuple[str, ...]
    tags: dict[str, str]
    is_watched: bool
    file_format: str
    """The name of the format in which the game is sent back."""


@dataclass(frozen=True, slots=True)
class SetPaused:
    paused: bool


@dataclass(frozen=True, slots=True)
class Quit:
    pass


@dataclass(frozen=True, slots=True)
class EnginesChecked:
    problems: tuple[str, ...] = ()
    """The match can begin only if there are none."""


class SearchReport(NamedTuple):
    """What an engine has reported about the position after `ply` plies."""

    side: Side
    ply: int
    info: Info


@dataclass(frozen=True, slots=True)
class SearchProgress:
    number: int
    reports: tuple[SearchReport, ...]


@dataclass(frozen=True, slots=True)
class MovePlayed:
    number: int
    ply: int
    move: str
    score: Score | None
    clocks: tuple[float | None, ...]
    """The seconds that each side has left."""


@dataclass(frozen=True, slots=True)
class GameFinished:
    number: int
    text: str
    """The game as it goes into the results file."""
    outcome: Outcome
    remarks: tuple[str, ...]
    failure: str | None
    """Why an engine forfeited the game, if one did."""


@dataclass(frozen=True, slots=True)
class WorkerRemark:
    """Something that the user should know, while the match goes on."""

    text: str


@dataclass(frozen=True, slots=True)
class WorkerFailed:
    problem: str


WorkerRequest = CheckEngines | PlayGame | SetPaused | Quit
GameProgress = SearchProgress | MovePlayed
WorkerEvent = EnginesChecked | GameProgress | GameFinished | WorkerRemark | WorkerFailed


def encode(message: WorkerRequest | WorkerEvent) -> str:
    """Returns one line of ASCII, such as `{"SetPaused": [true]}`. Each record becomes the list of its fields."""
    return json.dumps({type(message).__name__: message}, default=_to_json)


def decode_request(line: str) -> WorkerRequest:
    request: WorkerRequest = _decode(line, WorkerRequest)
    return request


def decode_event(line: str) -> WorkerEvent:
    event: WorkerEvent = _decode(line, WorkerEvent)
    return event


def _decode(line: str, union: UnionType) -> Any:
    [(name, data)] = json.loads(line).items()
    return _from_json({kind.__name__: kind for kind in get_args(union)}[name], data)


def _to_json(value: Any) -> object:
    return value.value if isinstance(value, Enum) else [getattr(value, field.name) for field in fields(value)]


def _from_json(kind: Any, data: Any) -> Any:
    """Rebuilds a value from its annotation. A union must have the form `X | None`, and a tuple `tuple[X, ...]`."""
    if data is None or get_origin(kind) is dict:
        return data
    if get_origin(kind) is UnionType:
        return _from_json(get_args(kind)[0], data)
    if get_origin(kind) is tuple:
        return tuple(_from_json(get_args(kind)[0], item) for item in data)
    if issubclass(kind, Enum):
        return kind(data)
    if issubclass(kind, tuple) or is_dataclass(kind):
        return kind(*map(_from_json, _field_types(kind), data))
    return data


@functools.cache
def _field_types(record: type) -> list[Any]:
    return list(get_type_hints(record).values())
