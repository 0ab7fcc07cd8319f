"""Keeps the library in step with the files that stand for its games: My games, and what is saved from tabs."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from frontend.config.paths import data_folder
from frontend.document.my_games import saved_games, stamp_of
from frontend.jobs.progress import Progress
from frontend.library.importing import opened
from frontend.library.importing.chunk import Chunk, Record
from frontend.library.importing.columns import games_of
from frontend.library.importing.reading import records_in
from frontend.library.listener import Listener
from frontend.library.querying.listing import each_game
from frontend.library.records import Place
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.segment import MOST_GAMES
from frontend.library.storing.store import Library
from frontend.message import Message, PotezaError
from frontend.rules.files import open_source

_FILES_AT_ONCE = 250


class _Known(NamedTuple):
    stamp: str
    ids: list[int]


def _key(path: Path) -> bytes:
    return os.fsencode(path.relative_to(data_folder()).as_posix())


def known_files(library: Library) -> dict[Path, _Known]:
    rows, home = library.catalogue.run("SELECT path, stamp, games FROM files"), data_folder()
    return {home / os.fsdecode(path): _Known(stamp, json.loads(ids)) for path, stamp, ids in rows}


def take_in_changes(library: Library, listener: Listener) -> Iterator[None]:
    """Reads the files that are new or changed, oldest first, and forgets those that are gone. Each step is a commit."""
    yield from opened.take_in_saves(library, listener)
    known = known_files(library)
    stamps = {path: str(stamp_of(path)) for path in (*reversed(saved_games()), *known)}
    changed = [path for path, stamp in stamps.items() if path not in known or known[path].stamp != stamp]
    gone = [path for path in changed if stamps[path] == str(None)]
    if gone:
        _take_in(library, {path: [] for path in gone}, stamps)
        yield
    changed = [path for path in changed if stamps[path] != str(None)]
    for first in range(0, len(changed), _FILES_AT_ONCE):
        listener.progress(Progress(Message("Reading My games…"), first / len(changed)))
        _take_in(library, {path: _records(path, listener) for path in changed[first : first + _FILES_AT_ONCE]}, stamps)
        yield


def _records(path: Path, listener: Listener) -> list[Record]:
    try:
        return records_in(path)
    except PotezaError as error:
        listener.problem(error.message)
        return []


def _take_in(library: Library, files: dict[Path, list[Record]], stamps: dict[Path, str]) -> None:
    """A file's games keep their ids, and so their places in the list."""

    def take_in() -> None:
        catalogue, dropped, new = library.catalogue, list[int](), dict[int, Record]()
        for path, records in files.items():
            ids = json.loads(catalogue.one("SELECT games FROM files WHERE path = ?", _key(path)) or "[]")
            dropped += ids[len(records) :]
            ids = [*ids, *catalogue.new_game_ids(max(0, len(records) - len(ids)))][: len(records)]
            new.update(zip(ids, records, strict=True))
            catalogue.run("REPLACE INTO files VALUES (?, ?, ?)", (_key(path), stamps[path], json.dumps(ids)))
            if stamps[path] == str(None):
                catalogue.run("DELETE FROM files WHERE path = ?", (_key(path),))
        library.supersede(np.array(dropped, "<i4"))
        ids = sorted(new)
        for first in range(0, len(ids), MOST_GAMES):
            games = games_of(Chunk.of([new[number] for number in ids[first : first + MOST_GAMES]]), catalogue)
            games.columns["id"][:] = ids[first : first + MOST_GAMES]
            library.put(games, MY_GAMES_ID)
        library.merge_small_segments(MY_GAMES_ID)

    library.change(take_in)


def place_of(library: Library, game_id: int) -> Place:
    """A game that has no file yet gets one."""
    found = next(each_game(library, np.array([game_id])), None)
    if found is None:
        raise PotezaError("The game is no longer in the library.")
    query = "SELECT files.path, key FROM files, json_each(files.games) WHERE value = ?"
    row = library.catalogue.run(query, (game_id,)).fetchone() if found[0].collection == MY_GAMES_ID else None
    path, place = (data_folder() / os.fsdecode(row[0]), row[1]) if row else (opened.file_of(library, *found), 0)
    source = open_source(path)
    if (entry := next((one for at, one in enumerate(source.entries()) if at == place), None)) is None:
        raise source.no_game()
    return Place(path, entry)


def my_files(library: Library, ids: Array) -> list[Path]:
    """The files of My games that hold some of these games. It refuses one that holds other games too."""
    files = {path: known.ids for path, known in known_files(library).items()}
    own = set(np.intersect1d(ids, [number for held in files.values() for number in held]).tolist())
    chosen = [path for path, held in files.items() if own.intersection(held)]
    if shared := next((path for path in chosen if not own.issuperset(files[path])), None):
        raise PotezaError("{file} holds other games too, so it was not deleted.", file=shared.name)
    return chosen
