"""The threads that run compiled code and numpy."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from frontend.config.cores import cores

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(cores(), 6)
"""More would only wait for the main thread, which stores what they have made."""
_NICENESS = 5


@functools.cache
def pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS, initializer=_give_way)


def _give_way() -> None:
    """Nothing can take over the main thread's work, so it comes first. Only on Linux does `nice` affect one thread."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.nice(_NICENESS)


def at_once(work: Callable[[T], R], item: T) -> Future[R]:
    """Does the work on a thread of its own, without waiting for what the pool has been given."""
    own = ThreadPoolExecutor(1)
    future = own.submit(work, item)
    own.shutdown(wait=False)
    return future


def spread(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Works on some items side by side. The caller does those that no thread has begun, so it may be one of them."""
    others = [(item, pool().submit(work, item)) for item in items[1:]]
    return [*map(work, items[:1]), *(work(item) if future.cancel() else future.result() for item, future in others)]
