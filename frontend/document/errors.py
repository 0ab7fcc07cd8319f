"""A failure to save that the user can answer in a particular way."""

from frontend.message import PotezaError


class OriginLostError(PotezaError):
    """The file no longer holds the game as it was opened."""
