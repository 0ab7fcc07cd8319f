"""A segment: up to 65,536 games of one collection, with their index, in a file that never changes.

The games themselves are the arrays `texts` and `moves`, in blocks that can each be read alone. They come first in the
file, and all that follows can be made again from them.
"""

import functools
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from frontend.library.storing.arrays import Array, Arrays, DamageError, MappedArrays, partly, write_arrays
from frontend.library.storing.games import COLUMNS, Games
from frontend.library.storing.pieces import Pieces, offsets_of, pieces_of
from frontend.library.storing.serials import serials_of
from frontend.library.storing.zstd import zstd

MOST_GAMES = 2**16
GAMES_IN_BLOCK = 128
ENTRIES_IN_PART = 2**11
NAME_COLUMNS = ("first", "second", "event", "tagged_opening", "opening", "start")
_COMPRESSION_LEVEL = 1
_BLOCK_ROW = np.dtype(
    [("id", "<i4"), ("batch", "<i4"), ("flags", "u1"), ("game", "i1"), ("line", "<u4"), ("text", "<u4")]
)


class About(NamedTuple):
    """What a segment's header says of it."""

    library: str
    generation: int
    """Of two stored versions of a game, the one with the higher generation counts."""
    games: int = 0
    collection: str = ""
    account: tuple[str, str] | None = None


class Context(NamedTuple):
    """The rows of the catalogue that a segment's games depend on."""

    names: list[tuple[int, int, str]]
    """Each name's id, kind and text."""
    files: list[tuple[bytes, str, str]]
    """For My games, each file's path, stamp and games."""


def move_arrays(games: Games) -> dict[str, Array]:
    lines = Pieces.of(games.lines)
    return {"moves": lines.data.view("<u2"), "move_offsets": (lines.offsets // 2).astype("<u4")}


def text_blocks(games: Games) -> list[bytes]:
    """Compresses the texts in blocks. A block begins with a row for each game, which says what is needed to read it."""
    rows = np.empty(len(games.texts), _BLOCK_ROW)
    for name in ("id", "batch", "flags", "game"):
        rows[name] = games.columns[name]
    texts, packer = Pieces.of(games.texts), zstd.ZstdCompressor(_COMPRESSION_LEVEL)
    rows["line"], rows["text"] = Pieces.of(games.lines).lengths, texts.lengths
    return [
        packer.compress(rows[first:end].tobytes() + texts.between(first, end), packer.FLUSH_FRAME)
        for first, end in pairwise([*range(0, len(rows), GAMES_IN_BLOCK), len(rows)])
    ]


def write_segment(path: Path, about: About, context: Context, blocks: list[bytes], arrays: Mapping[str, Array]) -> None:
    packed_context = zstd.compress(msgspec.msgpack.encode(context), _COMPRESSION_LEVEL)
    first = {"texts": np.frombuffer(b"".join(blocks), np.uint8), "moves": arrays["moves"]}
    parts = {
        "texts": offsets_of(blocks),
        "moves": np.append(arrays["move_offsets"][:-1:GAMES_IN_BLOCK], len(arrays["moves"])),
        "entries": np.append(np.arange(0, len(arrays["entries"]) + 1, ENTRIES_IN_PART), len(arrays["entries"])),
    }
    write_arrays(path, {**first, "context": np.frombuffer(packed_context, np.uint8), **arrays}, parts, about._asdict())


def read_block(arrays: MappedArrays, number: int) -> tuple[Array, list[bytes]]:
    """Returns a block's rows and its texts."""
    data = zstd.decompress(arrays.part("texts", number).tobytes())
    rows = np.frombuffer(data, _BLOCK_ROW, min(GAMES_IN_BLOCK, arrays.about["games"] - number * GAMES_IN_BLOCK))
    return rows, pieces_of(data, np.cumsum([rows.nbytes, *rows["text"].tolist()]))


def read_context(arrays: MappedArrays) -> Context:
    return msgspec.msgpack.decode(zstd.decompress(arrays["context"].tobytes()), type=Context)


def line_of(arrays: Arrays, row: int) -> Array:
    offsets = arrays["move_offsets"]
    return partly(arrays, "moves", [row // GAMES_IN_BLOCK])[offsets[row] : offsets[row + 1]]


def _blocks_of(rows: Array) -> list[int]:
    blocks = rows // GAMES_IN_BLOCK
    numbers: list[int] = (blocks if len(rows) < GAMES_IN_BLOCK else np.flatnonzero(np.bincount(blocks))).tolist()
    return numbers


def moves_of(arrays: Arrays, rows: Array) -> Arrays:
    """Returns the arrays of moves, of which only these rows may be read."""
    return {"moves": partly(arrays, "moves", _blocks_of(rows)), "move_offsets": arrays["move_offsets"]}


class Segment:
    def __init__(self, path: Path, collection: int) -> None:
        self.path = path
        self.collection = collection
        self.arrays = MappedArrays(path)
        if not self.arrays.is_complete:
            raise DamageError(path)
        self.about = About(**self.arrays.about)
        self.ids = self.arrays["id"]
        """The games' ids, in ascending order."""
        self.first_id, self.last_id = int(self.ids[0]), int(self.ids[-1])
        self.superseded: Array = np.zeros(0, "<u2")
        """The rows of which another segment has a later version, or which are gone for good."""
        self.visible: Array | None = None
        """For each row, whether it is neither superseded nor deleted. It is `None` if all are."""

    @property
    def count(self) -> int:
        return len(self.ids) if self.visible is None else int(np.count_nonzero(self.visible))

    @property
    def serials(self) -> Array:
        return serials_of(self.arrays)

    def rows(self) -> Array:
        return np.arange(len(self.ids)) if self.visible is None else np.flatnonzero(self.visible)

    def current_rows(self) -> Array:
        """Returns the rows that are not superseded, with those of deleted games, whose deletion may still be undone."""
        return np.delete(np.arange(len(self.ids)), self.superseded)

    def find(self, ids: Array) -> tuple[Array, Array]:
        """Returns where in `ids` this segment's games are, and their rows. Superseded rows are left out."""
        places = np.flatnonzero((ids >= self.first_id) & (ids <= self.last_id))
        rows = np.searchsorted(self.ids, ids[places])
        is_here = self.ids[rows] == ids[places]
        if len(self.superseded):
            is_here &= ~np.isin(rows, self.superseded)
        return places[is_here], rows[is_here]

    def text(self, row: int) -> bytes:
        return _texts(self, row // GAMES_IN_BLOCK)[row % GAMES_IN_BLOCK]

    def verify(self, rows: Array) -> None:
        """Raises a `DamageError` now, if reading these games would raise one."""
        moves_of(self.arrays, rows)
        self.arrays.verified("texts", _blocks_of(rows))
        for name in ("flags", "game"):
            self.arrays[name]

    def games(self, rows: Array) -> Games:
        columns = {name: self.arrays[name][rows] for name in (*COLUMNS, "batch", "place") if name in self.arrays.places}
        blocks = range(len(self.ids))[::GAMES_IN_BLOCK]
        moves = b"".join(self.arrays.part("moves", number).tobytes() for number in range(len(blocks)))
        lines = pieces_of(moves, self.arrays["move_offsets"] * 2)
        return Games(columns, [lines[row] for row in rows.tolist()], list(map(self.text, rows.tolist())))


@functools.lru_cache(16)
def _texts(segment: Segment, block: int) -> list[bytes]:
    return read_block(segment.arrays, block)[1]


forget_texts = _texts.cache_clear
