"""Lets any part of the window tell something to a user who cannot see the screen."""

from collections.abc import Callable

listeners: list[Callable[[str], object]] = []
"""Each of these is called with every announcement. The window's speaker is one, and a test may add its own."""


def announce(text: str) -> None:
    """Passes translated, plain text to the screen reader or the system's voice, if either is in use."""
    if text:
        for listener in listeners:
            listener(text)
