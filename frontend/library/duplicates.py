"""Finds which new games a collection has already, and which it has in a longer or a shorter form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from frontend.library.arrays import Array
from frontend.library.fingerprints import PAIRING, fingerprints
from frontend.library.games import ANNOTATED, DAMAGED, Games
from frontend.library.segment import Arrays, Segment, line_of
from frontend.library.stored_game import StoredGame
from frontend.rules.formats import write_game

_SIEVE_BITS = 21
_LARGEST_GROUP = 200
"""Games without names or dates all have one pairing. In so large a group, only equal main lines are compared."""


class _Member(NamedTuple):
    line: bytes
    row: int
    segment: Segment | None
    """It is `None` for a new game."""


class Findings(NamedTuple):
    duplicates: list[int]
    doubles: list[int]
    """Both lists hold rows of the new games."""


def find_duplicates(games: Games, segments: Sequence[Segment]) -> Findings:
    findings = Findings([], [])
    for members in _groups(games, segments):
        members.sort(key=attrgetter("line"))
        kept = [list(alike) for _, alike in groupby(members, attrgetter("line"))]
        for alike in kept:
            if len(alike) > 1:
                repeats = set(_repeats(alike, games))
                findings.duplicates.extend(one.row for one in repeats)
                alike[:] = (one for one in alike if one not in repeats)
        # In sorted order, a line that is cut short stands just before one that goes on from it.
        for shorter, longer in pairwise(kept):
            if shorter[0].line and longer[0].line.startswith(shorter[0].line):
                findings.doubles.extend(sorted(one.row for one in shorter + longer if one.segment is None)[-1:])
    return Findings(sorted(findings.duplicates), sorted(set(findings.doubles)))


def _groups(games: Games, segments: Sequence[Segment]) -> Iterator[list[_Member]]:
    """The games that share start, players and date. In each group the stored ones come first."""
    prints = fingerprints(games)
    pairings, inverse, counts = np.unique(prints >> 32, return_inverse=True, return_counts=True)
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


def _with_pairings(segment: Segment, pairings: Array, prints: Array, is_near: Array) -> tuple[Array, Array]:
    """Returns the segment's rows that have one of the pairings, and the places of those pairings.

    `is_near` says which top bits the pairings have. It rules most rows out before any is looked up.
    """
    stored = segment.arrays["fingerprints"]
    near = np.flatnonzero(is_near.take((stored >> (64 - _SIEVE_BITS)).view(np.int64)))
    stored = stored[near]
    places = np.searchsorted(pairings, stored >> 32) % len(pairings)
    hits = np.flatnonzero(pairings[places] == stored >> 32)
    if (is_crowded := np.bincount(places[hits])[places[hits]] > _LARGEST_GROUP).any():
        hits = hits[~is_crowded | np.isin(stored[hits], prints)]
    rows = segment.arrays["fingerprint_rows"][near[hits]]
    return rows if segment.visible is None else rows[segment.visible[rows]], places[hits]


def _repeats(alike: list[_Member], games: Games) -> Iterator[_Member]:
    """Of games with one main line, the new ones whose annotations an earlier one has too."""
    stored = [
        StoredGame.in_segment(one.segment, one.row) if one.segment else StoredGame.in_memory(games, one.row)
        for one in alike
    ]
    is_plain = not any(one.flags & (ANNOTATED | DAMAGED) for one in stored)
    is_one_text = len({one.stored_text.strip() for one in stored}) == 1
    seen: set[object] = set()
    for member, game in zip(alike, stored, strict=True):
        annotations = None if is_plain or is_one_text else _annotations(game)
        if annotations in seen and member.segment is None:
            yield member
        seen.add(annotations)


def _annotations(stored: StoredGame) -> object:
    if stored.flags & DAMAGED:
        return tuple(stored.text().split())
    game = stored.game()
    game.tags = {"Result": "*"}
    return write_game(game)
