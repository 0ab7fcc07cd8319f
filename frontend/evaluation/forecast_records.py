"""The records that Poteza exchanges with the worker that makes forecasts."""

from dataclasses import dataclass

from frontend.game.score import Score
from frontend.message import Message


@dataclass(frozen=True, slots=True)
class Asked:
    game: str
    fen: str
    moves: tuple[str, ...]
    """These lead from `fen` to the position. People's moves depend on the moves just played."""
    ratings: tuple[int, ...]
    is_patient: bool = False
    """Whether to wait for Pogon's search to be compiled, if the plain search would have to answer otherwise."""


@dataclass(frozen=True, slots=True)
class Answered:
    model: str
    moves: list[str]
    scores: list[Score]
    shares: list[list[float]]
    """For each rating, the share of each move."""
    risks: list[float]
    """For each rating, the chance of a blunder."""
    is_provisional: bool = False


@dataclass(frozen=True, slots=True)
class Failed:
    problem: Message


@dataclass(frozen=True, slots=True)
class Remarked:
    """The worker has something to say of why it is slow, and its answer is still to come."""

    remark: Message
