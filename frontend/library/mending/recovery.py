"""Bringing the catalogue and the files of the library's folder back into agreement, and saying what was done."""

import contextlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from frontend.config.copies import set_aside
from frontend.jobs.progress import Progress
from frontend.library.importing.jobs import kernels_for, rare_garbage_collection
from frontend.library.listener import Listener
from frontend.library.mending import adoption, salvage, version_1
from frontend.library.mending.catalogue_recovery import newest_copy
from frontend.library.records import RECOVERED_COLLECTION
from frontend.library.storing import ledger, serials
from frontend.library.storing.arrays import Array, DamageError, MappedArrays
from frontend.library.storing.catalogue import MY_GAMES_ID, Catalogue
from frontend.library.storing.links import AFTER_LOSS
from frontend.library.storing.segment import Segment
from frontend.library.storing.segment_set import SegmentSet
from frontend.message import Message

_USUAL_GAME_BYTES = 400
_MOST_NAMED = 3


class _Listed(NamedTuple):
    """What the catalogue says of a segment."""

    collection: int
    superseded: bytes
    serials: bytes | None
    generation: int


class _Harm(NamedTuple):
    path: Path
    collection: int
    kept: Path | None
    """Where the damaged file has been set aside. It is `None` if the file is missing."""
    expected: _Listed | None
    """What the file should have held, if that is known."""
    unread: int | None
    """How many of its games could not be read, if that is known."""
    players: list[str]


