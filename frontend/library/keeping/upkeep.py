"""Listing, checking, rebuilding and moving a library."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from frontend.game_specs import SPEC_OF_CODE
from frontend.jobs.progress import Progress
from frontend.library.importing.jobs import kernels_for
from frontend.library.indexing.openings import opening_table
from frontend.library.listener import Listener
from frontend.library.places import CATALOGUE
from frontend.library.records import Collection, Overview
from frontend.library.storing.arrays import DamageError
from frontend.library.storing.catalogue import MY_GAMES_ID, Kind
from frontend.library.storing.segment import NAME_COLUMNS, Segment, move_arrays
from frontend.library.storing.store import Library
from frontend.message import Message
from frontend.text.words import folded


def overview(library: Library) -> Overview:
    counts, games = Counter[int](), set[int]()
    for segment in library.segments:
        counts[segment.collection] += segment.count
        codes = segment.arrays["game"] if segment.visible is None else segment.arrays["game"][segment.visible]
        games |= {code for code in SPEC_OF_CODE if code in codes}
    rows = library.catalogue.run(
        "SELECT id, collections.name, site, accounts.name FROM collections LEFT JOIN accounts ON collection = id"
        " WHERE NOT is_removed ORDER BY id != ?, id",
        (MY_GAMES_ID,),
    )
    collections = [Collection(name, counts[number], site and (site, user)) for number, name, site, user in rows]
    can_undo = bool(library.catalogue.one("SELECT count(*) FROM deletions"))
    return Overview(
        collections,
        tuple(SPEC_OF_CODE[code].name for code in sorted(games)),
        can_undo,
        library.catalogue.one("SELECT uuid FROM facts"),
    )


def _player_words(library: Library) -> set[tuple[str, int]]:
    names = library.catalogue.run("SELECT id, text FROM names WHERE kind = ?", (Kind.PLAYER,))
    return {(word, number) for number, text in names for word in folded(text).split()}


def check(library: Library, listener: Listener) -> Iterator[Message]:
    """Yields what is wrong. Every checksum is verified, and every index is built again from the games and compared."""
    catalogue, path = library.catalogue, library.folder / CATALOGUE
    with catalogue.transaction(writes=False):
        library.reload()
        verdict = catalogue.one("PRAGMA integrity_check")
        has_words = _player_words(library) == set(catalogue.run("SELECT word, name FROM player_words"))
        name_ids = np.array([0, *catalogue.column("SELECT id FROM names")])
    if verdict != "ok":
        yield Message("{file} is damaged: {reason}.", file=path, reason=verdict)
    if not has_words:
        yield _wrong_index(path)
    yield from (DamageError(file).message for file in sorted(library.unreadable))
    kernels_for(sum(len(segment.ids) for segment in library.segments), listener)
    for done, segment in enumerate(library.segments):
        listener.progress(Progress(Message("Checking…"), done / len(library.segments)))
        if not (stored := segment.arrays).is_intact():
            yield DamageError(segment.path).message
            continue
        has_names = all(np.isin(stored[name], name_ids).all() for name in NAME_COLUMNS)
        if not (has_names and _compare_indexes(library, segment)[0]):
            yield _wrong_index(segment.path)
        stored.release_pages()
    if kept := sorted(library.folder.glob("*.damaged")):
        listener.remark(Message("Files that were damaged earlier are kept, such as {file}.", file=kept[-1]))


def _compare_indexes(library: Library, segment: Segment) -> tuple[bool, bool]:
    """Builds a segment's indexes again. Returns whether they are as stored, and whether its openings' names are."""
    games, stored = segment.games(np.arange(len(segment.ids))), segment.arrays
    built, openings = library.indexes_of(games, games.columns | move_arrays(games))
    pairs = set(zip(openings.tolist(), stored["opening"].tolist(), strict=True))
    texts, names = library.catalogue.texts(number for _, number in pairs), opening_table().names
    return (
        all(name in stored.places and np.array_equal(stored[name], array) for name, array in built.items()),
        all(texts.get(number) == (names[place] if place else "") for place, number in pairs),
    )


def _wrong_index(path: Path) -> Message:
    return Message("An index in {file} is wrong. To mend it, type: poteza library rebuild", file=path)


def rebuild(library: Library, listener: Listener) -> None:
    """Mends every damaged file, builds every index again, and rewrites the files in which one differs."""
    for path in [segment.path for segment in library.segments if not segment.arrays.is_intact()]:
        library.mend(path)
    with library.changing():
        library.catalogue.run("DELETE FROM player_words")
        library.catalogue.run_many("INSERT INTO player_words VALUES (?, ?)", sorted(_player_words(library)))
    kernels_for(sum(len(segment.ids) for segment in library.segments), listener)
    # Only the paths are held, since Windows cannot remove the file of a segment that is still referred to.
    for done, path in enumerate(paths := [segment.path for segment in library.segments]):
        listener.progress(Progress(Message("Rebuilding the indexes…"), done / len(paths)))
        if not all(_has_right_indexes(library, segment) for segment in library.segments if segment.path == path):
            library.rewrite_file(path)


def _has_right_indexes(library: Library, segment: Segment) -> bool:
    is_right = all(_compare_indexes(library, segment))
    segment.arrays.release_pages()
    return is_right
