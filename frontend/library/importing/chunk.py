"""Games that have been read, on their way into the library."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from frontend.game.files import Entry
from frontend.library.storing.arrays import Array
from frontend.library.storing.games import Games
from frontend.library.storing.pieces import Pieces

RESULT_TAG = 7
"""The place of the result among `tag_names`."""


def tag_names(sides: tuple[str, str]) -> tuple[str, ...]:
    ratings = (f"{side}Elo" for side in sides)
    # A KIF has its time control under a name of its own, and a chess game with time odds has one for each side.
    other_control = "持ち時間" if sides[0] == "Sente" else f"{sides[0]}TimeControl"
    usual = "Event", "Date", "UTCDate", "Result", "TimeControl", "ECO", "Opening", "Variation"
    return *sides, *ratings, *usual, "Site", "EventType", other_control


class Record(NamedTuple):
    """One game."""

    tags: tuple[str, ...]
    """The values for `tag_names`, and then the start position's text."""
    line: bytes
    text: bytes
    flags: int
    game: int
    entry: Entry


class Chunk(NamedTuple):
    """Many games, with a row for each in the arrays."""

    values: list[str]
    tags: Array
    """A `Record`'s tags as places in `values`, since most of them repeat."""
    lines: Pieces
    texts: Pieces
    flags: Array
    games: Array
    entries: Array

    @staticmethod
    def of(records: Sequence[Record]) -> "Chunk":
        tags, lines, texts, *numbers = zip(*records, strict=True)
        values, places = _numbered(list(chain.from_iterable(tags)))
        places = places.reshape(len(records), -1)
        return Chunk(values, places, Pieces.of(lines), Pieces.of(texts), *map(np.array, numbers))

    @staticmethod
    def joined(chunks: Sequence["Chunk"]) -> "Chunk":
        own_values, own_tags, lines, texts, *arrays = zip(*chunks, strict=True)
        values, places = _numbered(list(chain.from_iterable(own_values)))
        firsts = np.cumsum([0, *map(len, own_values)])
        tags = np.concatenate([places[first + one] for first, one in zip(firsts, own_tags, strict=False)])
        return Chunk(values, tags, Pieces.joined(lines), Pieces.joined(texts), *map(np.concatenate, arrays))

    def taken(self, rows: Array) -> "Chunk":
        lines, texts = self.lines.taken(rows), self.texts.taken(rows)
        return Chunk(self.values, self.tags[rows], lines, texts, self.flags[rows], self.games[rows], self.entries[rows])

    def records(self) -> list[Record]:
        tags = (tuple(map(self.values.__getitem__, row)) for row in self.tags.tolist())
        numbers = self.flags.tolist(), self.games.tolist(), map(Entry._make, self.entries.tolist())
        return list(map(Record._make, zip(tags, self.lines, self.texts, *numbers, strict=True)))

    def from_the_usual_start(self) -> Games | None:
        """The games with just the columns that indexing needs, unless one has a set-up position."""
        if any(self.values[place] for place in np.unique(self.tags[:, -1]).tolist()):
            return None
        zeros = np.zeros(len(self.lines), np.int32)
        return Games({"id": zeros, "start": zeros, "game": self.games, "flags": self.flags}, self.lines, self.texts)

    @property
    def last_entry(self) -> Entry:
        return Entry(*self.entries[-1].tolist())


def _numbered(values: list[str]) -> tuple[list[str], Array]:
    """The distinct values, and the place of each value among them."""
    places: defaultdict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, values), np.int32, len(values))
    return list(places), numbers
