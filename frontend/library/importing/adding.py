"""Adding games to a collection, without those of which it has everything already."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from frontend.library.importing.duplicates import find_duplicates
from frontend.library.indexing.index import Index
from frontend.library.storing.games import Games
from frontend.library.storing.segment_set import SegmentSet


class Added(NamedTuple):
    added: int
    duplicates: int
    finished: int
    doubles: list[int]
    """The rows of the probable doubles among the given games."""


def add_new(library: SegmentSet, games: Games, collection: int, indexed: Callable[[], Index] | None = None) -> Added:
    """A finished game takes the id, and so the place, of its unfinished self. `indexed` is for all of the games."""
    found = find_duplicates(games, [segment for segment in library.segments if segment.collection == collection])
    ids = games.columns["id"]
    ids[:] = 0
    ids[list(found.finished)] = [min(replaced) for replaced in found.finished.values()]
    rows = np.delete(np.arange(len(ids)), list(found.duplicates))
    new = rows[ids[rows] == 0]
    ids[new] = library.catalogue.new_game_ids(len(new))
    index = indexed() if indexed and len(rows) else None
    if found.duplicates or found.finished:
        rows = rows[np.argsort(ids[rows])]
        games, index = games.taken(rows), index and index.taken(rows)
    library.put(games, collection, index)
    if others := [number for replaced in found.finished.values() for number in sorted(replaced)[1:]]:
        library.forget(np.array(others, "<i4"))
    return Added(len(rows), len(found.duplicates), len(found.finished), sorted(found.doubles))
