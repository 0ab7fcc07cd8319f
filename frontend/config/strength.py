"""Pogon's levels, as the engine and the window both name them. docs/measurements.md says how they were rated."""

RATINGS = (800, 1000, 1200, 1350, 1550, 1750, 1900, 2050, 2350, 2600)
FULL_STRENGTH = len(RATINGS)
RATED_FAMILY = "chess"
"""The family of games that the compiled search plays. The ratings hold for these games only."""
