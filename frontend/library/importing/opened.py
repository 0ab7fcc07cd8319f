"""The files through which library games are opened in tabs. Only a save by the user changes the library."""

import contextlib
import re
import shutil
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path

import numpy as np

from frontend.config.atomic import write_file
from frontend.config.copies import set_aside
from frontend.config.locks import locked
from frontend.config.paths import opened_folder
from frontend.document.library_saves import RECEIPT, Receipt, digest_of, read_receipt
from frontend.library.importing.adding import add_new
from frontend.library.importing.chunk import Chunk, Record
from frontend.library.importing.columns import games_of
from frontend.library.importing.duplicates import find_duplicates
from frontend.library.importing.reading import records_in
from frontend.library.listener import Listener
from frontend.library.querying.listing import each_game
from frontend.library.storing.arrays import Array
from frontend.library.storing.segment import Segment
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import Message
from frontend.rules import rules_for
from frontend.rules.files import SUFFIXES
from frontend.rules.formats import usual_format

_SUFFIXES = {suffix for own in SUFFIXES.values() for suffix in own}


def _folder(library: Library) -> Path:
    return opened_folder() / str(library.catalogue.one("SELECT uuid FROM facts"))


def _file_in(folder: Path) -> Path | None:
    return next((path for path in sorted(folder.glob("[!.]*")) if path.suffix in _SUFFIXES), None)


def _texts(records: list[Record]) -> list[bytes]:
    return [record.text.strip() for record in records]


def _stem_for(collection: str) -> str:
    return re.sub(r"[^\w -]", "_", collection)[:50]


def _collection_of(library: Library, path: Path) -> int:
    """Returns the collection after which a file is named. It is created if there is none."""
    names = library.catalogue.column("SELECT name FROM collections ORDER BY name != ?, id", path.stem)
    return library.catalogue.stored_collection(next((one for one in names if _stem_for(one) == path.stem), path.stem))


def file_of(library: Library, segment: Segment, row: int) -> Path:
    """Returns a file that holds the game as the library has it. It is named after the collection."""
    stored, folder = StoredGame.in_segment(segment, row), _folder(library) / str(segment.ids[row])
    name = _stem_for(library.catalogue.collection_name(segment.collection))
    path = _file_in(folder) or folder / (name + usual_format(rules_for(stored.rules_name)).suffixes[0])
    text = stored.text().encode()
    with locked(path):
        if path.exists():
            held = _texts(records_in(path, path.read_bytes()))
            if (folder / RECEIPT).exists() or held[:1] == _texts(records_in(path, text))[:1]:
                return path
            set_aside(path, ".bak")  # It is probably just out of date, but nothing proves that.
        write_file(path, text)
    return path


def take_in_saves(library: Library, listener: Listener) -> Iterator[None]:
    """Stores what the user has saved from tabs. Each step is a commit."""
    for receipt in sorted(_folder(library).glob(f"*/{RECEIPT}")):
        path = _file_in(receipt.parent)
        with locked(path or receipt):
            if not receipt.exists():  # Another process has just taken it in.
                continue
            saved = read_receipt(path) if path else None
            if path and saved and receipt.parent.name.isdecimal() and digest_of(path.read_bytes()) == saved.saved:
                if library.change(partial(_take_in, library, path, saved)):
                    listener.problem(
                        Message(
                            "The game in {collection} had been changed elsewhere, so your version was added beside it."
                            " You can merge the two under Probable doubles.",
                            collection=library.catalogue.collection_name(_collection_of(library, path)),
                        )
                    )
            else:
                kept = set_aside(path or receipt)
                listener.problem(
                    Message(
                        "A saved change was damaged before the library took it in. It is kept as {file}.", file=kept
                    )
                )
            receipt.unlink()
        yield


def _take_in(library: Library, path: Path, receipt: Receipt) -> bool:
    """A saved game replaces the one that it was edited from. Returns whether it had to be added beside a newer one."""
    found = next(each_game(library, np.array([int(path.parent.name)])), None)
    if receipt.base is None and not (found and found[1] in found[0].rows()):
        return False  # Nothing proves that this file was saved, so it brings no deleted game back.
    collection = found[0].collection if found else _collection_of(library, path)
    stored = records_in(path, StoredGame.in_segment(*found).text().encode()) if found else []
    before, is_beside = records_in(path, (receipt.base or "").encode()), False
    for place, (old, new) in enumerate(zip_longest(before, records_in(path, path.read_bytes()))):
        if new is None or (old and old.text == new.text):
            continue
        games, game_id = games_of(Chunk.of([new]), library.catalogue), 0
        if old and place == 0:
            game_id = int(path.parent.name) if _texts(stored[:1]) == _texts([old]) else 0
        if old and not game_id:
            game_id = _id_of(library, old, collection)
        if game_id:
            games.columns["id"][:] = game_id
            library.put(games, collection)
        elif add_new(library, games, collection).added and found and place == 0:
            is_beside = True
    library.merge_small_segments(collection)
    return is_beside


def _id_of(library: Library, record: Record, collection: int) -> int:
    """Returns the id of the game with just this text, or 0."""
    own = [segment for segment in library.segments if segment.collection == collection]
    holder = find_duplicates(games_of(Chunk.of([record]), library.catalogue), own).duplicates.get(0, 0)
    found = (StoredGame.in_segment(*one).text().encode() for one in each_game(library, np.array([holder])))
    return holder if any(text.strip() == record.text.strip() for text in found) else 0


def remove_files_of(library: Library, ids: Array) -> None:
    """Removes the files of games that are deleted for good, unless one holds a save."""
    folders = [folder for folder in _folder(library).glob("*") if folder.name.isdecimal()]
    for folder, is_gone in zip(folders, np.isin([int(one.name) for one in folders], ids), strict=True):
        if is_gone and not (folder / RECEIPT).exists():
            with contextlib.suppress(OSError):
                shutil.rmtree(folder)
