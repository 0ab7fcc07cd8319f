"""The threads that run compiled code and numpy. All work shares them, so that it cannot crowd out the main thread."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from frontend.config.cores import cores

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(cores(), 6)
"""More would only wait for the main thread, which stores what they have made."""


@functools.cache
def pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS)


def spread(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Works on some items side by side. The caller does those that no thread has begun, so it may be one of them."""
    others = [(item, pool().submit(work, item)) for item in items[1:]]
    return [*map(work, items[:1]), *(work(item) if future.cancel() else future.result() for item, future in others)]
