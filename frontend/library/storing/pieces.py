"""Many strings of bytes in one array, which spares making, joining and measuring an object for each game."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from frontend.library.storing.arrays import Array


class Pieces(Sequence[bytes]):
    def __init__(self, data: Array, offsets: Array) -> None:
        self.data = data
        self.offsets = offsets
        """Where each piece begins in `data`, and where the last one ends."""

    @staticmethod
    def of(pieces: Sequence[bytes]) -> "Pieces":
        if isinstance(pieces, Pieces):
            return pieces
        return Pieces(np.frombuffer(b"".join(pieces), np.uint8), offsets_of(pieces))

    @staticmethod
    def joined(parts: Sequence["Pieces"]) -> "Pieces":
        return Pieces(np.concatenate([part.data for part in parts]), _ends([part.lengths for part in parts]))

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: Any) -> Any:
        row = range(len(self))[row]
        return self.between(row, row + 1)

    def between(self, first: int, end: int) -> bytes:
        """Returns the pieces from `first` up to `end`, joined."""
        return self.data[self.offsets[first] : self.offsets[end]].tobytes()

    def __iter__(self) -> Iterator[bytes]:
        return iter(pieces_of(self.data.tobytes(), self.offsets))

    def taken(self, rows: Array) -> "Pieces":
        """Copies each run of neighbouring rows at one go."""
        firsts, lasts = rows[np.diff(rows, prepend=-2) != 1], rows[np.diff(rows, append=-2) != 1]
        runs = zip(self.offsets[firsts].tolist(), self.offsets[lasts + 1].tolist(), strict=True)
        data = np.concatenate([self.data[:0], *(self.data[start:end] for start, end in runs)])
        return Pieces(data, _ends([self.lengths[rows]]))

    def only(self, is_kept: Array) -> "Pieces":
        """The other pieces become empty."""
        return Pieces(self.taken(np.flatnonzero(is_kept)).data, _ends([self.lengths * is_kept]))

    def replaced(self, new: Mapping[int, bytes]) -> "Pieces":
        if not new:
            return self
        rows = np.arange(len(self))
        rows[list(new)] = len(self) + np.arange(len(new))
        return Pieces.joined([self, Pieces.of(list(new.values()))]).taken(rows)


def _ends(lengths: Sequence[Array]) -> Array:
    return np.concatenate([[0], *lengths]).cumsum()


def offsets_of(pieces: Sequence[bytes]) -> Array:
    """Where each piece begins when they are joined, and where the last one ends."""
    return np.fromiter(chain([0], map(len, pieces)), np.int64, len(pieces) + 1).cumsum()


def slices_of(data: bytes, starts: Array, ends: Array) -> list[bytes]:
    return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def pieces_of(data: bytes, offsets: Array) -> list[bytes]:
    return slices_of(data, offsets[:-1], offsets[1:])
