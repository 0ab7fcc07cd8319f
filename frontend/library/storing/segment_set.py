"""The segments that a catalogue names, and the changes that can be made to them."""

import contextlib
import json
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from frontend.library import threads
from frontend.library.indexing.fingerprints import build_fingerprints
from frontend.library.indexing.index import Index, build_index
from frontend.library.indexing.openings import opening_table
from frontend.library.indexing.popular import build_popular
from frontend.library.places import CATALOGUE, SEGMENT_SUFFIX
from frontend.library.storing import ledger, serials
from frontend.library.storing.arrays import Array, DamageError
from frontend.library.storing.catalogue import MY_GAMES_ID, Catalogue, Kind
from frontend.library.storing.games import RATED, Games
from frontend.library.storing.lines import Starts
from frontend.library.storing.links import link_of, links_in
from frontend.library.storing.segment import (
    MOST_GAMES,
    NAME_COLUMNS,
    About,
    Context,
    Segment,
    move_arrays,
    text_blocks,
    write_segment,
)

_MERGED_AT_ONCE = 8
_LARGEST_MERGED_TEXTS = 2**20


class SegmentSet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.catalogue = Catalogue(folder / CATALOGUE)
        self.starts = Starts(self.catalogue)
        self.segments: list[Segment] = []
        self.unreadable: set[Path] = set()
        """The files that the catalogue names, and that are missing, damaged or of version 1."""
        self.dropped: list[Path] = []
        """The files that the current change takes out of the library."""
        self.written: list[Path] = []
        """The files that the current change has made."""

    def reload(self) -> None:
        """Opens the files inside a transaction, so that no writer can remove one meanwhile."""
        with self.catalogue.transaction(writes=False):
            query = "SELECT file, collection, superseded_rows FROM segments ORDER BY rowid"
            known, self.segments = {one.path.name: one for one in self.segments}, []
            deleted = serials.joined(*self.catalogue.column("SELECT games FROM deletions"))
            rows = self.catalogue.run(query).fetchall()
            self.unreadable &= {self.folder / row[0] for row in rows}
            for file, collection, superseded in rows:
                if self.folder / file in self.unreadable:
                    continue
                try:
                    segment = known.get(file) or Segment(self.folder / file, collection)
                    is_hidden = (
                        serials.are_in(segment.serials, deleted) if deleted else np.zeros(len(segment.ids), bool)
                    )
                except DamageError as error:
                    self.unreadable.add(error.path)
                    continue
                segment.superseded = np.frombuffer(superseded, "<u2")
                is_hidden[segment.superseded] = True
                segment.visible = ~is_hidden if is_hidden.any() else None
                self.segments.append(segment)

    def files(self) -> list[Path]:
        """Returns the files of the games, and the ledger if there is one."""
        names = self.catalogue.column("SELECT file FROM segments UNION ALL SELECT ledger FROM facts WHERE ledger != ''")
        return [self.folder / name for name in names]

    def new_path(self) -> Path:
        self.written.append(self.folder / f"{secrets.token_hex(8)}{SEGMENT_SUFFIX}")
        return self.written[-1]

    def deleted_ids(self) -> Array:
        deleted = serials.joined(*self.catalogue.column("SELECT games FROM deletions"))
        return serials.ids_of(self.present(serials.unpacked(deleted)))

    def locate(self, ids: Array) -> Iterator[tuple[Segment, Array, Array]]:
        """Each segment that has some of the games, with their places in `ids` and their rows."""
        ranges = [(segment.first_id, segment.last_id + 1) for segment in self.segments]
        for segment, (start, end) in zip(self.segments, np.searchsorted(np.sort(ids), ranges).tolist(), strict=True):
            if start < end:
                places, rows = segment.find(ids)
                if len(rows):
                    yield segment, places, rows

    def serials_of(self, ids: Array) -> Array:
        """Returns the serials of those games that exist."""
        return np.concatenate([np.zeros(0, "<i8"), *(one.serials[rows] for one, _, rows in self.locate(ids))])

    def present(self, wanted: Array) -> Array:
        """Returns those of some serials whose games exist, deleted or not."""
        return wanted[np.isin(wanted, self.serials_of(serials.ids_of(wanted)))]

    def is_synced(self, collection: int) -> bool:
        return bool(self.catalogue.one("SELECT 1 FROM accounts WHERE collection = ?", collection))

    def indexes_of(
        self, games: Games, arrays: dict[str, Array], index: Index | None = None
    ) -> tuple[dict[str, Array], Array]:
        """Returns the arrays that are made from the games, and each game's place in the opening table."""
        index = index or build_index(arrays, self.starts)
        popular = build_popular(arrays | index.arrays, self.starts)
        return index.arrays | popular | build_fingerprints(games), index.openings

    def index_of(self, games: Games) -> Index:
        """The part of `add` that needs no names but those of set-up positions. Without those, any thread may do it."""
        return build_index(games.columns | move_arrays(games), self.starts)

    def put(self, games: Games, collection: int, index: Index | None = None) -> None:
        """Stores games whose ids ascend. One whose id exists replaces that game, and is no longer deleted."""
        columns, is_synced = games.columns, self.is_synced(collection)
        columns["batch"] = np.full(len(games.lines), 1 + secrets.randbelow(2**31 - 1), "<i4")
        replaced = list(self.locate(columns["id"]))
        for segment, places, rows in replaced:
            columns["batch"][places] = segment.arrays["batch"][rows]
            if is_synced:  # The site has said whether a game was rated, and its tags may not.
                was_rated = segment.arrays["flags"][rows] & RATED
                columns["flags"][places] = columns["flags"][places] & (255 - RATED) | was_rated
                links = {link_of(games.texts[place]) for place in places.tolist()}
                ledger.add_gone_links(self.catalogue, collection, links_in(segment, rows) - links)
        if replaced:
            self._undelete(serials.serials_of(columns))
            self.supersede(columns["id"])
        self.add(games, collection, index)
        if games.lines:
            self.catalogue.run("UPDATE collections SET is_removed = 0 WHERE id = ?", (collection,))

    def add(self, games: Games, collection: int, index: Index | None = None, generation: int = 0) -> None:
        """Writes a segment of games that have their serials, and of which the library has no other version."""
        if not games.lines:
            return
        arrays = games.columns | move_arrays(games)
        blocks = threads.at_once(text_blocks, games)
        indexes, openings = self.indexes_of(games, arrays, index)
        arrays |= {"opening": self._opening_ids(openings)} | indexes
        catalogue, path = self.catalogue, self.new_path()
        about = About(
            catalogue.one("SELECT uuid FROM facts"),
            generation or catalogue.new_generation(),
            len(games.lines),
            catalogue.collection_name(collection),
            catalogue.run("SELECT site, name FROM accounts WHERE collection = ?", (collection,)).fetchone(),
        )
        write_segment(path, about, self._context(arrays, collection), blocks.result(), arrays)
        self.register(path, collection, serials.serials_of(arrays), about.generation)

    def register(self, path: Path, collection: int, held: Array, generation: int, superseded: bytes = b"") -> None:
        """Makes a segment's file part of the library. `held` are the serials of its games."""
        row = path.name, collection, superseded, serials.packed(held), generation
        self.catalogue.run("INSERT INTO segments VALUES (?, ?, ?, ?, ?)", row)
        self.reload()

    def _context(self, arrays: dict[str, Array], collection: int) -> Context:
        used = np.flatnonzero(np.bincount(np.concatenate([arrays[name] for name in NAME_COLUMNS])))
        query = (
            "SELECT DISTINCT files.path, stamp, games FROM files, json_each(games)"
            " WHERE value IN (SELECT value FROM json_each(?))"
        )
        files = self.catalogue.run(query, (json.dumps(arrays["id"].tolist()),)) if collection == MY_GAMES_ID else ()
        return Context(self.catalogue.names(used.tolist()), list(files))

    def _opening_ids(self, places: Array) -> Array:
        used, inverse = np.unique(places, return_inverse=True)
        names = [opening_table().names[place] if place else "" for place in used.tolist()]
        return np.array(self.catalogue.name_ids(Kind.OPENING, names), "<i4")[inverse]

    def supersede(self, ids: Array) -> None:
        """The stored versions of these games stop counting."""
        for segment, _, rows in list(self.locate(ids)):
            superseded = np.union1d(segment.superseded, rows).astype("<u2")
            if len(superseded) == len(segment.ids):
                self.drop(segment.path)
            else:
                query = "UPDATE segments SET superseded_rows = ? WHERE file = ?"
                self.catalogue.run(query, (superseded.tobytes(), segment.path.name))
        self.reload()

    def forget(self, ids: Array) -> None:
        """Takes games out of the library for good, so that no recovery brings them back."""
        ledger.add_gone(self.catalogue, serials.packed(self.serials_of(ids)))
        self.supersede(ids)

    def _undelete(self, wanted: Array) -> None:
        for number, games in self.catalogue.run("SELECT id, games FROM deletions").fetchall():
            if serials.are_in(wanted, games).any():
                left = serials.packed(np.setdiff1d(serials.unpacked(games), wanted))
                self.catalogue.run("UPDATE deletions SET games = ? WHERE id = ?", (left, number))

    def rewrite(self, segments: list[Segment]) -> None:
        """Makes one segment of some, with new indexes and without their superseded rows."""
        games = Games.joined([segment.games(segment.current_rows()) for segment in segments])
        for segment in segments:
            self.drop(segment.path)
        self.add(games, segments[0].collection)

    def merge_small_segments(self, collection: int) -> None:
        """Joins segments of like size, so that there are few of them and no game is rewritten often."""
        by_size: dict[int, list[Segment]] = {}
        for segment in self.segments:
            is_small = len(segment.ids) * _MERGED_AT_ONCE <= MOST_GAMES
            text_bytes = segment.arrays.places["texts"][1][0]
            if segment.collection == collection and is_small and text_bytes < _LARGEST_MERGED_TEXTS:
                by_size.setdefault((len(segment.ids).bit_length() - 1) // 3, []).append(segment)
        for alike in by_size.values():
            if len(alike) >= _MERGED_AT_ONCE:
                self.rewrite(alike[:_MERGED_AT_ONCE])

    def drop(self, path: Path) -> None:
        """Takes a segment out of the library. Its file is removed when the change has been committed."""
        self.catalogue.run("DELETE FROM segments WHERE file = ?", (path.name,))
        self.dropped.append(path)


def remove_files(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with contextlib.suppress(OSError):
            path.unlink()
