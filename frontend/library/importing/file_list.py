"""A plain file is listed as a library of its own, in a scratch folder. Its games stay in the file."""

from collections.abc import Iterable, Iterator

from frontend.game.files import Entry
from frontend.jobs.progress import Progress
from frontend.library import compiling, processes, threads
from frontend.library.compiled import loader
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.columns import games_of
from frontend.library.importing.databases import scan_database
from frontend.library.importing.jobs import Batch, keep_freed_memory, rare_garbage_collection
from frontend.library.importing.outline import outline_of
from frontend.library.importing.portions import span_groups
from frontend.library.importing.reading import Reader, Span
from frontend.library.importing.scanning import scan
from frontend.library.listener import Listener
from frontend.library.querying.listing import each_game
from frontend.library.requests import SMALL_FILE_BYTES
from frontend.library.storing.arrays import Array
from frontend.library.storing.games import ANNOTATED, DAMAGED
from frontend.library.storing.segment import MOST_GAMES
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message
from frontend.rules.source import Source


def list_file(library: Library, source: Source, listener: Listener) -> None:
    """Reading the moves, for openings, lengths and positions, can take long. So chess is first listed without."""
    reader, size, is_chess = Reader(source), source.path.stat().st_size, source.rules.family == "chess"
    collection = library.catalogue.collection_to_add_to("file")

    def commit(batch: Batch) -> None:
        if batch.games:
            chunk = Chunk.joined(batch.chunks)
            usual = chunk.from_the_usual_start() if loader.is_loaded() else None
            indexing = threads.at_once(library.index_of, usual) if usual else None
            with library.changing():
                games = games_of(chunk, library.catalogue)
                games.columns.update(id=chunk.entries[:, 0].astype("<i4"), place=chunk.entries)
                has_notes = (
                    games.columns["flags"] & (ANNOTATED | DAMAGED) != 0
                )  # Only a search for comments reads texts.
                index = indexing.result() if indexing else None
                library.put(games._replace(texts=chunk.texts.only(has_notes)), collection, index)
            listener.committed()

    def outline() -> None:
        for games in outline_of(source):
            with library.changing():
                library.put(games, collection)
            listener.committed()
            listener.progress(Progress(Message("Listing the games…"), int(games.columns["place"][-1, 2]) / size))

    def take(chunks: Iterable[Chunk], doing: Message) -> None:
        batch = Batch()
        for chunk in chunks:
            batch.add(chunk)
            listener.progress(Progress(doing, chunk.last_entry.end / size))
            if batch.is_due or not library.segments:
                commit(batch)
                batch = Batch()
        commit(batch)

    def tags_of(spans: Iterable[Span]) -> Iterator[Chunk]:
        for group in span_groups(spans):
            if records := [record for span in group if (record := reader.tags_alone(*span))]:
                yield Chunk.of(records)
            if not source.is_database and compiling.new_kernels():
                return  # They read whole games faster than Python reads tags.

    with rare_garbage_collection(), processes.allowed():
        games = source.likely_games if is_chess else 0
        if is_large_text := is_chess and size > SMALL_FILE_BYTES and not source.is_database:
            outline()
        compiling.begin_for(games)
        if games > MOST_GAMES:
            keep_freed_memory()
        for problem in source.problems():
            listener.problem(problem)
        if source.is_database:
            take(tags_of((entry, b"") for entry in source.entries()), Message("Listing the games…"))
        elif is_large_text and not loader.is_ready():
            take(tags_of(source.spans()), Message("Listing the games…"))
        read = scan_database if source.is_database else scan
        take(read(reader, loader.kernels(games) if is_chess else None), Message("Reading the moves…"))
        for omission in source.omissions():
            listener.remark(omission)


def entries_of(library: Library, ids: Array) -> Iterator[Entry]:
    return (Entry(*segment.arrays["place"][row].tolist()) for segment, row in each_game(library, ids))


def games_in(source: Source, entries: Iterable[Entry]) -> Iterator[StoredGame]:
    records = Reader(source).records((entry, source.bytes_of(entry)) for entry in entries)
    return (StoredGame(one.line, one.text, one.flags, one.game) for one in records)
