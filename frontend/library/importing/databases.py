"""Reads another program's database: as PGN for the compiled reader where it can, and otherwise game by game."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from frontend.library import interruption
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.reading import Reader
from frontend.library.importing.scanning import chunks_of, tidy_games

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels

_BLOCK_GAMES = 2000
_BLOCK_BYTES = 2**21
_SLOW_GAMES = 100
"""A block ends after this many games for the ordinary reader, so that progress is still reported often."""


def scan_database(reader: Reader, kernels: "Kernels | None", skipped: int = 0) -> Iterator[Chunk]:
    """Passes over the games up to the number `skipped`."""
    source = reader.source
    entries = (entry for entry in source.entries() if entry.number > skipped)
    while True:
        quick, texts, slow, size = [], [], [], 0
        for entry in islice(entries, _BLOCK_GAMES):
            if kernels and (text := source.quick_pgn(entry)):
                quick.append(entry)
                texts.append(text)
                size += len(text)
            else:
                slow.append(entry)
            if size > _BLOCK_BYTES or len(slow) >= _SLOW_GAMES:
                break
        interruption.check()
        if not (quick or slow):
            return
        chunks = []
        if kernels and quick:
            tidy, is_tidy = tidy_games(texts, kernels)
            tidy.entries[:] = quick
            slow = sorted(slow + [quick[row] for row in np.flatnonzero(~is_tidy).tolist()])
            chunks = [tidy.taken(np.flatnonzero(is_tidy))] if is_tidy.any() else []
        chunks += chunks_of(reader.read(entry, b"") for entry in slow)
        if len(chunks) > 1:
            whole = Chunk.joined(chunks)
            chunks = [whole.taken(np.argsort(whole.entries[:, 0]))]
        yield from chunks
