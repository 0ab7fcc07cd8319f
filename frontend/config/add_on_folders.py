"""Where an installed add-on's files are. This is all that the rest of Poteza needs to know of add-ons.

An add-on's files are in `add-ons/NAME`, unless the record `add-ons/NAME.json` names another folder beside it. An update
fills a new folder and then replaces the record, so the old files can stay in use until that moment, and even after it.
"""

import json
import os
from pathlib import Path
from typing import Any

from frontend.config.paths import data_folder

ADD_ONS = "add-ons"


def add_ons_folder() -> Path:
    return data_folder() / ADD_ONS


def record_path(name: str) -> Path:
    return add_ons_folder() / f"{name}.json"


def read_record(name: str) -> dict[str, Any]:
    """Returns what was noted when the add-on was installed. It is empty if that is missing or damaged."""
    try:
        record = json.loads(record_path(name).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def folders_of(name: str) -> list[Path]:
    """Returns the folders `NAME`, `NAME.2` and so on that exist, the newest last."""
    numbered = (
        path for path in add_ons_folder().glob(f"{name}.*") if path.stem == name and path.suffix[1:].isdecimal()
    )
    folders = [add_ons_folder() / name, *sorted(numbered, key=lambda path: int(path.suffix[1:]))]
    return list(filter(os.path.isdir, folders))


def add_on_folder(name: str) -> Path | None:
    """Returns the folder that holds the add-on's files under their makers' names, or `None` if it is not installed.

    An update changes the folder, so its path is not to be stored.
    """
    folders, record = folders_of(name), read_record(name)
    return next((path for path in reversed(folders) if record.get("folder", path.name) == path.name), None)


def installed_folders(prefix: str = "") -> dict[str, Path]:
    """Returns the folder of each installed add-on whose name begins with `prefix`."""
    names = sorted({path.name.partition(".")[0] for path in add_ons_folder().glob(f"{prefix}*")})
    return {name: folder for name in names if name and (folder := add_on_folder(name))}
