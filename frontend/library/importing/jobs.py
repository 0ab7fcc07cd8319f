"""What the reading of many games needs: kernels, batches and a quiet garbage collector."""

import contextlib
import ctypes
import gc
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from frontend.jobs.progress import Progress
from frontend.library.compiled import loader
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.portions import MOST_GAMES_IN_CHUNK
from frontend.library.listener import Listener
from frontend.library.storing.segment import MOST_GAMES
from frontend.message import Message

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels

_BATCH_BYTES = 48 * 2**20
_BATCH_SECONDS = 5
_OBJECTS_BETWEEN_COLLECTIONS = 300_000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def kernels_for(games: int, listener: Listener) -> "Kernels | None":
    """Waits for the compiler if the games are many."""
    if games >= loader.WORTH_COMPILING and loader.must_compile():
        listener.progress(Progress(Message("Getting ready for many games. This is needed only once…")))
    kernels = loader.kernels(games, may_compile=True)
    remark_on_absence(games, listener)
    return kernels


def remark_on_absence(games: int, listener: Listener) -> None:
    if games >= loader.WORTH_COMPILING and loader.is_absent():
        reason = loader.failure or Message("numba is not installed")
        listener.remark(
            Message("Many games take long, since the compiled reader is not available: {reason}.", reason=reason)
        )


@contextlib.contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A batch is made of many small objects, and looking through them again and again would double the time."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def keep_freed_memory() -> None:
    """From now on, glibc keeps what one batch has freed for the next. Fresh pages would cost a tenth of the time."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)


class Batch:
    """Games that wait to be committed together."""

    def __init__(self) -> None:
        self.chunks: list[Chunk] = []
        self.games = self._bytes = 0
        self._began = time.perf_counter()

    def add(self, chunk: Chunk) -> None:
        self.chunks.append(chunk)
        self.games += len(chunk.lines)
        self._bytes += chunk.texts.data.size + chunk.lines.data.size

    @property
    def is_late(self) -> bool:
        return time.perf_counter() - self._began > _BATCH_SECONDS

    @property
    def is_due(self) -> bool:
        return self.games > MOST_GAMES - MOST_GAMES_IN_CHUNK or self._bytes > _BATCH_BYTES or self.is_late
