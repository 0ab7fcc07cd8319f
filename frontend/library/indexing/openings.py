"""The opening names that the library gives its games. Replaying a table takes a while, so the result is kept."""

import contextlib
import functools
import json
import zlib
from pathlib import Path
from typing import NamedTuple

import chess
import numpy as np

from frontend.config import in_use
from frontend.config.atomic import write_file
from frontend.config.paths import cache_folder
from frontend.config.settings import Settings
from frontend.library.storing.arrays import Array
from frontend.library.storing.chess_coding import exact_hash
from frontend.message import PotezaError
from frontend.rules.chess.openings import SHIPPED, SYSTEM_TABLES, Openings

_VERSION = 1


class OpeningTable(NamedTuple):
    names: list[str]
    """Each has its ECO code first. The first name is empty."""
    numbers: dict[int, int]
    """From a position's `exact_hash` to its name's place."""
    slots: Array
    """The same as a hash table for compiled code: pairs of hash and place, each in the next free slot."""


@functools.cache
def opening_table() -> OpeningTable:
    names, numbers = [""], {}
    for key, name in _named_positions():
        numbers[key] = len(names)
        names.append(name)
    size = 4 << len(numbers).bit_length()
    slots = [(0, 0)] * size
    for key, number in numbers.items():
        place = key % size
        while slots[place][1]:
            place = (place + 1) % size
        slots[place] = key, number
    return OpeningTable(names, numbers, np.array(slots, np.uint64).view(np.int64).ravel())


def _named_positions() -> list[tuple[int, str]]:
    chosen, cache = in_use.opening_names(Settings()), cache_folder() / "opening-names.json"
    files = [SHIPPED, *([chosen, *sorted(chosen.glob("*.tsv"))] if chosen else SYSTEM_TABLES)]
    stamp = [_VERSION, *(f"{file} {file.stat().st_mtime_ns}" for file in filter(Path.exists, files))]
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        if (kept := json.loads(cache.read_bytes()))["stamp"] == stamp and kept["checksum"] == _checksum(kept["names"]):
            return [(int(key), str(name)) for key, name in kept["names"]]
    table = Openings()
    with contextlib.suppress(PotezaError):  # The window reports a chosen table that is faulty. The shipped one serves.
        list(table.load_all(chosen))
    names = [(_hash_of(key), " ".join(opening).strip()) for key, opening in table.by_position().items()]
    with contextlib.suppress(PotezaError):
        write_file(cache, json.dumps({"stamp": stamp, "names": names, "checksum": _checksum(names)}))
    return names


def _checksum(names: object) -> int:
    return zlib.crc32(json.dumps(names).encode())


def _hash_of(key: object) -> int:
    assert isinstance(key, tuple)
    board = chess.Board.empty()
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings, *rest = key
    board.occupied_co[chess.WHITE], board.turn = rest[:2]
    return exact_hash(board)
