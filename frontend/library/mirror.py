"""Keeps the library in step with the files that stand for its games: My games, and games that are open in tabs."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from frontend.config.atomic import write_file
from frontend.config.paths import data_folder, opened_folder
from frontend.document.my_games import saved_games, stamp_of
from frontend.library.arrays import Array
from frontend.library.catalogue import MY_GAMES_ID
from frontend.library.chunk import Chunk, Record
from frontend.library.columns import games_of
from frontend.library.games import RATED, Games
from frontend.library.listener import Listener
from frontend.library.listing import each_game
from frontend.library.reading import Reader
from frontend.library.records import Place, Progress
from frontend.library.segment import MOST_GAMES, Segment
from frontend.library.store import Library
from frontend.library.stored_game import StoredGame
from frontend.message import Message, PotezaError
from frontend.rules import rules_for
from frontend.rules.files import open_source
from frontend.rules.formats import usual_format

_FILES_AT_ONCE = 250


class _Known(NamedTuple):
    stamp: str
    collection: int
    ids: list[int]


def _key(path: Path) -> bytes:
    return os.fsencode(path.relative_to(data_folder()).as_posix())


def known_files(library: Library) -> dict[Path, _Known]:
    rows, home = library.catalogue.run("SELECT path, stamp, collection, games FROM files"), data_folder()
    return {home / os.fsdecode(path): _Known(stamp, owner, json.loads(ids)) for path, stamp, owner, ids in rows}


def _note(library: Library, path: Path, stamp: str, collection: int, ids: list[int]) -> None:
    library.catalogue.run("REPLACE INTO files VALUES (?, ?, ?, ?)", (_key(path), stamp, collection, json.dumps(ids)))


def take_in_changes(library: Library, listener: Listener) -> Iterator[None]:
    """Reads the files that are new or changed, oldest first, and forgets those that are gone. Each step is a commit."""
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
        source = open_source(path)
        reader = Reader(source)
        reader.drops_own_tags = True
        return list(reader.records(source.spans()))
    except PotezaError as error:
        listener.problem(error.message)
        return []


def _take_in(library: Library, files: dict[Path, list[Record]], stamps: dict[Path, str]) -> None:
    """A file's games keep their ids, and so their places in the list."""
    with library.changing():
        catalogue, replaced = library.catalogue, list[int]()
        new: dict[int, dict[int, Record]] = {}
        for path, records in files.items():
            row = catalogue.run("SELECT collection, games FROM files WHERE path = ?", (_key(path),)).fetchone()
            collection, ids = (row[0], json.loads(row[1])) if row else (MY_GAMES_ID, [])
            # A library game stays as it was if the file that it was opened from is lost or emptied.
            replaced += ids if collection == MY_GAMES_ID else ids[: len(records)]
            ids = [*ids, *catalogue.new_game_ids(max(0, len(records) - len(ids)))][: len(records)]
            new.setdefault(collection, {}).update(zip(ids, records, strict=True))
            _note(library, path, stamps[path], collection, ids)
            if stamps[path] == str(None):
                catalogue.run("DELETE FROM files WHERE path = ?", (_key(path),))
        added = {collection: list(_games(library, records, collection)) for collection, records in new.items()}
        library.supersede(np.array(replaced, "<i4"))
        library.restore(np.array(replaced, "<i4"))
        for collection, parts in added.items():
            for games in parts:
                library.add(games, collection)
            library.merge_small_segments(collection)


def _games(library: Library, records: dict[int, Record], collection: int) -> Iterator[Games]:
    ids = sorted(records)
    for first in range(0, len(ids), MOST_GAMES):
        games = games_of(Chunk.of([records[number] for number in ids[first : first + MOST_GAMES]]), library.catalogue)
        columns = games.columns
        columns["id"][:] = ids[first : first + MOST_GAMES]
        if library.catalogue.one("SELECT site FROM accounts WHERE collection = ?", collection):
            # The site has said whether a game was rated, and its tags may not.
            for segment, places, rows in library.locate(columns["id"]):
                columns["flags"][places] = (
                    columns["flags"][places] & (255 - RATED) | segment.arrays["flags"][rows] & RATED
                )
        yield games


def place_of(library: Library, game_id: int) -> Place:
    """A game that has no file yet gets one."""
    found = next(each_game(library, np.array([game_id])), None)
    if found is None:
        raise PotezaError("The game is no longer in the library.")
    query = "SELECT files.path, key FROM files, json_each(files.games) WHERE collection = ? AND value = ?"
    row = library.catalogue.run(query, (found[0].collection, game_id)).fetchone()
    path, place = (data_folder() / os.fsdecode(row[0]), row[1]) if row else (None, 0)
    if path is None or (found[0].collection != MY_GAMES_ID and not path.exists()):
        path, place = _write_out(library, *found), 0
    source = open_source(path)
    if (entry := next((one for at, one in enumerate(source.entries()) if at == place), None)) is None:
        raise source.no_game()
    return Place(path, entry)


def _write_out(library: Library, segment: Segment, row: int) -> Path:
    """The file is named after the collection, since a tab shows its name."""
    catalogue, game_id, stored = library.catalogue, int(segment.ids[row]), StoredGame.in_segment(segment, row)
    name = re.sub(r"[^\w -]", "_", catalogue.one("SELECT name FROM collections WHERE id = ?", segment.collection))[:50]
    folder: Path = opened_folder() / catalogue.one("SELECT uuid FROM facts") / str(game_id)
    path = folder / (name + usual_format(rules_for(stored.rules_name)).suffixes[0])
    with library.changing():
        write_file(path, stored.text())
        _note(library, path, str(stamp_of(path)), segment.collection, [game_id])
    return path


def my_files(library: Library, ids: Array) -> list[Path]:
    """The files of My games that hold some of these games. It refuses one that holds other games too."""
    files = {path: known.ids for path, known in known_files(library).items() if known.collection == MY_GAMES_ID}
    own = set(np.intersect1d(ids, [number for held in files.values() for number in held]).tolist())
    chosen = [path for path, held in files.items() if own.intersection(held)]
    if shared := next((path for path in chosen if not own.issuperset(files[path])), None):
        raise PotezaError("{file} holds other games too, so it was not deleted.", file=shared.name)
    return chosen
