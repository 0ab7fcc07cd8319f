"""Whom long work tells of its progress."""

from collections.abc import Callable
from typing import NamedTuple

from frontend.jobs.progress import Progress
from frontend.message import Message


class Listener(NamedTuple):
    progress: Callable[[Progress], object] = lambda progress: None
    problem: Callable[[Message], object] = lambda message: None
    """Something is wrong with the input, and the work goes on."""
    remark: Callable[[Message], object] = lambda message: None
    committed: Callable[[], object] = lambda: None
