"""The tables that are in use: those that the user has chosen, or else those that an add-on has installed."""

import os
from pathlib import Path

from frontend.config import settings as keys
from frontend.config.add_on_folders import add_on_folder
from frontend.config.paths import from_config
from frontend.config.settings import Settings


def opening_names(settings: Settings) -> Path | None:
    """Returns the file or folder whose names overrule the shipped ones."""
    chosen = settings[keys.OPENINGS]
    return from_config(chosen) if chosen else add_on_folder("openings")


def tablebase_folders(settings: Settings) -> str:
    """Returns the folders of Syzygy tables, separated as in `PATH`."""
    chosen = [from_config(folder) for folder in settings[keys.SYZYGY].split(os.pathsep) if folder]
    return os.pathsep.join(map(str, chosen or filter(None, [add_on_folder("syzygy")])))
