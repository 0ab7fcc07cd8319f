"""The outline of a large PGN file: a row for each game, which knows only where the game is.

It is made many times faster than the games are read. Until they are, the tags of the rows on show come from the file.
"""

import contextlib
import functools
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from frontend.game.files import Entry
from frontend.library.importing.columns import with_tags
from frontend.library.importing.reading import Reader
from frontend.library.records import Overview, Row
from frontend.library.requests import Where
from frontend.library.storing.arrays import Array
from frontend.library.storing.games import COLUMNS, OUTLINED, UNREAD, Games
from frontend.library.storing.lines import CHESS_CODE
from frontend.library.storing.pieces import Pieces
from frontend.library.storing.segment import MOST_GAMES, Segment
from frontend.library.storing.store import Library
from frontend.message import PotezaError
from frontend.rules.files import open_source
from frontend.rules.source import Source

_FIRST_ROWS = 1000


def outline_of(source: Source) -> Iterator[Games]:
    """The first part is small, so that the list's first rows come at once."""
    spans, size = source.spans(), _FIRST_ROWS
    entries = (one for one, data in spans if data.startswith(b'[Event "') or source.tags_of(one, data) is not None)
    while len(places := np.fromiter(chain.from_iterable(islice(entries, size)), np.int64).reshape(-1, 4)):
        columns = {name: np.zeros(len(places), kind) for name, kind in COLUMNS.items()} | {"place": places}
        columns["id"][:], columns["game"][:], columns["flags"][:] = places[:, 0], CHESS_CODE, UNREAD | OUTLINED
        nothing, size = Pieces(np.zeros(0, np.uint8), np.zeros(len(places) + 1, np.int64)), MOST_GAMES
        yield Games(columns, nothing, nothing)


def _is_outline(segment: Segment) -> bool:
    return bool(segment.arrays["flags"][0] & OUTLINED)


def without_outline(
    library: Library, found: list[tuple[Segment, Array]], overview: Overview
) -> tuple[list[tuple[Segment, Array]], Overview]:
    """A list that is filtered or sorted neither has nor counts the games whose tags are not known yet."""
    unread = sum(segment.count for segment in library.segments if _is_outline(segment))
    collections = [one._replace(games=max(0, one.games - unread)) for one in overview.collections]
    return [one for one in found if not _is_outline(one[0])], overview._replace(collections=collections)


@functools.lru_cache(1)
def _reader(where: Where) -> Reader:
    assert where.file
    return Reader(open_source(where.file, where.encoding))


def filled_in(library: Library, where: Where, rows: list[Row]) -> list[Row]:
    """Gives the rows of the outline their tags. What is wrong with the file is reported by the job that reads it."""
    for segment, places, own_rows in library.locate(np.array([row.id for row in rows], "<i4")):
        if _is_outline(segment):
            with contextlib.suppress(PotezaError):
                reader, entries = _reader(where), map(Entry._make, segment.arrays["place"][own_rows].tolist())
                for place, entry in zip(places.tolist(), entries, strict=True):
                    if record := reader.tags_alone(entry, reader.source.bytes_of(entry)):
                        rows[place] = with_tags(rows[place], record)
    return rows
