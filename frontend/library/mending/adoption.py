"""Taking the games of a file that the catalogue does not name into the library.

Each game is known by its serial. One that is gone for good stays away, and of two versions the later counts.
"""

import json
from collections.abc import Sequence

import numpy as np

from frontend.library.importing.adding import add_new
from frontend.library.mending.salvage import Rescued, games_from
from frontend.library.storing import serials
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.segment import About, Segment, read_context
from frontend.library.storing.segment_set import SegmentSet
from frontend.library.storing.stored_game import StoredGame


def collection_of(library: SegmentSet, about: About) -> int:
    collection = library.catalogue.stored_collection(about.collection)
    if about.account:
        library.catalogue.run("INSERT OR IGNORE INTO accounts VALUES (?, ?, ?, '{}')", (collection, *about.account))
    return collection


def _sorted_out(library: SegmentSet, held: Array, generation: int) -> tuple[Array, Array]:
    """Says of each serial whether its game is needed, and whether it needs a new id, as another game has its own."""
    is_needed, needs_id = ~serials.are_in(held, library.catalogue.one("SELECT gone FROM facts")), held == 0
    for segment, places, rows in library.locate(serials.ids_of(held)):
        is_same = segment.serials[rows] == held[places]
        needs_id[places[~is_same]] = True
        is_needed[places[is_same]] &= segment.about.generation < generation
    return is_needed, is_needed & needs_id


def _make_room(library: SegmentSet, ids: Array, generation: int) -> None:
    query = "UPDATE facts SET last_game = max(last_game, ?), generation = max(generation, ?)"
    library.catalogue.run(query, (int(ids.max(initial=0)), generation))
    library.supersede(ids)


def adopt(library: SegmentSet, segment: Segment) -> int | None:
    """Makes a sound file part of the library as it is. Returns how many games it has brought.

    It returns `None`, and changes nothing, if the catalogue has given the file's ids to other games or names.
    """
    catalogue, context, generation = library.catalogue, read_context(segment.arrays), segment.about.generation
    is_needed, needs_id = _sorted_out(library, segment.serials, generation)
    if not is_needed.any():
        return 0
    known = set(catalogue.names(number for number, _, _ in context.names))
    new = [name for name in context.names if name not in known]
    query = (
        "SELECT 1 FROM json_each(?) CROSS JOIN names"
        " ON kind = json_extract(value, '$[1]') AND text = json_extract(value, '$[2]')"
    )
    if needs_id.any() or len(known) + len(new) > len(context.names) or catalogue.one(query, json.dumps(new)):
        return None
    catalogue.add_names(new)
    _make_room(library, segment.ids[is_needed], generation)
    catalogue.run("UPDATE facts SET last_game = max(last_game, ?)", (segment.last_id,))
    needed = set(segment.ids[is_needed].tolist())
    files = (file for file in context.files if needed.intersection(json.loads(file[2])))
    catalogue.run_many("REPLACE INTO files VALUES (?, ?, ?)", files)
    superseded = np.flatnonzero(~is_needed).astype("<u2").tobytes()
    library.register(segment.path, segment.collection, segment.serials, generation, superseded)
    return len(needed)


def rewrite(library: SegmentSet, rescued: Sequence[Rescued], collection: int, generation: int) -> int:
    """Stores those of some games that the library needs in new files. Returns how many there are."""
    is_needed, needs_id = _sorted_out(library, np.array([one.serial for one in rescued], "<i8"), generation)
    keeping, renumbered = (
        [rescued[place] for place in np.flatnonzero(chosen).tolist()] for chosen in (is_needed & ~needs_id, needs_id)
    )
    is_synced, count = library.is_synced(collection), len(keeping)
    if keeping:
        games = games_from(keeping, library.catalogue, is_synced)
        _make_room(library, games.columns["id"], generation)
        library.add(games, collection, generation=generation)
    if renumbered and collection != MY_GAMES_ID:  # My games are read again from their own files.
        count += add_new(library, games_from(renumbered, library.catalogue, is_synced), collection).added
    return count


def holds_nothing_more(library: SegmentSet, segment: Segment) -> bool:
    """Whether each game of a file outside the library is gone for good, or is in the library just as it is there."""
    if library.catalogue.stored_collection(segment.about.collection) == MY_GAMES_ID:
        return True
    is_known = serials.are_in(segment.serials, library.catalogue.one("SELECT gone FROM facts"))
    for other, places, rows in library.locate(segment.ids):
        for place, row in zip(places.tolist(), rows.tolist(), strict=True):
            is_known[place] |= StoredGame.in_segment(segment, place) == StoredGame.in_segment(other, row)
    return bool(is_known.all())
