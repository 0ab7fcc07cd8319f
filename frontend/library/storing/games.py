"""Games in memory, in the form in which a segment stores them."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from frontend.library.storing.arrays import Array

COLUMNS = {
    "id": "<i4",
    "first": "<i4",
    "second": "<i4",
    "event": "<i4",
    "tagged_opening": "<i4",
    "start": "<i4",
    "date": "<i4",
    "first_rating": "<i2",
    "second_rating": "<i2",
    "result": "i1",
    "game": "i1",
    "speed": "i1",
    "flags": "u1",
}
"""Names are ids in the catalogue. The list of a plain file has one more column, `place`, with each game's `Entry`."""

# These are the bits of the column `flags`. Without one of the last three, a game's text is as `convert` prints it.
RATED = 1
ANNOTATED = 2
UNREAD = 4
"""The game has no main line, because it could not be read or has not been read yet."""
TAGS_ONLY = 8
"""The text is PGN tags, and the main line is all that follows them."""
ORIGINAL = 16
"""The text is sound PGN, as its file had it."""
DAMAGED = 32
"""The text is as its file had it."""


class Games(NamedTuple):
    columns: dict[str, Array]
    lines: list[bytes]
    """Each main line, with two bytes for a move."""
    texts: list[bytes]

    def taken(self, rows: Array) -> "Games":
        numbers = rows.tolist()
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Games(columns, [self.lines[row] for row in numbers], [self.texts[row] for row in numbers])

    @staticmethod
    def joined(parts: Sequence["Games"]) -> "Games":
        """The games come in the order of their ids."""
        columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
        lines, texts = (list(chain.from_iterable(getattr(part, name) for part in parts)) for name in ("lines", "texts"))
        return Games(columns, lines, texts).taken(np.argsort(columns["id"]))


def offsets_of(pieces: Sequence[bytes]) -> Array:
    """Where each piece begins when they are joined, and where the last one ends."""
    return np.fromiter(chain([0], map(len, pieces)), np.int64, len(pieces) + 1).cumsum()


def slices_of(data: bytes, starts: Array, ends: Array) -> list[bytes]:
    return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def pieces_of(data: bytes, offsets: Array) -> list[bytes]:
    return slices_of(data, offsets[:-1], offsets[1:])
