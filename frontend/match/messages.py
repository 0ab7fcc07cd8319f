"""The requests that a match sends to its workers, and the events that come back.

A worker answers `CheckEngines` with `EnginesChecked`, and `PlayGame` with `GameFinished`. During a watched game it also
sends `SearchProgress` and `MovePlayed`. At any time it may send `EnginesLoading`, or `WorkerFailed` and end.
"""

from dataclasses import dataclass
from typing import NamedTuple

from frontend.game.clock import TimeControl
from frontend.game.outcome import Outcome, Side
from frontend.game.score import Score
from frontend.jobs import wire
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
    """Something that the user should know about the workers, while the match goes on."""

    text: str


@dataclass(frozen=True, slots=True)
class EnginesLoading:
    text: str
    """Says which engines are slow to load. It is empty once none is."""


@dataclass(frozen=True, slots=True)
class WorkerFailed:
    problem: str


WorkerRequest = CheckEngines | PlayGame | SetPaused | Quit
GameProgress = SearchProgress | MovePlayed
WorkerEvent = EnginesChecked | GameProgress | GameFinished | EnginesLoading | WorkerRemark | WorkerFailed


def decode_event(line: str) -> WorkerEvent:
    event: WorkerEvent = wire.decode(line, WorkerEvent)
    return event
