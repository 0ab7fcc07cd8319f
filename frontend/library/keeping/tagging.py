"""Giving many of the library's games the same tags, in a way that can be undone."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from frontend.config.locks import locked
from frontend.document.rewriting import Rewriter
from frontend.jobs.progress import Progress
from frontend.library.importing import mirror
from frontend.library.importing.chunk import Chunk, Record
from frontend.library.importing.columns import games_of
from frontend.library.importing.reading import records_in
from frontend.library.listener import Listener
from frontend.library.querying.listing import each_game
from frontend.library.requests import Tagged
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message, PotezaError
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import usual_format
from frontend.rules.source import Source

_GAMES_AT_ONCE = 2000

Tags = dict[str, str]


class Tagger:
    """A file of My games that is open in a tab is left to the window, which would otherwise save the game twice."""

    def __init__(self, library: Library, open_files: list[Path], listener: Listener) -> None:
        self._library, self._open_files, self._listener = library, open_files, listener
        self._left: dict[Path, Tags] = {}
        self._old: dict[int, Tags] = {}

    def set_tags(self, ids: Array, tags: Tags, backup: Path) -> Tagged:
        """The values that the games had are written to `backup`."""
        try:
            return self._run(((number, tags) for number in np.sort(ids).tolist()), len(ids))
        finally:
            backup.write_text(json.dumps(list(self._old.items())), "ascii")

    def restore(self, backup: Path) -> Tagged:
        old = json.loads(backup.read_bytes())
        return self._run(iter(sorted(old)), len(old))

    def _run(self, wanted: Iterator[tuple[int, Tags]], count: int) -> Tagged:
        list(mirror.take_in_changes(self._library, self._listener))
        done = 0
        while batch := dict(islice(wanted, _GAMES_AT_ONCE)):
            self._listener.progress(Progress(Message("Changing the tags…"), done / count))
            for number in self._library.change(partial(self._change_stored, batch)):
                self._attempt(number, partial(self._change_own, number, batch[number]))
            done += len(batch)
        list(mirror.take_in_changes(self._library, self._listener))
        return Tagged(len(self._old), list(self._left.items()))

    def _attempt(self, number: int, change: Callable[[], None]) -> None:
        try:
            change()
        except PotezaError as error:
            self._old.pop(number, None)
            self._listener.problem(
                Message("Game {number} keeps its tags. {problem}", number=number, problem=error.message)
            )

    def _change_stored(self, batch: dict[int, Tags]) -> list[int]:
        """Returns the games that belong to My games, and so have to be changed in their files."""
        library, own, changed = self._library, [], dict[int, dict[int, Record]]()

        def change(number: int, stored: StoredGame, collection: int) -> None:
            path = Path("game" + usual_format(rules_for(stored.rules_name)).suffixes[0])
            source = open_source(path, "utf-8", stored.text().encode())
            records = records_in(path, self._tagged(source, 1, number, batch[number]))
            changed.setdefault(collection, {})[number] = records[0]

        for segment, row in each_game(library, np.array(list(batch))):
            number = int(segment.ids[row])
            if segment.collection == MY_GAMES_ID:
                own.append(number)
            elif row in segment.rows():
                self._attempt(number, partial(change, number, StoredGame.in_segment(segment, row), segment.collection))
        for collection, records in changed.items():
            games = games_of(Chunk.of(list(records.values())), library.catalogue)
            games.columns["id"][:] = list(records)
            library.put(games, collection)
            library.merge_small_segments(collection)
        return own

    def _change_own(self, number: int, tags: Tags) -> None:
        path, entry, *_ = mirror.place_of(self._library, number)
        with locked(path):
            source = open_source(path)
            tagged = self._tagged(source, entry.number, number, tags)
            if path in self._open_files:
                self._left[path] = tags
            else:
                Rewriter(source).replace({entry.number: tagged})

    def _tagged(self, source: Source, place: int, number: int, tags: Tags) -> bytes:
        entry, data = next(islice(source.spans(), place - 1, None))
        old, tagged = source.tags_of(entry, data) or {}, source.with_tags(entry, data, tags)
        self._old.setdefault(number, {name: old.get(name, "") for name in tags})
        return tagged
