"""Playing weaker as people do: looking less far ahead, and choosing among moves that all look reasonable."""

import math
import random
from dataclasses import dataclass, replace

from frontend.config.strength import FULL_STRENGTH

_MOPPING_UP_DEPTH = 6
_MOPPING_UP_NODES = 10_000


@dataclass(frozen=True, slots=True)
class Level:
    depth: int
    nodes: int
    candidates: int
    temperature: int
    """A move that is this many centipawns worse than the best is chosen e times less often."""
    uses_quiescence: bool = True

    def choose(self, scores: list[int]) -> int:
        weights = [math.exp((score - max(scores)) / self.temperature) for score in scores]
        return random.choices(range(len(scores)), weights)[0]


# A level is limited by depth and nodes, never by time, so that it plays the same on any machine.
_LEVELS = (
    Level(1, 2_000, 8, 85, uses_quiescence=False),
    Level(2, 3_000, 10, 143),
    Level(3, 4_000, 7, 80),
    Level(4, 5_000, 5, 50),
    Level(5, 6_000, 4, 28),
    Level(6, 8_000, 3, 17),
    Level(8, 10_000, 2, 12),
    Level(11, 22_000, 2, 7),
    Level(16, 80_000, 2, 3),
)


def level_for(number: int, mopping_up: bool) -> Level | None:
    """Returns `None` for full strength. Against a bare king, every level looks far enough to finish the game."""
    if number >= FULL_STRENGTH:
        return None
    level = _LEVELS[number - 1]
    if mopping_up:
        return replace(
            level,
            depth=max(level.depth, _MOPPING_UP_DEPTH),
            nodes=max(level.nodes, _MOPPING_UP_NODES),
            candidates=1,
            uses_quiescence=True,
        )
    return level
