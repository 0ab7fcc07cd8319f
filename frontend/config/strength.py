"""Pogon's levels, and the options that weaken an engine. docs/measurements.md says how the levels were rated."""

import re

RATINGS = (800, 1000, 1200, 1350, 1550, 1750, 1900, 2050, 2350, 2600)
FULL_STRENGTH = len(RATINGS)
RATED_FAMILY = "chess"
"""The family of games that the compiled search plays. The ratings hold for these games only."""

LINES_OPTION = re.compile(r"(?i)(?:u[cs]i_)?multi ?pv")
_STRENGTH_OPTION = re.compile(
    r"(?i)(?:u[cs]i_)?(?:elo|limit ?strength|strength|(?:skill ?)?level|skill|(?:nodes|depth) ?limit)"
)


def limits_strength(option: str) -> bool:
    return _STRENGTH_OPTION.fullmatch(option) is not None
