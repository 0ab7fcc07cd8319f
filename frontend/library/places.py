"""Where the library's files are."""

from pathlib import Path

from frontend.config import settings as keys
from frontend.config.paths import data_folder, from_config
from frontend.config.settings import Settings

CATALOGUE = "library.sqlite"
ARCHIVE_SUFFIXES = (".zst", ".gz", ".bz2", ".xz", ".zip")


def library_folder(settings: Settings) -> Path:
    chosen = settings[keys.LIBRARY_FOLDER]
    return from_config(chosen) if chosen else data_folder() / "library"
