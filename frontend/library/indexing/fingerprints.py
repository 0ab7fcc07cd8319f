"""A segment's index for finding duplicates."""

import zlib

import numpy as np

from frontend.library.compiled import loader
from frontend.library.storing.arrays import Array
from frontend.library.storing.chess_coding import MULTIPLIER
from frontend.library.storing.games import Games
from frontend.library.storing.segment import move_arrays

PAIRING = ("first", "second", "date", "game", "start")


def pairing_hashes(games: Games) -> Array:
    """Returns 32 bits for each game, made from its `PAIRING` columns."""
    total = np.zeros(len(games.lines), "<u8")
    for name in PAIRING:
        total = (total ^ total >> 32 ^ games.columns[name].astype("<u8")) * MULTIPLIER
    return total >> 32


def fingerprints(games: Games) -> Array:
    """The upper 32 bits are the hash of the pairing, and the lower 32 a hash of the main line."""
    if kernels := loader.kernels(0):
        checksums = kernels.line_checksums(move_arrays(games))
    else:
        checksums = np.fromiter(map(zlib.crc32, games.lines), "<u8", len(games.lines))
    prints: Array = pairing_hashes(games) << 32 | checksums
    return prints


def build_fingerprints(games: Games) -> dict[str, Array]:
    prints = fingerprints(games)
    rows = np.argsort(prints, kind="stable")
    return {"fingerprints": prints[rows], "fingerprint_rows": rows.astype("<u2")}
