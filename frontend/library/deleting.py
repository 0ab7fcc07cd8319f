"""Deleting games and collections. A deleted game is only hidden, until the library is compacted."""

import json
from pathlib import Path

import numpy as np

from frontend.config.atomic import unused_name
from frontend.config.paths import games_folder
from frontend.document.my_games import discard
from frontend.library import mirror
from frontend.library.arrays import Array
from frontend.library.catalogue import MY_GAMES_ID
from frontend.library.duplicates import find_duplicates
from frontend.library.listener import Listener
from frontend.library.records import Progress
from frontend.library.store import Library
from frontend.message import Message, PotezaError


def _note(library: Library, ids: Array, moved: dict[str, str]) -> None:
    query = "INSERT INTO deletions (games, moved_files) VALUES (?, ?)"
    library.catalogue.run(query, (ids.astype("<i4").tobytes(), json.dumps(moved)))


def delete_games(library: Library, ids: Array, listener: Listener) -> int:
    """The files of My games move to `games/deleted/`. Returns the number of games."""
    own = [ids[places] for segment, places, _ in library.locate(ids) if segment.collection == MY_GAMES_ID]
    own_ids, moved = np.concatenate([ids[:0], *own]), {}
    files = mirror.my_files(library, own_ids)
    try:
        for done, path in enumerate(filter(Path.exists, files)):
            listener.progress(Progress(Message("Deleting…"), done / len(files)))
            moved[discard(path).name] = path.name
    finally:
        with library.changing():
            _note(library, np.setdiff1d(ids, own_ids), moved)
    list(mirror.take_in_changes(library, listener))
    return len(ids)


def remove_collection(library: Library, name: str) -> int:
    """Returns its number of games."""
    with library.changing():
        collection = library.catalogue.collection(name)
        if collection == MY_GAMES_ID:
            raise PotezaError(
                "My games cannot be removed. Its games are your own files, in {folder}.", folder=games_folder()
            )
        own = [segment.ids[segment.rows()] for segment in library.segments if segment.collection == collection]
        ids = np.concatenate([np.zeros(0, "<i4"), *own])
        _note(library, ids, {})
        library.catalogue.run("UPDATE collections SET is_removed = 1 WHERE id = ?", (collection,))
        library.catalogue.run("DELETE FROM imports WHERE collection = ?", (collection,))
    return len(ids)


def _imported_again(library: Library, ids: Array) -> Array:
    """Of some deleted games, those that their collection has got again since."""
    found = [ids[:0]]
    for segment, _, rows in library.locate(ids):
        later = [one for one in library.segments if one.collection == segment.collection and one.last_id > ids.max()]
        if later:
            found.append(segment.ids[rows[find_duplicates(segment.games(rows), later).duplicates]])
    return np.concatenate(found)


def undo_deletion(library: Library, listener: Listener) -> int:
    """Brings back what was last deleted. Returns the number of games."""
    with library.changing():
        last = library.catalogue.run("SELECT id, games, moved_files FROM deletions ORDER BY id DESC").fetchone()
        if last is None:
            raise PotezaError("There is no deletion to undo.")
        ids, folder = np.frombuffer(last[1], "<i4"), games_folder()
        moved = {folder / "deleted" / Path(now).name: Path(old) for now, old in json.loads(last[2]).items()}
        present = list(filter(Path.exists, moved))
        for path in present:
            path.rename(unused_name(folder, moved[path].stem, moved[path].suffix))
        again = _imported_again(library, ids)
        library.catalogue.run("DELETE FROM deletions WHERE id = ?", (last[0],))
        library.supersede(again)
        for segment, _, _ in library.locate(ids):
            library.catalogue.run("UPDATE collections SET is_removed = 0 WHERE id = ?", (segment.collection,))
    list(mirror.take_in_changes(library, listener))
    return len(ids) - len(again) + len(present)


def compact(library: Library, listener: Listener) -> None:
    """Frees the space of deleted games. Their deletion can then no longer be undone."""
    with library.changing():
        library.supersede(library.deleted_ids())
        library.catalogue.run("DELETE FROM deletions")
    paths = [segment.path for segment in library.segments if len(segment.superseded)]
    for done, path in enumerate(paths):
        listener.progress(Progress(Message("Freeing space…"), done / len(paths)))
        library.rewrite_file(path)
