"""Moving the library to another folder, finding it there, and starting a new one."""

import contextlib
import shutil
from pathlib import Path

from frontend.config import settings as keys
from frontend.config.atomic import replacing, write_file
from frontend.config.copies import COPIES_FOLDER, copies_of
from frontend.config.paths import data_folder
from frontend.config.settings import Settings
from frontend.jobs.progress import Progress
from frontend.library.listener import Listener
from frontend.library.places import (
    CATALOGUE,
    MOVED_NOTE,
    UNFINISHED_SUFFIX,
    holds_library,
    is_away,
    is_cut_off_copy,
    leave_note,
)
from frontend.library.storing.arrays import sync_folder
from frontend.library.storing.segment_set import remove_files
from frontend.library.storing.store import Library, start_library
from frontend.message import Message, PotezaError


def use_folder(folder: Path) -> None:
    """Makes the settings name a folder as the library's."""
    settings, problems = Settings(), list[Message]()
    settings.on_problem.append(problems.append)
    settings[keys.LIBRARY_FOLDER] = str(folder)
    if problems and Settings()[keys.LIBRARY_FOLDER] != str(folder):
        raise PotezaError("{problem}", problem=problems[0])


def start_anew(folder: Path) -> Path:
    """Starts an empty library in the place of one that is away, and returns its folder.

    That is always in the user's own folder, so that nothing is written where a drive may come back.
    """
    if not is_away(folder):
        raise PotezaError("{folder} holds a library already.", folder=folder)
    own = data_folder() / "library"
    if own.is_symlink() and not own.exists():
        own = data_folder() / "new-library"
    start_library(own)
    use_folder(own)
    return own


def move_library(library: Library, target: Path, listener: Listener) -> None:
    """The old files go only when the copy is whole. A note stays behind, which any other Poteza follows."""
    target = target.absolute()
    if target.name != target.name.rstrip():  # The settings would lose that space, and with it the library.
        raise PotezaError("A folder for the library cannot have a space at the end of its name.")
    if holds_library(target) and not is_cut_off_copy(target, library.folder):
        raise PotezaError("{folder} holds a library already.", folder=target)
    with library.changing():
        source, paths = library.folder, library.files()
        _copy(paths, library.catalogue.contents(), target, listener)
        leave_note(source, target)
    use_folder(target)
    library.close()
    remove_files(old := [source / CATALOGUE, *paths, *copies_of(source / CATALOGUE)])
    with contextlib.suppress(OSError):
        (source / COPIES_FOLDER).rmdir()
    if any(path.exists() for path in old):  # Windows keeps the files that another process has open.
        listener.remark(Message("The old copy in {folder} could not be removed.", folder=source))


def _copy(paths: list[Path], catalogue: bytes, target: Path, listener: Listener) -> None:
    """The files get their names only when all are there, so that a copy which is cut off is no library."""
    for done, path in enumerate(paths):
        listener.progress(Progress(Message("Moving the library…"), done / len(paths)))
        with path.open("rb") as old, replacing(target / f"{path.name}{UNFINISHED_SUFFIX}", lock=False) as new:
            shutil.copyfileobj(old, new)
    write_file(target / f"{CATALOGUE}{UNFINISHED_SUFFIX}", catalogue, lock=False)
    for name in (*(path.name for path in paths), CATALOGUE):
        (target / f"{name}{UNFINISHED_SUFFIX}").replace(target / name)
    (target / MOVED_NOTE).unlink(missing_ok=True)
    sync_folder(target)
