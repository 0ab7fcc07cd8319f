"""Deleting games and collections. A deleted game is only hidden, until the library is compacted."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from frontend.config.atomic import unused_name
from frontend.config.paths import games_folder
from frontend.document.my_games import discard
from frontend.jobs.progress import Progress
from frontend.library.importing import mirror, opened
from frontend.library.importing.duplicates import find_duplicates
from frontend.library.listener import Listener
from frontend.library.storing import ledger, serials
from frontend.library.storing.arrays import Array
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.links import links_in
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message, PotezaError


def note_deletion(library: Library, ids: Array, moved: dict[str, str]) -> None:
    """Hides the games, also from a sync. `moved` has the new and old names of deleted files."""
    for collection, links in _links_of(library, ids):
        ledger.add_gone_links(library.catalogue, collection, links)
    query = "INSERT INTO deletions (games, moved_files) VALUES (?, ?)"
    library.catalogue.run(query, (serials.packed(library.serials_of(ids)), json.dumps(moved)))


def _links_of(library: Library, ids: Array) -> Iterator[tuple[int, set[int]]]:
    for segment, _, rows in library.locate(ids):
        if library.is_synced(segment.collection):
            yield segment.collection, links_in(segment, np.sort(rows))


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
        library.change(lambda: note_deletion(library, np.setdiff1d(ids, own_ids), moved))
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
        note_deletion(library, ids, {})
        library.catalogue.run("UPDATE collections SET is_removed = 1 WHERE id = ?", (collection,))
        library.catalogue.run("DELETE FROM imports WHERE collection = ?", (collection,))
    return len(ids)


def _imported_again(library: Library, ids: Array) -> Array:
    """Of some deleted games, those that their collection has got again since, with the very same text."""
    found = [ids[:0]]
    for segment, _, rows in library.locate(ids):
        later = [one for one in library.segments if one.collection == segment.collection and one.last_id > ids.max()]
        if later:
            holders = find_duplicates(segment.games(rows), later).duplicates
            own_rows, others = rows[list(holders)], np.array(list(holders.values()), "<i4")
            for other, places, other_rows in library.locate(others):
                is_same = [
                    StoredGame.in_segment(segment, row) == StoredGame.in_segment(other, other_row)
                    for row, other_row in zip(own_rows[places].tolist(), other_rows.tolist(), strict=True)
                ]
                found.append(segment.ids[own_rows[places]][np.array(is_same) & (others[places] > ids.max())])
    return np.concatenate(found)


def undo_deletion(library: Library, listener: Listener) -> int:
    """Brings back what was last deleted. Returns the number of games."""
    with library.changing():
        last = library.catalogue.run("SELECT id, games, moved_files FROM deletions ORDER BY id DESC").fetchone()
        if last is None:
            raise PotezaError("There is no deletion to undo.")
        ids, folder = serials.ids_of(library.present(serials.unpacked(last[1]))), games_folder()
        moved = {folder / "deleted" / Path(now).name: Path(old) for now, old in json.loads(last[2]).items()}
        again = _imported_again(library, ids)
        library.catalogue.run("DELETE FROM deletions WHERE id = ?", (last[0],))
        for collection, links in _links_of(library, ids):
            ledger.set_gone_links(
                library.catalogue, collection, ledger.gone_links(library.catalogue, collection) - links
            )
        library.forget(again)
        for segment, _, _ in library.locate(ids):
            library.catalogue.run("UPDATE collections SET is_removed = 0 WHERE id = ?", (segment.collection,))
        present = list(filter(Path.exists, moved))
        for path in present:
            path.rename(unused_name(folder, moved[path].stem, moved[path].suffix))
    list(mirror.take_in_changes(library, listener))
    return len(ids) - len(again) + len(present)


def compact(library: Library, listener: Listener) -> None:
    """Frees the space of deleted games. Their deletion can then no longer be undone."""
    with library.changing():
        ids = library.deleted_ids()
        # This covers the deleted games of a file that is missing just now, too.
        ledger.add_gone(library.catalogue, serials.joined(*library.catalogue.column("SELECT games FROM deletions")))
        library.supersede(ids)
        library.catalogue.run("DELETE FROM deletions")
    opened.remove_files_of(library, ids)
    paths = [segment.path for segment in library.segments if len(segment.superseded)]
    for done, path in enumerate(paths):
        listener.progress(Progress(Message("Freeing space…"), done / len(paths)))
        library.rewrite_file(path)
