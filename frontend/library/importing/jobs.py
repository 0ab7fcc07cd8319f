"""What the reading of many games needs: kernels, batches and a quiet garbage collector."""

import contextlib
import gc
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from frontend.jobs.progress import Progress
from frontend.library.compiled import loader
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.scanning import MOST_GAMES_IN_CHUNK
from frontend.library.listener import Listener
from frontend.library.storing.segment import MOST_GAMES
from frontend.message import Message

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels

_BATCH_BYTES = 48 * 2**20
_BATCH_SECONDS = 5
_OBJECTS_BETWEEN_COLLECTIONS = 300_000


def kernels_for(games: int, listener: Listener) -> "Kernels | None":
    if games >= loader.WORTH_COMPILING and loader.must_compile():
        listener.progress(Progress(Message("Getting ready for many games. This is needed only once…")))
    kernels = loader.kernels(games, may_compile=True)
    if kernels is None and games >= loader.WORTH_COMPILING:
        reason = loader.failure or Message("numba is not installed")
        listener.remark(
            Message("Many games take long, since the compiled reader is not available: {reason}.", reason=reason)
        )
    return kernels


@contextlib.contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A batch is made of many small objects, and looking through them again and again would double the time."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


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
