"""Decides which files a backup holds, and takes each store as it is at one moment."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from frontend.backup.manifest import CONFIG, DATA, OF_THIS_COMPUTER, OUTSIDE
from frontend.backup.secrets import Secrets
from frontend.config import tab_list
from frontend.config.copies import COPIES_FOLDER
from frontend.config.paths import DATA_NAMES, config_folder, data_folder, to_config, training_folder
from frontend.config.sqlite import UNREADABLE, Sqlite
from frontend.config.tab_list import TabList, last_tab_list
from frontend.game_specs import database_of
from frontend.library.listener import Listener
from frontend.message import unreadable
from frontend.scan.books.store import store_path
from frontend.training.database import Database, is_stored
from frontend.training.deck import has_deck
from frontend.training.people import USER, Decks, people
from frontend.training.puzzles import Puzzles
from frontend.training.repertoires import last_contents, make_paths_relative, repertoires

Files = dict[str, Path | bytes]
"""Each file's name in the backup, with its path or its contents."""

_TAKEN_APART = ("library", "training", "windows", "reading")
_NOT_NEEDED = (COPIES_FOLDER, "error.log", "opening-names.json")
_LOCK_OR_UNFINISHED = re.compile(r"\..+\.(?:lock|tmp)")


def plain_files(left_out: set[Path], listener: Listener) -> Files:
    """Returns all files of the user's folder but the stores that need care. Paths in `left_out` have no links."""

    def walk(path: Path, name: str, follows_link: bool) -> Iterator[tuple[str, Path]]:
        if _LOCK_OR_UNFINISHED.fullmatch(path.name) or Path(os.path.realpath(path)) in left_out:
            return
        try:
            if path.is_file():
                yield name, path
            elif path.is_dir() and (follows_link or not path.is_symlink()):
                for inner in sorted(path.iterdir()):
                    yield from walk(inner, f"{name}/{inner.name}", False)
        except OSError as error:
            listener.problem(unreadable(path, error).message)

    files: Files = {}
    for folder in filter(Path.is_dir, dict.fromkeys((config_folder(), data_folder()))):
        for path in sorted(folder.iterdir()):
            is_data = folder == data_folder() and (path.name in DATA_NAMES or folder != config_folder())
            if path.name not in (*OF_THIS_COMPUTER, *_NOT_NEEDED, *(_TAKEN_APART if is_data else ())):
                # One of Poteza's own folders may be a link to a shared drive. Other links may lead anywhere.
                is_own = path.name in (*DATA_NAMES, "themes")
                files.update(walk(path, f"{DATA if is_data else CONFIG}/{path.name}", is_own))
    return files


def _name_of(path: Path) -> str:
    return f"{DATA}/{path.relative_to(data_folder()).as_posix()}"


def tab_lists(secrets: Secrets) -> Files:
    """Returns each window's tabs. A list has a checksum, so its secrets are blanked out before that is computed."""
    files: Files = {}
    for folder in sorted(data_folder().glob("windows/*")):
        if tabs := last_tab_list(path := folder / tab_list.FILE_NAME):
            files[_name_of(path)] = TabList(*json.loads(secrets.blanked(json.dumps(tabs).encode()))).written()
    return files


def book_files(scratch: Path) -> Files:
    """Copies what is remembered of PDF books into `scratch`. A store that is damaged is taken as it is."""
    if not (path := store_path()).is_file():
        return {}
    try:
        with contextlib.closing(Sqlite(path)) as store:
            store.copy_to(scratch / path.name)
    except UNREADABLE:
        return {_name_of(path): path}
    return {_name_of(path): scratch / path.name}


def training_files(scratch: Path) -> tuple[Files, dict[str, str]]:
    """Copies each database into `scratch`. It also returns where each repertoire outside the user's folder lies."""
    files: Files = {}
    places = {}

    def copy(store: Database) -> None:
        store.copy_to(path := scratch / str(len(files)))
        files[_name_of(store.path)] = path

    if has_deck() or people():
        with contextlib.closing(Decks()) as decks:
            make_paths_relative(decks.own)
            for deck in map(decks.of, (USER, *people())):
                deck.check()
                copy(deck)
            for one in repertoires(decks.own):
                if to_config(one.path) == str(one.path) and one.path.is_file():
                    name = f"{OUTSIDE}/{one.id}/{one.path.name}"
                    if database_of(one.path):  # Its main file is of no use alone, so its games are kept as PGN.
                        files[name := f"{name}.pgn"] = last_contents(decks.own, one)
                    else:
                        files[name] = one.path
                    places[name] = str(one.path)
    if is_stored(training_folder() / "puzzles.sqlite"):
        with contextlib.closing(Puzzles()) as puzzles:
            copy(puzzles)
    return files, places
