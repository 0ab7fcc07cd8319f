"""Finds which new games a collection has already, which ones finish a stored game, and which are probable doubles."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from frontend.library.importing.sameness import Compared, are_probably_one, holds_all_of
from frontend.library.indexing.fingerprints import PAIRING, fingerprints, pairing_hashes
from frontend.library.storing.arrays import Array, Arrays
from frontend.library.storing.games import Games
from frontend.library.storing.segment import Segment, line_of
from frontend.library.storing.stored_game import StoredGame

_SIEVE_BITS = 21
_LARGEST_GROUP = 200
"""Games without names or dates all have one pairing. In so large a group, only equal main lines are compared."""
_MOST_COMPARED = 30
"""Each new game is compared closely with so many others at most. One with the same text is always found."""


class _Member(NamedTuple):
    line: bytes
    row: int
    segment: Segment | None
    """It is `None` for a new game."""


class Findings(NamedTuple):
    duplicates: dict[int, int]
    """The rows of the new games that can be dropped, each with the id of a stored game that holds it, or 0."""
    finished: dict[int, list[int]]
    """The rows of the new games that finish stored ones, each with the ids of those."""
    doubles: set[int]
    """The rows of the new games that are probable doubles."""


def find_duplicates(games: Games, segments: Sequence[Segment]) -> Findings:
    findings = Findings({}, {}, set())
    for members in _groups(games, segments):
        for family in _families(members):
            if len(family) > 1 and any(one.segment is None for one in family):
                _compare(family, games, findings)
    findings.doubles.difference_update(findings.duplicates)
    return findings


def _families(members: list[_Member]) -> Iterator[list[_Member]]:
    """Divides games so that those whose main lines are equal, or of which one goes on from another, stay together."""
    family: list[_Member] = []
    for _, alike in groupby(sorted(members, key=attrgetter("line")), attrgetter("line")):
        same = list(alike)
        # In sorted order, a line that is cut short stands just before those that go on from it.
        if family and not same[0].line.startswith(family[0].line):
            yield family
            family = []
        family += same
    yield family


def _compare(family: list[_Member], games: Games, findings: Findings) -> None:
    def stored_id(member: _Member) -> int:
        return int(member.segment.ids[member.row]) if member.segment else 0

    kept: defaultdict[bytes, dict[_Member, Compared]] = defaultdict(dict)
    texts: dict[tuple[bytes, bytes], _Member] = {}
    for member in sorted(family, key=lambda one: (one.segment is None, one.row)):
        game = Compared(
            StoredGame.in_segment(member.segment, member.row)
            if member.segment
            else StoredGame.in_memory(games, member.row)
        )
        text = game.line, game.stored.stored_text.strip()
        if member.segment is None:
            near = [] if text in texts else _near(kept, game.line)
            if holder := texts.get(text) or next((one for one, other in near if holds_all_of(other, game)), None):
                findings.duplicates[member.row] = stored_id(holder)
                continue
            for one, other in near:
                if game.is_finished and not other.is_finished and holds_all_of(game, other):
                    del kept[one.line][one]
                    if one.segment:
                        findings.finished.setdefault(member.row, []).append(stored_id(one))
                    else:
                        findings.duplicates[one.row] = 0
                elif bool(one.line) == bool(game.line) and are_probably_one(game, other):
                    findings.doubles.add(member.row)
        kept[game.line][member] = game
        texts[text] = member


def _near(kept: dict[bytes, dict[_Member, Compared]], line: bytes) -> list[tuple[_Member, Compared]]:
    """Returns the latest games with the same line, and some with a longer or a shorter one."""
    near = list(islice(reversed(kept.get(line, {}).items()), _MOST_COMPARED))
    for other, games in islice(kept.items(), _LARGEST_GROUP):
        if other != line and (other.startswith(line) or line.startswith(other)):
            near += islice(games.items(), max(0, 2 * _MOST_COMPARED - len(near)))
    return near


def _groups(games: Games, segments: Sequence[Segment]) -> Iterator[list[_Member]]:
    """The games that share start, players and date. In each group the stored ones come first."""
    prints = functools.cache(lambda: fingerprints(games))
    pairings, inverse, counts = np.unique(pairing_hashes(games), return_inverse=True, return_counts=True)
    is_near = np.zeros(1 << _SIEVE_BITS, bool)
    is_near[pairings >> (32 - _SIEVE_BITS)] = True
    groups: defaultdict[tuple[int, ...], list[_Member]] = defaultdict(list)
    is_shared = counts > 1
    for segment in segments:
        rows, places = _with_pairings(segment, pairings, prints, is_near)
        is_shared[places] = True
        for row, pairing in _pairings(segment.arrays, rows):
            groups[pairing].append(_Member(line_of(segment.arrays, row).tobytes(), row, segment))
        segment.arrays.release_pages()
    for row, pairing in _pairings(games.columns, np.flatnonzero(is_shared[inverse])):
        groups[pairing].append(_Member(games.lines[row], row, None))
    return (members for members in groups.values() if len(members) > 1)


def _pairings(columns: Arrays, rows: Array) -> Iterator[tuple[int, tuple[int, ...]]]:
    return zip(rows.tolist(), zip(*(columns[name][rows].tolist() for name in PAIRING), strict=True), strict=True)


def _with_pairings(
    segment: Segment, pairings: Array, prints: Callable[[], Array], is_near: Array
) -> tuple[Array, Array]:
    """Returns the segment's rows that have one of the pairings, and the places of those pairings.

    `is_near` says which top bits the pairings have. It rules most rows out before any is looked up.
    """
    stored = segment.arrays["fingerprints"]
    near = np.flatnonzero(is_near.take((stored >> (64 - _SIEVE_BITS)).view(np.int64)))
    stored = stored[near]
    places = np.searchsorted(pairings, stored >> 32) % len(pairings)
    hits = np.flatnonzero(pairings[places] == stored >> 32)
    if (is_crowded := np.bincount(places[hits])[places[hits]] > _LARGEST_GROUP).any():
        hits = hits[~is_crowded | np.isin(stored[hits], prints())]
    rows = segment.arrays["fingerprint_rows"][near[hits]]
    return rows if segment.visible is None else rows[segment.visible[rows]], places[hits]
