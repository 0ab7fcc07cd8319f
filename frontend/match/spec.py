"""What a match is, and which games it consists of."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from frontend.config.values import as_yaml_reads
from frontend.game.clock import TimeControl
from frontend.match.model_pin import AUTO
from frontend.message import PotezaError
from frontend.protocols.messages import NO_LIMIT, Limit

OPEN_ENDED = 100_000
"""The number of games in a match that only its SPRT is meant to end."""
DEFAULT_CONTROL = TimeControl(10, 0.1)


@dataclass(frozen=True, slots=True)
class Entrant:
    engine: str
    """A name from the engine list, or a path."""
    name: str = ""
    options: dict[str, str] = field(default_factory=dict)
    limit: Limit = NO_LIMIT
    control: TimeControl | None = None

    @property
    def clock(self) -> TimeControl | None:
        return self.control if self.control or self.limit else DEFAULT_CONTROL

    def terms(self) -> dict[str, object]:
        """Returns the limits, by the keys that a match file uses for them."""
        limit = self.limit
        terms = {
            "tc": self.clock and str(self.clock),
            "depth": limit.depth,
            "nodes": limit.nodes,
            "movetime": limit.seconds,
        }
        return {name: value for name, value in terms.items() if value}


class Adjudication(NamedTuple):
    win_score: int | None = None
    draw_score: int | None = None
    max_moves: int | None = None
    syzygy: str | None = None


class ScheduledGame(NamedTuple):
    """A game's number, and the indexes of the entrants who move first and second.

    Numbers do not depend on the length of the match, so that a match can be made longer.
    """

    number: int
    first: int
    second: int

    @property
    def pair(self) -> int:
        """The index of this game's pair. The two games of a pair share an opening."""
        return (self.number - 1) // 2


@dataclass(frozen=True, slots=True)
class MatchSpec:
    entrants: tuple[Entrant, ...]
    out: Path
    games: int = 2
    """The number of games in each pairing."""
    gauntlet: bool = False
    game: str = "chess"
    openings: Path | None = None
    seed: int | None = None
    concurrency: int | None = None
    adjudication: Adjudication = field(default_factory=Adjudication)
    sprt: tuple[float, float] | None = None
    pogon_model: str = AUTO
    """The model of people for each Pogon that names none. The runner settles `Auto`."""

    def check(self) -> None:
        if len(self.entrants) < 2:
            raise PotezaError("A match needs at least two engines.")
        if self.sprt and (len(self.entrants) != 2 or self.sprt[0] >= self.sprt[1]):
            raise PotezaError("An SPRT needs exactly two engines, and a first bound below the second.")

    def pairings(self) -> list[tuple[int, int]]:
        return [pairing for pairing in combinations(range(len(self.entrants)), 2) if not (self.gauntlet and pairing[0])]

    @property
    def total(self) -> int:
        return self.games * len(self.pairings())

    def scheduled_game(self, number: int) -> ScheduledGame:
        pairings = self.pairings()
        first, second = pairings[(number - 1) // 2 % len(pairings)]
        return ScheduledGame(number, first, second) if number % 2 else ScheduledGame(number, second, first)

    def schedule(self) -> Iterator[ScheduledGame]:
        per_round = 2 * len(self.pairings())
        for number in range(1, (self.games + 1) // 2 * per_round + 1):
            if (number - 1) // per_round * 2 + (number - 1) % 2 < self.games:
                yield self.scheduled_game(number)


def distinct_names(entrants: tuple[Entrant, ...], engine_names: list[str]) -> list[str]:
    """Returns a unique name for each entrant. Entrants of one name get the settings in which they differ added."""
    names = [entrant.name or name for entrant, name in zip(entrants, engine_names, strict=True)]
    details = [{**entrant.options, **entrant.terms()} for entrant in entrants]
    labels = []
    for name, own in zip(names, details, strict=True):
        namesakes = [other for other_name, other in zip(names, details, strict=True) if other_name == name]
        differing = [
            _detail(key, value) for key, value in own.items() if any(other.get(key) != value for other in namesakes)
        ]
        labels.append(f"{name} ({', '.join(differing)})" if differing else name)
    return [
        f"{name} #{labels[:index].count(name) + 1}" if labels.count(name) > 1 else name
        for index, name in enumerate(labels)
    ]


def _detail(key: str, value: object) -> str:
    value = value if isinstance(value, str) else str(value)
    text = Path(value).name if key != "tc" else value
    return text if text[:1].isalpha() and as_yaml_reads(value) not in ("true", "false") else f"{key} {text}"
