"""The results so far, counted as they come."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from frontend.game.match_statistics import LLR_BOUND, Rating, log_likelihood_ratio, rate
from frontend.game.outcome import Ending, Outcome, Side
from frontend.match.spec import MatchSpec

FORFEITS = (Ending.CRASH, Ending.STALL, Ending.ILLEGAL_MOVE, Ending.TIME)


@dataclass(slots=True)
class Tally:
    results: list[int] = field(default_factory=lambda: [0] * 3)
    """The numbers of losses, draws and wins."""
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    """The numbers of game pairs that scored 0, ½, 1, 1½ and 2 points."""

    @property
    def games(self) -> int:
        return sum(self.results)

    @property
    def points(self) -> float:
        return self.results[2] + self.results[1] / 2

    @property
    def rating(self) -> Rating:
        return rate(self.pairs)


class Sprt(NamedTuple):
    llr: float
    accepted: str | None
    """`H1` if the first engine is better by the upper bound, `H0` if by no more than the lower."""


class Standings:
    def __init__(self, spec: MatchSpec, names: list[str]) -> None:
        self.spec = spec
        self.names = names
        self.outcomes: dict[int, Outcome] = {}
        self.totals = [Tally() for _ in names]
        self.against = [[Tally() for _ in names] for _ in names]
        self.forfeits: list[Counter[Ending]] = [Counter() for _ in names]

    def add(self, number: int, outcome: Outcome) -> None:
        if number in self.outcomes:
            return
        self.outcomes[number] = outcome
        scheduled, paired = (
            self.spec.scheduled_game(number),
            self.outcomes.get(number + 1 if number % 2 else number - 1),
        )
        for side, own, other in (
            (Side.FIRST, scheduled.first, scheduled.second),
            (Side.SECOND, scheduled.second, scheduled.first),
        ):
            for tally in (self.totals[own], self.against[own][other]):
                tally.results[_half_points(outcome, side)] += 1
                if paired:
                    tally.pairs[_half_points(outcome, side) + _half_points(paired, side.other)] += 1
            if outcome.winner is side.other and outcome.ending in FORFEITS:
                self.forfeits[own][outcome.ending] += 1

    def ranking(self) -> list[int]:
        return sorted(
            range(len(self.names)), key=lambda index: -self.totals[index].points / max(1, self.totals[index].games)
        )

    def sprt(self) -> Sprt | None:
        if self.spec.sprt is None:
            return None
        llr = log_likelihood_ratio(self.totals[0].pairs, self.spec.sprt)
        return Sprt(llr, "H1" if llr >= LLR_BOUND else "H0" if llr <= -LLR_BOUND else None)


def _half_points(outcome: Outcome, side: Side) -> int:
    return 1 if outcome.winner is None else 2 * (outcome.winner is side)
