"""Where an installed add-on's files are. This is all that the rest of Poteza needs to know of add-ons."""

from pathlib import Path

from frontend.config.paths import data_folder


def add_on_folder(name: str) -> Path | None:
    """Returns the folder that holds the add-on's files under their makers' names, or `None` if it is not installed."""
    folder = data_folder() / "add-ons" / name
    return folder if folder.is_dir() else None
