"""Pogon's levels, as the engine and the window both name them. docs/measurements.md says how they were rated."""

RATINGS = (150, 700, 950, 1350, 1550, 1750, 1900, 2200, 2550, 3200)
FULL_STRENGTH = len(RATINGS)
RATED_FAMILY = "chess"
"""The games that the compiled search plays, which is what the ratings are of."""
