"""A segment: up to 65,536 games of one collection, with their index, in a file that never changes."""

import functools
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from frontend.library.arrays import Array, MappedArrays, damaged
from frontend.library.games import COLUMNS, Games, offsets_of, pieces_of
from frontend.library.zstd import zstd

MOST_GAMES = 2**16
GAME_ARRAYS = (*COLUMNS, "place", "moves", "move_offsets", "texts", "text_offsets")
"""Every other array is an index, and can be rebuilt from these."""
_GAMES_IN_BLOCK = 128
_COMPRESSION_LEVEL = 1

Arrays = Mapping[str, Array]


def move_arrays(games: Games) -> dict[str, Array]:
    offsets = (offsets_of(games.lines) // 2).astype("<u4")
    return {"moves": np.frombuffer(b"".join(games.lines), "<u2"), "move_offsets": offsets}


def text_arrays(games: Games) -> dict[str, Array]:
    """Texts are compressed in blocks. A block begins with the lengths of its texts."""
    lengths = np.fromiter(map(len, games.texts), "<u4", len(games.texts))
    parts = (slice(first, first + _GAMES_IN_BLOCK) for first in range(0, len(lengths), _GAMES_IN_BLOCK))
    packer = zstd.ZstdCompressor(_COMPRESSION_LEVEL)
    blocks = [packer.compress(lengths[one].tobytes() + b"".join(games.texts[one]), packer.FLUSH_FRAME) for one in parts]
    return {"texts": np.frombuffer(b"".join(blocks), np.uint8), "text_offsets": offsets_of(blocks)}


def line_of(arrays: Arrays, row: int) -> Array:
    offsets = arrays["move_offsets"]
    return arrays["moves"][offsets[row] : offsets[row + 1]]


class Segment:
    def __init__(self, path: Path, collection: int) -> None:
        self.path = path
        self.collection = collection
        self.arrays = MappedArrays(path)
        self.ids = self.arrays["id"]
        """They ascend."""
        self.first_id, self.last_id = int(self.ids[0]), int(self.ids[-1])
        self.superseded: Array = np.zeros(0, "<u2")
        """The rows of which another segment has a later version."""
        self.visible: Array | None = None
        """For each row, whether it is neither superseded nor deleted. It is `None` if all are."""

    @property
    def count(self) -> int:
        return len(self.ids) if self.visible is None else int(np.count_nonzero(self.visible))

    def rows(self) -> Array:
        return np.arange(len(self.ids)) if self.visible is None else np.flatnonzero(self.visible)

    def current_rows(self) -> Array:
        """These include deleted games, whose deletion may still be undone."""
        return np.setdiff1d(np.arange(len(self.ids)), self.superseded)

    def find(self, ids: Array) -> tuple[Array, Array]:
        """Returns where in `ids` this segment's games are, and their rows. Superseded rows are left out."""
        places = np.flatnonzero((ids >= self.first_id) & (ids <= self.last_id))
        rows = np.searchsorted(self.ids, ids[places])
        is_here = self.ids[rows] == ids[places]
        if len(self.superseded):
            is_here &= ~np.isin(rows, self.superseded)
        return places[is_here], rows[is_here]

    def text(self, row: int) -> bytes:
        return _block(self, row // _GAMES_IN_BLOCK)[row % _GAMES_IN_BLOCK]

    def games(self, rows: Array) -> Games:
        """Reads games in order to write them again, so it refuses a file whose games are damaged."""
        names = [name for name in GAME_ARRAYS if name in self.arrays.places]
        if not all(map(self.arrays.is_intact, names)):
            raise damaged(self.path)
        columns = {name: self.arrays[name][rows] for name in names if name in COLUMNS or name == "place"}
        lines = pieces_of(self.arrays["moves"].tobytes(), self.arrays["move_offsets"] * 2)
        return Games(columns, [lines[row] for row in rows.tolist()], list(map(self.text, rows.tolist())))


@functools.lru_cache(16)
def _block(segment: Segment, number: int) -> list[bytes]:
    start, end = segment.arrays["text_offsets"][number : number + 2]
    count = min(_GAMES_IN_BLOCK, len(segment.ids) - number * _GAMES_IN_BLOCK)
    try:
        data = zstd.decompress(segment.arrays["texts"][start:end].tobytes())
    except zstd.ZstdError:
        raise damaged(segment.path) from None
    lengths = np.frombuffer(data, "<u4", count)
    return pieces_of(data, np.cumsum([lengths.nbytes, *lengths.tolist()]))


forget_texts = _block.cache_clear
