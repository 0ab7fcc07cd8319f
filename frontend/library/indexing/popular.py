"""The explorer's sums for a segment's popular positions, which are computed when the segment is written."""

import hashlib

import numpy as np

from frontend.game.rules import Position
from frontend.library.indexing import tallies
from frontend.library.indexing.replay import PositionFinder
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.games import UNREAD
from frontend.library.storing.lines import Starts, coding_of

LEAST_GAMES = 3000
_MOST_POSITIONS = 300


def identity(position: Position) -> int:
    facts = repr(coding_of(position).identity(position))
    return int.from_bytes(hashlib.blake2b(facts.encode(), digest_size=7).digest())


def build_popular(arrays: Arrays, starts: Starts) -> dict[str, Array]:
    """Follows the moves that many games play, from the usual starts."""
    is_usual = (arrays["start"] == 0) & (arrays["flags"] & UNREAD == 0)
    counts = np.bincount(arrays["game"][is_usual])
    waiting = [starts.position(int(game), 0) for game in np.flatnonzero(counts >= LEAST_GAMES)]
    found: dict[int, tuple[Array, Array]] = {}
    for position in waiting:
        if identity(position) not in found and len(found) < _MOST_POSITIONS:
            games = tallies.gather(arrays, *PositionFinder(position, starts).find(arrays))
            table = tallies.summed(tallies.table_of(games, position.side))
            found[identity(position)] = table, tallies.top_of(games)
            codes = table[table[:, tallies.GAMES] >= LEAST_GAMES, tallies.CODE].tolist()
            waiting += [coding_of(position).after(position, code) for code in codes if code > 0]
    if not found:
        return {"popular": np.zeros(0, "<i8")}
    tables, tops = zip(*found.values(), strict=True)
    return {
        "popular": np.array(list(found), "<i8"),
        "popular_offsets": np.cumsum([0, *map(len, tables)]),
        "popular_tables": np.concatenate(tables),
        "popular_tops": np.array(tops),
    }


def popular_sums(arrays: Arrays, wanted: int) -> tuple[Array, Array] | None:
    """Returns the table and the top games of the position with this `identity`, if it is popular."""
    if wanted not in (known := arrays["popular"].tolist()):
        return None
    place, offsets = known.index(wanted), arrays["popular_offsets"]
    return arrays["popular_tables"][offsets[place] : offsets[place + 1]], arrays["popular_tops"][place]
