"""How far long work has come. It needs no Qt, so workers and commands report it too."""

from typing import NamedTuple

from frontend.message import Message


class Progress(NamedTuple):
    text: Message
    share: float | None = None
    """The share of the work that is done runs from 0 to 1. It is `None` if it is not known."""
