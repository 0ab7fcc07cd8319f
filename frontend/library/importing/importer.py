"""Importing files into a collection. Each batch is one commit, which also notes how far each file has got.

Three batches are under way at once: other threads read one and index another, while the main thread commits the third.
"""

from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from frontend.jobs.progress import Progress
from frontend.library import compiling, processes, threads
from frontend.library.compiled import loader
from frontend.library.importing.adding import Added, add_new
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.columns import games_of
from frontend.library.importing.input_reading import Start, read_inputs
from frontend.library.importing.inputs import Input, find_inputs
from frontend.library.importing.jobs import Batch, keep_freed_memory, rare_garbage_collection, remark_on_absence
from frontend.library.indexing.index import Index
from frontend.library.listener import Listener
from frontend.library.records import ImportReport
from frontend.library.storing.segment import MOST_GAMES
from frontend.library.storing.store import Library
from frontend.message import Message
from frontend.required import required


class _Closed(NamedTuple):
    """A batch that takes no more games."""

    chunk: Chunk
    names: list[Path]
    reached: dict[str, int]
    indexing: Future[Index] | None


class Importer:
    def __init__(self, library: Library, collection: str, listener: Listener) -> None:
        self._library = library
        self._listener = listener
        self._collection = library.change(lambda: library.catalogue.collection_to_add_to(collection))
        self._report = ImportReport(
            library.catalogue.one("SELECT name FROM collections WHERE id = ?", self._collection)
        )
        self._batch = Batch()
        self._names: list[Path] = []
        """The file of each game in the batch."""
        self._reached: dict[str, int] = {}
        """For each input in the batch, the number of its last game there."""
        self._waiting: list[_Closed] = []
        """The batch that is being indexed, if there is one."""
        self._games = self._bytes_done = self._bytes = 0

    def run(self, paths: Iterable[Path], encoding: str | None = None) -> ImportReport:
        inputs = find_inputs(paths, self._problem)
        self._bytes = sum(one.size for one in inputs)
        chess_games = sum(one.likely_games for one in inputs if one.may_be_chess)
        if chess_games > MOST_GAMES:
            keep_freed_memory()
        remark_on_absence(chess_games, self._listener)
        was_absent, listener = loader.is_absent(), self._listener._replace(problem=self._problem)
        with rare_garbage_collection(), processes.allowed():
            compiling.begin_for(chess_games)
            loader.kernels(chess_games)
            for given, chunks in read_inputs(map(self._start_of, inputs), encoding, listener, self._count_damage):
                for chunk in chunks:
                    self._add(given, chunk)
                self._bytes_done += given.size
            self._close_batch(must_commit=True)
        if not was_absent:
            remark_on_absence(chess_games, self._listener)
        with self._library.changing():
            finished = ((self._collection, one.identity) for one in inputs)
            self._library.catalogue.run_many("DELETE FROM imports WHERE collection = ? AND input = ?", finished)
        return self._report

    def _problem(self, message: Message) -> None:
        self._report = self._report._replace(has_problems=True)
        self._listener.problem(message)

    def _count_damage(self) -> None:
        self._report = self._report._replace(damaged=self._report.damaged + 1)

    def _start_of(self, given: Input) -> Start:
        query = "SELECT games FROM imports WHERE collection = ? AND input = ?"
        return Start(given, self._library.catalogue.one(query, self._collection, given.identity) or 0)

    def _add(self, given: Input, chunk: Chunk) -> None:
        self._batch.add(chunk)
        self._names += [given.name] * len(chunk.lines)
        self._games += len(chunk.lines)
        if given.identity:
            self._reached[given.identity] = chunk.last_entry.number
        done = self._bytes_done + given.bytes_done(chunk.last_entry.end)
        text = Message("Games read: {count}", count=self._games)
        self._listener.progress(Progress(text, done / self._bytes if self._bytes else None))
        if self._batch.is_due:
            self._close_batch(must_commit=self._batch.is_late)
        elif self._waiting and required(self._waiting[0].indexing).done():
            self._commit(self._waiting.pop())

    def _close_batch(self, must_commit: bool) -> None:
        """Commits the batch before this one. This one waits if another thread can index it meanwhile."""
        index = None
        if self._batch.games:
            chunk, self._batch = Chunk.joined(self._batch.chunks), Batch()
            if loader.is_loaded() and (usual := chunk.from_the_usual_start()):
                index = threads.at_once(self._library.index_of, usual)
            self._waiting.append(_Closed(chunk, self._names, self._reached, index))
        while len(self._waiting) > (0 if must_commit or not index else 1):
            self._commit(self._waiting.pop(0))
        self._batch, self._names, self._reached = Batch(), [], {}

    def _commit(self, batch: _Closed) -> None:
        library, chunk, report = self._library, batch.chunk, self._report

        def add() -> Added:
            # A recovery may have renumbered the collections since the import began.
            self._collection = library.catalogue.stored_collection(report.collection)
            indexed = batch.indexing.result if batch.indexing else None
            added = add_new(library, games_of(chunk, library.catalogue), self._collection, indexed)
            library.merge_small_segments(self._collection)
            reached = ((self._collection, *item) for item in batch.reached.items())
            library.catalogue.run_many("REPLACE INTO imports VALUES (?, ?, ?)", reached)
            return added

        added, duplicates, finished, doubles = library.change(add)
        for row in doubles:
            self._listener.remark(
                Message(
                    "{file}, game {game}: a probable double. The collection has a game much like it.",
                    file=batch.names[row],
                    game=int(chunk.entries[row, 0]),
                )
            )
        self._report = report._replace(
            added=report.added + added,
            duplicates=report.duplicates + duplicates,
            finished=report.finished + finished,
            doubles=report.doubles + len(doubles),
        )
        self._listener.committed()
