"""Serial numbers, by which a game is known in every file and every copy of a library.

A serial is the game's id and, in the upper half, a random number that its batch was given. So two games that got one id
in two copies of a library are told apart. A set of serials is stored as the bounds of its runs.
"""

import numpy as np

from frontend.library.storing.arrays import Array, Arrays


def serials_of(columns: Arrays) -> Array:
    serials: Array = columns["batch"].astype("<i8") << 32 | columns["id"]
    return serials


def ids_of(serials: Array) -> Array:
    return serials.astype("<i4")


def packed(serials: Array) -> bytes:
    serials = np.sort(serials.astype("<i8"))
    is_gap = np.diff(serials) > 1
    firsts, lasts = np.append(serials[:1], serials[1:][is_gap]), np.append(serials[:-1][is_gap], serials[-1:])
    return np.column_stack([firsts, lasts + 1]).tobytes()


def unpacked(runs: bytes) -> Array:
    """Returns the serials in ascending order."""
    firsts, ends = np.frombuffer(runs, "<i8").reshape(-1, 2).T
    lengths = ends - firsts
    serials: Array = np.repeat(firsts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    return serials


def are_in(serials: Array, runs: bytes) -> Array:
    found: Array = np.searchsorted(np.frombuffer(runs, "<i8"), serials, side="right") % 2 == 1
    return found


def joined(*sets: bytes) -> bytes:
    runs = np.frombuffer(b"".join(sets), "<i8").reshape(-1, 2)
    firsts, ends = np.sort(runs[:, 0]), np.sort(runs[:, 1])
    is_gap = firsts[1:] > ends[:-1]
    bounds = np.append(firsts[:1], firsts[1:][is_gap]), np.append(ends[:-1][is_gap], ends[-1:])
    return np.column_stack(bounds).tobytes()
