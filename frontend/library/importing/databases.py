"""Reads another program's database: as PGN for the compiled reader where it can, and otherwise game by game."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from frontend.game.files import Entry
from frontend.library import compiling, interruption, processes
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.portions import (
    Origin,
    Portion,
    database_origin,
    groups_of,
    portions_of,
    read_portions,
    source_at,
)
from frontend.library.importing.reading import Reader
from frontend.library.importing.scanning import plain_portions, tidy_games
from frontend.library.listener import Listener
from frontend.library.requests import Task
from frontend.rules.source import Source

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels

_BLOCK_GAMES = 1000
_BLOCK_BYTES = 2**21


class _Block(NamedTuple):
    texts: list[bytes | None]
    """The `quick_pgn` of each of the entries, or of as many as fit."""
    code_page: str | None


def _block_of(source: Source, entries: list[Entry]) -> _Block:
    texts, size = [], 0
    with source.kept_open():
        for entry in entries:
            texts.append(text := source.quick_pgn(entry))
            if (size := size + len(text or b"")) > _BLOCK_BYTES:
                break
    return _Block(texts, source.file.code_page)


@dataclass
class WriteAsPgn(Task[_Block]):
    needs_library = False

    origin: Origin
    entries: list[Entry]

    def run(self, library: None, listener: Listener) -> _Block:
        return _block_of(source_at(self.origin), self.entries)


def scan_database(reader: Reader, kernels: "Kernels | None", skipped: int = 0) -> Iterator[Chunk]:
    """Passes over the games up to the number `skipped`."""
    with reader.source.kept_open():
        yield from read_portions(reader, _portions(reader.source, kernels, skipped))


def _portions(source: Source, kernels: "Kernels | None", skipped: int) -> Iterator[Portion]:
    entries, origin = (entry for entry in source.entries() if entry.number > skipped), database_origin(source)
    if not kernels:
        for portion in plain_portions((entry, b"") for entry in entries):
            yield portion
            if kernels := compiling.new_kernels():
                break
        else:
            return
    groups = groups_of(entries, _BLOCK_GAMES)
    for group, block in processes.in_order(
        groups, lambda group: origin and WriteAsPgn(origin, group), lambda group: _block_of(source, group)
    ):
        source.file.code_page = source.file.code_page or block.code_page
        while group:
            interruption.check()
            yield from _read(dict(zip(group, block.texts, strict=False)), kernels)
            group = group[len(block.texts) :]
            block = _block_of(source, group)


def _read(texts: dict[Entry, bytes | None], kernels: "Kernels") -> Iterator[Portion]:
    tidy, slow = None, [entry for entry, text in texts.items() if not text]
    if quick := {entry: text for entry, text in texts.items() if text}:
        read, is_tidy = tidy_games(list(quick.values()), kernels)
        read.entries[:] = list(quick)
        slow += (entry for entry, is_read in zip(quick, is_tidy.tolist(), strict=True) if not is_read)
        tidy = read.taken(np.flatnonzero(is_tidy))
    return portions_of(tidy, ((entry, b"") for entry in sorted(slow)))
