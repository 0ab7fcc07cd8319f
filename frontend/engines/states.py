"""The states of an engine, and how long it may stay in those that await something."""

from enum import Enum, auto
from typing import NamedTuple


class State(Enum):
    OFF = auto()
    AWAITING_HANDSHAKE = auto()
    AWAITING_READY = auto()
    IDLE = auto()
    SEARCHING = auto()
    AWAITING_MOVE = auto()  # It has been told to stop, and its answer counts.
    AWAITING_STOP = auto()  # It has been told to stop, and its answer will be discarded.
    FAILED = auto()


class Deadlines(NamedTuple):
    """Deadlines in seconds."""

    handshake: float = 15
    ready: float = 30
    loading: float = 600
    """Output starts the two deadlines above anew, but only up to this long."""
    slow: float = 5
    """After this long, the user is told that the engine is loading."""
    error: float = 3
    """How long an engine may be silent after it has reported an error."""
    stop: float = 3
    silence: float = 60
    """How long a search that is limited only by depth or nodes may go without a report."""