class Recovery:
    """Runs inside one change of the library."""

    def __init__(self, library: SegmentSet, listener: Listener) -> None:
        self._library = library
        self._catalogue = library.catalogue
        self._listener = listener
        self._harms: list[_Harm] = []
        self._found = Counter[int]()
        """For each collection, how many games have come from files that the catalogue did not name."""
        self._handled: set[Path] = set()
        """The dropped files that have been set aside, or that need not be."""
        self._left_out: dict[Path, Array] = {}
        """For each sound file of version 1, the serials of the games that its catalogue called superseded."""
        self._has_newer_ledger = False

    def run(self, strays: list[Path], lacks_ledger: bool) -> None:
        library, catalogue = self._library, self._catalogue
        query = "SELECT collection, superseded_rows, serials, generation FROM segments WHERE file = ?"
        listed = {path: _Listed(*catalogue.run(query, (path.name,)).fetchone()) for path in sorted(library.unreadable)}
        last_game = catalogue.one("SELECT last_game FROM facts")
        for path in listed:
            library.drop(path)
        library.reload()
        self._note_losses_of_copy(listed)
        unsound = self._take_sound_files(strays, lacks_ledger)
        present = [path for path in (*listed, *unsound) if path.exists()]
        # A file of version 1 has no generation, so the order in which they were written stands in for it.
        generations = {path: rank for rank, path in enumerate(sorted(present, key=lambda one: one.stat().st_mtime), 1)}
        if present:
            kernels_for(sum(path.stat().st_size for path in present) // _USUAL_GAME_BYTES, self._listener)
        self._harms += [
            _Harm(path, one.collection, None, one, None, []) for path, one in listed.items() if not path.exists()
        ]
        for done, path in enumerate(present):
            if path in listed:
                self._rescue(path, listed[path], generations[path], done / len(present))
        if any(one.serials is None for one in listed.values()) and not self._harms:
            # Version 1 kept no list of the games that are gone for good.
            ever = np.arange(1, last_game + 1)
            ledger.add_gone(catalogue, serials.packed(np.setdiff1d(ever, library.present(ever))))
        for done, path in enumerate(present):
            if path not in listed:
                self._rescue(path, None, generations[path], done / len(present))
        self._settle()
        self._report()

    @contextlib.contextmanager
    def _newer_copy(self, counter: str) -> Iterator[Catalogue | None]:
        """Yields the catalogue's latest copy, if a counter among its facts shows that it is ahead of the catalogue."""
        query = f"SELECT uuid, {counter} FROM facts"
        if not (contents := newest_copy(self._catalogue.path)):
            yield None
            return
        with contextlib.closing(Catalogue(None)) as copy:
            copy.load(contents)
            (uuid, count), (own_uuid, own_count) = (one.run(query).fetchone() for one in (copy, self._catalogue))
            yield copy if uuid == own_uuid and count > own_count else None

    def _note_losses_of_copy(self, listed: dict[Path, _Listed]) -> None:
        """An older catalogue does not miss a later file, but a copy of the catalogue does."""
        query = (
            "SELECT file, name, superseded_rows, serials, generation FROM segments JOIN collections ON id = collection"
        )
        with self._newer_copy("generation") as copy:
            for file, name, *facts in copy.run(query).fetchall() if copy else ():
                if (path := self._library.folder / file) not in listed and not path.exists():
                    collection = self._catalogue.stored_collection(name)
                    self._harms.append(_Harm(path, collection, None, _Listed(collection, *facts), None, []))

    def _take_sound_files(self, strays: list[Path], lacks_ledger: bool) -> list[Path]:
        """Takes in the ledgers and then the segments, the newest first. Returns the files that have to be rewritten."""
        ledgers, segments, unsound = [], [], []
        for path in strays:
            try:
                arrays = MappedArrays(path)
                if ledger.is_ledger(arrays):
                    ledgers.append((arrays.about["generation"], path, ledger.read_ledger(arrays)))
                elif arrays.is_intact():
                    segments.append(Segment(path, 0))
                else:
                    unsound.append(path)
            except DamageError:
                unsound.append(path)
        self._take_ledgers(sorted(ledgers), lacks_ledger)
        for segment in sorted(segments, key=lambda one: one.first_id):  # The collections keep their order.
            segment.collection = adoption.collection_of(self._library, segment.about)
        for segment in sorted(segments, key=lambda one: -one.about.generation):
            if (count := adoption.adopt(self._library, segment)) is None:
                unsound.append(segment.path)
            elif count:
                self._found[segment.collection] += count
            else:
                self._library.dropped.append(segment.path)
        return unsound

    def _take_ledgers(self, ledgers: list[tuple[int, Path, ledger.Ledger]], lacks_ledger: bool) -> None:
        library, catalogue = self._library, self._catalogue
        own = library.folder / catalogue.one("SELECT ledger FROM facts")
        for generation, path, found in ledgers:
            is_newer = generation > catalogue.one("SELECT ledger_generation FROM facts")
            ledger.take_over(catalogue, found, is_newer)
            if is_newer:
                replaced, path = path, library.folder / catalogue.one("SELECT ledger FROM facts")
                query = "UPDATE facts SET ledger = ?, ledger_generation = ?, generation = max(generation, ?)"
                catalogue.run(query, (replaced.name, generation, generation))
                self._has_newer_ledger = True
            library.dropped.append(path)
            self._handled.add(path)
        if lacks_ledger and own.is_file():
            set_aside(own)
        if lacks_ledger and not self._has_newer_ledger:
            catalogue.run("UPDATE facts SET ledger = ''")  # The end of the change writes a new one.
            library.dropped.append(own)
            self._handled.add(own)
            self._listener.remark(
                Message(
                    "The library's record of deletions, {file}, was damaged or missing, and has been written again.",
                    file=own,
                )
            )
        has_copied = self._take_ledger_of_copy()
        gone = catalogue.one("SELECT gone FROM facts")
        for segment in list(library.segments) if ledgers or has_copied else ():
            rows = segment.current_rows()
            library.supersede(segment.ids[rows[serials.are_in(segment.serials[rows], gone)]])

    def _take_ledger_of_copy(self) -> bool:
        """If the catalogue is an older one and the ledger is lost, a copy of the catalogue still has the deletions."""
        catalogue = self._catalogue
        with self._newer_copy("ledger_generation") as copy:
            if copy is None:
                return False
            generation = copy.one("SELECT ledger_generation FROM facts")
            ledger.take_over(catalogue, ledger.ledger_in(copy), is_newer=True)
        catalogue.run("UPDATE facts SET ledger_generation = ?, generation = max(generation, ?)", (generation,) * 2)
        self._has_newer_ledger = True
        return True

    def _rescue(self, path: Path, listed: _Listed | None, generation: int, share: float) -> None:
        library, is_old = self._library, version_1.is_of_version_1(path)
        doing = Message("Bringing the library to its new format…") if is_old else Message("Mending the library…")
        self._listener.progress(Progress(doing, share))
        with rare_garbage_collection():
            left = version_1.read_segment(path) if is_old else salvage.read_segment(path)
            superseded = set(np.frombuffer(listed.superseded if listed else b"", "<u2").tolist())
            whole = [one for one in left.rescued if one.is_whole and one.row not in superseded]
            collection = listed.collection if listed else self._collection_for(left)
            count = adoption.rewrite(library, whole, collection, left.about.generation if left.about else generation)
        if not listed:
            self._found[collection] += count
            library.dropped.append(path)
        self._handled.add(path)
        if not left.is_intact:
            unread = sorted(set(range(left.size)) - superseded - {one.row for one in whole})
            expected = None if is_old else listed
            players = salvage.players_in(path, unread[:_MOST_NAMED])
            count_unread = len(unread) if left.size or left.about else None
            self._harms.append(_Harm(path, collection, set_aside(path), expected, count_unread, players))
        elif not listed and count < len(whole):
            set_aside(path, ".replaced")
        if is_old and left.is_intact and superseded and collection != MY_GAMES_ID:
            self._left_out[path] = np.array([one.serial for one in left.rescued if one.row in superseded], "<i8")
        if left.is_doubtful:
            name = self._catalogue.collection_name(collection)
            self._listener.problem(
                Message("A game of {collection} may be altered, since {file} was damaged.", collection=name, file=path)
            )

    def _collection_for(self, left: salvage.Salvage) -> int:
        if left.about and left.about.games:
            return adoption.collection_of(self._library, left.about)
        ids = serials.ids_of(self._library.present(np.array([one.serial for one in left.rescued], "<i8")))
        known = next((segment.collection for segment, _, _ in self._library.locate(ids)), None)
        return known or self._catalogue.stored_collection(RECOVERED_COLLECTION)

    def _settle(self) -> None:
        """Makes the catalogue's other tables agree with the games that there now are."""
        library, catalogue = self._library, self._catalogue
        own = [segment.ids[segment.current_rows()] for segment in library.segments if segment.collection == MY_GAMES_ID]
        stored = set(np.concatenate([np.zeros(0, "<i4"), *own]).tolist())
        for path, games in catalogue.run("SELECT path, games FROM files").fetchall():
            if not stored.issuperset(ids := json.loads(games)):  # The file is read again, and its games get new ids.
                catalogue.run("DELETE FROM files WHERE path = ?", (path,))
            else:
                stored.difference_update(ids)
        library.supersede(np.array(sorted(stored), "<i4"))
        for path in set(library.dropped) - self._handled:
            with contextlib.suppress(DamageError):  # Such a file is missing.
                if not adoption.holds_nothing_more(library, Segment(path, 0)):
                    set_aside(path, ".replaced")
        for path, left_out in self._left_out.items():
            if len(library.present(left_out)) < len(left_out):  # No checksum proves that those games were deleted.
                set_aside(path, ".replaced")
        changed = {*self._found, *(harm.collection for harm in self._harms)}
        for collection in changed:  # The next sync or import looks at every game again.
            catalogue.run(
                "UPDATE accounts SET state = ? WHERE collection = ?", (json.dumps({AFTER_LOSS: True}), collection)
            )
            catalogue.run("DELETE FROM site_games WHERE collection = ?", (collection,))
        catalogue.run_many("DELETE FROM imports WHERE collection = ?", ((harm.collection,) for harm in self._harms))
        shown = [MY_GAMES_ID, *{segment.collection for segment in library.segments if segment.count}]
        catalogue.run_many("UPDATE collections SET is_removed = 0 WHERE id = ?", ((number,) for number in shown))
        if self._found or self._has_newer_ledger:
            query = "UPDATE collections SET is_removed = id NOT IN (SELECT value FROM json_each(?))"
            catalogue.run(query, (json.dumps(shown),))

    def _lost(self, harm: _Harm) -> int | None:
        """Counts the games that a harm has cost. A game of which only an older version is left counts too."""
        if harm.expected is None or harm.expected.serials is None:
            return harm.unread
        held = serials.unpacked(harm.expected.serials)
        held = np.delete(held[np.argsort(serials.ids_of(held))], np.frombuffer(harm.expected.superseded, "<u2"))
        is_lost = ~serials.are_in(held, self._catalogue.one("SELECT gone FROM facts"))
        for segment, places, rows in self._library.locate(serials.ids_of(held)):
            if segment.about.generation >= harm.expected.generation:
                is_lost[places] &= segment.serials[rows] != held[places]
        return int(np.count_nonzero(is_lost))

    def _report(self) -> None:
        if count := self._found.total() - self._found[MY_GAMES_ID]:
            self._listener.remark(
                Message(
                    "Games that the library's catalogue did not list have been taken in from their files: {count}",
                    count=count,
                )
            )
        elif self._has_newer_ledger:
            self._listener.remark(Message("The library's catalogue was out of date, and has been brought up to date."))
        for harm in self._harms:
            lost = self._lost(harm)
            if lost != 0 and harm.collection != MY_GAMES_ID:
                self._listener.problem(self._loss(harm, lost))
            elif harm.kept:
                self._listener.remark(
                    Message("{file} was damaged, and has been mended. No game is lost.", file=harm.path)
                )

    def _loss(self, harm: _Harm, lost: int | None) -> Message:
        values = {"file": harm.path, "kept": harm.kept, "count": "?" if lost is None else lost}
        values["collection"] = self._catalogue.collection_name(harm.collection)
        if not harm.kept:
            loss = Message(
                "{file} is missing. Games of {collection} that are lost until it is put back: {count}.", **values
            )
        elif harm.players:
            loss = Message(
                "{file} was damaged, and is kept as {kept}. Games of {collection} that are lost: {count},"
                " beginning with {players}.",
                players="; ".join(harm.players),
                **values,
            )
        else:
            loss = Message(
                "{file} was damaged, and is kept as {kept}. Games of {collection} that are lost: {count}.", **values
            )
        if self._library.is_synced(harm.collection):
            return Message("{problem} {advice}", problem=loss, advice=Message("The next sync fetches them again."))
        advice = Message("Importing their file again adds only what is missing.")
        return Message("{problem} {advice}", problem=loss, advice=advice)
