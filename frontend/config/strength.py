"""Pogon's levels, and the options that weaken an engine. docs/measurements.md says how the levels were rated."""

import math
import re

RATINGS = (800, 1000, 1200, 1350, 1550, 1750, 1900, 2050, 2350, 2600)
"""The rating that each value of Pogon's option `Level` stands for."""
FULL_STRENGTH = len(RATINGS)
FULL_RATING = RATINGS[-1]
"""The rating that Pogon is given for full strength."""
LOWEST_RATING, HIGHEST_RATING, RATING_STEP = 400, 2500, 100
"""Pogon plays at any rating between these, and at full strength above."""
COMPILING, COMPILED = "The plain search plays until the compiled one is ready.", "The compiled search is ready."
"""Between these two remarks Pogon is far weaker than usual."""

LINES_OPTION = re.compile(r"(?i)(?:u[cs]i_)?multi ?pv")
_STRENGTH_OPTION = re.compile(
    r"(?i)(?:u[cs]i_)?(?:elo|limit ?strength|strength|(?:skill ?)?level|skill|(?:nodes|depth) ?limit)"
)


def rating_of_level(level: int) -> int:
    """Returns the rating for one of Pogon's levels, which older settings and unfinished games hold in its place."""
    return RATINGS[min(level, FULL_STRENGTH) - 1]


def expected_score(rating: float, opponent: float) -> float:
    """Returns the share of the points that Elo's formula expects of the first rating."""
    return 1 / (1 + math.pow(10, (opponent - rating) / 400))


def limits_strength(option: str) -> bool:
    return _STRENGTH_OPTION.fullmatch(option) is not None
