"""Pogon's levels, as the engine and the window both name them. docs/measurements.md says how they were rated."""

RATINGS = (400, 700, 1000, 1300, 1600, 1900, 2200, 2500, 2800, 3100)
FULL_STRENGTH = len(RATINGS)
