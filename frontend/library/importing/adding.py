"""Adding games to a collection, without those of which it has everything already."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from frontend.library.importing.duplicates import find_duplicates
from frontend.library.storing.games import Games
from frontend.library.storing.segment_set import Prepared, SegmentSet


class Added(NamedTuple):
    added: int
    duplicates: int
    finished: int
    doubles: list[int]
    """The rows of the probable doubles among the given games."""


def add_new(
    library: SegmentSet, games: Games, collection: int, prepared: Callable[[], Prepared] | None = None
) -> Added:
    """A finished game takes the id, and so the place, of its unfinished self. `prepared` is for all of the games."""
    found = find_duplicates(games, [segment for segment in library.segments if segment.collection == collection])
    ids = games.columns["id"]
    ids[:] = 0
    ids[list(found.finished)] = [min(replaced) for replaced in found.finished.values()]
    rows = np.delete(np.arange(len(ids)), list(found.duplicates))
    new = rows[ids[rows] == 0]
    ids[new] = library.catalogue.new_game_ids(len(new))
    if found.duplicates or found.finished:
        games, prepared = games.taken(rows[np.argsort(ids[rows])]), None
    library.put(games, collection, prepared() if prepared else None)
    if others := [number for replaced in found.finished.values() for number in sorted(replaced)[1:]]:
        library.forget(np.array(others, "<i4"))
    return Added(len(rows), len(found.duplicates), len(found.finished), sorted(found.doubles))
