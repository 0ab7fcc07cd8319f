"""Games in memory, in the form in which a segment stores them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from frontend.library.storing.arrays import Array
from frontend.library.storing.pieces import Pieces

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

# These are the bits of the column `flags`.
# Without `TAGS_ONLY`, `ORIGINAL` or `DAMAGED`, a game's text is as `convert` prints it.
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
OUTLINED = 64
"""Only the game's place in its file is known so far. The library itself has no such games."""


class Games(NamedTuple):
    columns: dict[str, Array]
    lines: Sequence[bytes]
    """Each main line, with two bytes for a move."""
    texts: Sequence[bytes]

    def taken(self, rows: Array) -> "Games":
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Games(columns, Pieces.of(self.lines).taken(rows), Pieces.of(self.texts).taken(rows))

    @staticmethod
    def joined(parts: Sequence["Games"]) -> "Games":
        """The games come in the order of their ids."""
        columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
        lines, texts = (Pieces.joined([Pieces.of(getattr(one, name)) for one in parts]) for name in ("lines", "texts"))
        return Games(columns, lines, texts).taken(np.argsort(columns["id"]))
