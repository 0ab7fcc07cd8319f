"""Playing weaker as people do: looking less far ahead, and choosing among moves that all look reasonable."""

import math
import random
from dataclasses import dataclass, replace

FULL_STRENGTH = 10
_MOPPING_UP_DEPTH = 4


@dataclass(frozen=True, slots=True)
class Level:
    depth: int
    nodes: int
    candidates: int
    spread: int
    """A move that is this many centipawns worse than the best is chosen e times less often."""
    sees_recaptures: bool = True

    def choose(self, scores: list[int]) -> int:
        weights = [math.exp((score - max(scores)) / self.spread) for score in scores]
        return random.choices(range(len(scores)), weights)[0]


_LEVELS = (
    Level(1, 2_000, 12, 150, sees_recaptures=False),
    Level(1, 2_000, 8, 110),
    Level(2, 4_000, 6, 60),
    Level(2, 5_000, 5, 30),
    Level(3, 8_000, 4, 20),
    Level(3, 12_000, 3, 10),
    Level(4, 20_000, 3, 6),
    Level(5, 40_000, 2, 4),
    Level(6, 80_000, 2, 2),
)


def level_for(number: int, mopping_up: bool) -> Level | None:
    """`None` for full strength. Against a bare king every level looks far enough to finish the game."""
    if number >= FULL_STRENGTH:
        return None
    level = _LEVELS[number - 1]
    if mopping_up:
        return replace(
            level, depth=max(level.depth, _MOPPING_UP_DEPTH), nodes=20_000, candidates=1, sees_recaptures=True
        )
    return level
