"""Where the library's files are, also after it has been moved."""

import contextlib
import os
import zlib
from pathlib import Path

from frontend.config import settings as keys
from frontend.config.atomic import write_file
from frontend.config.copies import copies_of
from frontend.config.paths import data_folder, from_config
from frontend.config.settings import Settings
from frontend.message import PotezaError, mark

CATALOGUE = "library.sqlite"
SEGMENT_SUFFIX = ".segment"
MOVED_NOTE = "moved-to.txt"
UNFINISHED_SUFFIX = ".unfinished"
ARCHIVE_SUFFIXES = (".zst", ".gz", ".bz2", ".xz", ".zip")

_NOTE_HEADING = b"Poteza library, moved. Version 1.\n"
_MOST_MOVES = 20


class AwayError(PotezaError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            mark("The library is not in {folder}. If it is on a drive, connect that drive. Nothing has been changed."),
            folder=folder,
        )


def library_folder(settings: Settings) -> Path:
    chosen = settings[keys.LIBRARY_FOLDER]
    return followed(from_config(chosen) if chosen else data_folder() / "library")


def leave_note(folder: Path, target: Path) -> None:
    """Tells every Poteza that still looks in `folder` where the library has gone."""
    are_own = folder.is_relative_to(data_folder()) and target.is_relative_to(data_folder())
    write_file(folder / MOVED_NOTE, _NOTE_HEADING + os.fsencode(os.path.relpath(target, folder) if are_own else target))


def followed(folder: Path) -> Path:
    """Returns the folder to which the library has been moved from this one, or else this one."""
    for _ in range(_MOST_MOVES):
        try:
            place = (folder / MOVED_NOTE).read_bytes().partition(b"\n")[2].strip()
            folder = Path(os.path.normpath(folder / os.fsdecode(place.replace(b"\0", b""))))
        except (OSError, UnicodeError):  # On Windows, not all bytes make a name.
            break
    return folder


def holds_library(folder: Path) -> bool:
    """Whether the folder has a library's files, even if its catalogue is lost."""
    with contextlib.suppress(OSError):
        catalogue = folder / CATALOGUE
        return bool(catalogue.exists() or any(folder.glob(f"*{SEGMENT_SUFFIX}")) or copies_of(catalogue))
    return False


def is_cut_off_copy(target: Path, source: Path) -> bool:
    """Whether a move from `source` was killed while it gave the copied files their names in `target`."""
    with contextlib.suppress(OSError):
        if (target / f"{CATALOGUE}{UNFINISHED_SUFFIX}").exists() and not (target / CATALOGUE).exists():
            return holds_library(source) and not target.samefile(source)
    return False


def _sign_of(folder: Path) -> Path:
    """Returns the empty file that says that games have been seen in a folder."""
    name = folder.relative_to(data_folder()) if folder.is_relative_to(data_folder()) else folder
    return data_folder() / "known-libraries" / f"{zlib.crc32(os.fsencode(name.as_posix())):08x}"


def remember(folder: Path) -> None:
    """Notes that the folder has games, so that it does not pass for a new library when its drive is away."""
    with contextlib.suppress(OSError):
        if not (sign := _sign_of(folder)).exists():
            sign.parent.mkdir(parents=True, exist_ok=True)
            sign.touch()


def is_away(folder: Path) -> bool:
    """Whether the folder lacks a library that it should have."""
    if holds_library(folder):
        return False
    if os.path.lexists(_sign_of(folder)) or os.path.lexists(folder / MOVED_NOTE):
        return True
    is_named = folder != data_folder() / "library" and folder == library_folder(Settings())
    return not os.path.isdir(folder) and (is_named or folder.is_symlink())  # noqa: PTH112 (it must not raise)
