"""Listing the games that a collection probably has twice, and saying how they differ."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from frontend.jobs.progress import Progress
from frontend.library.importing.sameness import Compared, are_probably_one
from frontend.library.listener import Listener
from frontend.library.querying.listing import rows_of
from frontend.library.records import Double
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.games import ANNOTATED, DAMAGED
from frontend.library.storing.segment import Segment, line_of
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message
from frontend.text.words import words_of

_NEIGHBOURS = 30
"""A game is compared with so many of those that follow it in its group, in the order of their dates."""
_FEWEST_TELLING_PLIES = 20
"""Games this long with the same moves are compared even if their names are spelt differently."""


class _Candidate(NamedTuple):
    date: int
    id: int
    players: tuple[int, int]
    line: bytes
    segment: Segment
    row: int

    def compared(self) -> Compared:
        return Compared(StoredGame.in_segment(self.segment, self.row))


def probable_doubles(library: Library, collection: str, listener: Listener) -> list[Double]:
    """Returns pairs of games within one collection. No game is in two pairs, and My games are left out."""
    only = library.catalogue.collection(collection) if collection else None
    collections = defaultdict(list)
    for segment in library.segments:
        if segment.collection != MY_GAMES_ID and only in (None, segment.collection):
            collections[segment.collection].append(segment)
    found, paired = [], set[int]()
    compared = functools.lru_cache(2 * _NEIGHBOURS + 2)(_Candidate.compared)
    for done, segments in enumerate(collections.values()):
        for group in _groups(segments):
            listener.progress(Progress(Message("Looking for doubles…"), done / len(collections)))
            for place, one in enumerate(group):
                for other in group[place + 1 : place + 1 + _NEIGHBOURS]:
                    if not paired & {one.id, other.id} and _are_alike(library, one, other, compared):
                        paired |= {one.id, other.id}
                        found.append(_double(library, *sorted((one, other), key=lambda game: game.id)))
    return sorted(found, key=lambda double: double.games[0].id)


def are_doubles(library: Library, one: tuple[Segment, int], other: tuple[Segment, int]) -> bool:
    """Whether two games, each given by its segment and row, are probably one."""
    return _are_alike(library, _candidate(*one), _candidate(*other), _Candidate.compared)


def _groups(segments: list[Segment]) -> Iterator[list[_Candidate]]:
    """Yields the games with the same players and first moves, and then those with the same moves."""
    parts = []
    for place, segment in enumerate(segments):
        arrays, rows = segment.arrays, segment.rows()
        rows = rows[arrays["flags"][rows] & DAMAGED == 0]
        checksums = np.zeros(len(segment.ids), np.int64)
        checksums[arrays["fingerprint_rows"]] = arrays["fingerprints"] & 0xFFFF_FFFF
        offsets = arrays["move_offsets"].astype(np.int64)
        lengths = offsets[rows + 1] - offsets[rows]
        first_moves = np.append(arrays["moves"], 0)[offsets[rows]] * (lengths > 0)
        named = (arrays[name][rows] for name in ("game", "start", "first", "second"))
        parts.append(
            np.array([np.full(len(rows), place), rows, lengths, checksums[rows], first_moves, *named], np.int64)
        )
    games = np.concatenate(parts, axis=1)
    long_games = games[:, games[2] >= _FEWEST_TELLING_PLIES]
    for table, keys in ((games, games[4:]), (long_games, long_games[[3, 5, 6]])):
        for columns in _with_equal(keys):
            places = table[:2, columns].T.tolist()
            yield sorted((_candidate(segments[place], row) for place, row in places), key=lambda one: one[:2])


def _with_equal(keys: Array) -> Iterator[Array]:
    """Yields each set of two or more columns whose keys are all equal."""
    order = np.lexsort(keys)
    bounds = [0, *(np.flatnonzero(np.diff(keys[:, order]).any(axis=0)) + 1).tolist(), len(order)]
    return (order[start:end] for start, end in pairwise(bounds) if end - start > 1)


def _candidate(segment: Segment, row: int) -> _Candidate:
    date, first, second = (int(segment.arrays[name][row]) for name in ("date", "first", "second"))
    return _Candidate(
        date, int(segment.ids[row]), (first, second), line_of(segment.arrays, row).tobytes(), segment, row
    )


def _are_alike(
    library: Library, one: _Candidate, other: _Candidate, compared: Callable[[_Candidate], Compared]
) -> bool:
    if not (one.line.startswith(other.line) or other.line.startswith(one.line)):
        return False
    dates = ((date // 10_000, date // 100 % 100, date % 100) for date in (one.date, other.date))
    if any(own and theirs and own != theirs for own, theirs in zip(*dates, strict=True)):
        return False
    if one.players != other.players:
        names = library.catalogue.texts(one.players + other.players)
        if not all(
            _may_be_one(names[own], names[theirs]) for own, theirs in zip(one.players, other.players, strict=True)
        ):
            return False
    return are_probably_one(compared(one), compared(other))


def _may_be_one(name: str, other: str) -> bool:
    """Whether two names differ only in accents, order, or words that are left out or cut short, as in "Novak, A"."""
    shorter, longer = sorted((words_of(name), words_of(other)), key=lambda words: len("".join(words)))
    return bool(set(shorter) & set(longer)) and all(any(own.startswith(word) for own in longer) for word in shorter)


def _double(library: Library, one: _Candidate, other: _Candidate) -> Double:
    games = one.compared(), other.compared()
    first, second = rows_of(library, np.array([one.id, other.id]))
    differences: list[tuple[Message, str, str]] = []
    if first.plies != second.plies:
        differences.append((Message("Half-moves"), str(first.plies), str(second.plies)))
    for name in games[0].tags | games[1].tags:
        if (own := games[0].tags.get(name, "")) != (theirs := games[1].tags.get(name, "")):
            differences.append((Message("{name}", name=name), own, theirs))
    if any(game.stored.flags & ANNOTATED for game in games):
        counts = [_counts(game) for game in games]
        titles = Message("Moves with notes"), Message("Moves in variations")
        differences += [row for row in zip(titles, *counts, strict=True) if row[1:] != ("0", "0")]
    return Double((first, second), differences)


def _counts(compared: Compared) -> tuple[str, str]:
    game = compared.game
    nodes = [game.root, *game.root.descendants()]
    return str(sum(any(node.notes) for node in nodes)), str(len(nodes) - len(game.main_line))
