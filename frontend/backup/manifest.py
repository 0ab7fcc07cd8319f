"""The layout of a backup. Its manifest lists every other file in it, under one of four folders.

`config/` and `data/` hold the user's folder, `library/` the library wherever it lay, and `outside/` the files of
repertoires that lay elsewhere.
"""

import json
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from frontend.config.add_on_folders import ADD_ONS
from frontend.config.paths import restore_plan
from frontend.message import PotezaError, excerpt

FORMAT_VERSION = 1
NAME = "poteza-backup.json"
CONFIG, DATA, LIBRARY, OUTSIDE = "config", "data", "library", "outside"
SCRATCH_FOLDER, WORK_FOLDER, KEPT_FOLDER = ".backup", restore_plan().parent.name, "replaced"
OF_THIS_COMPUTER = (SCRATCH_FOLDER, WORK_FOLDER, KEPT_FOLDER, "remote", "known-libraries", "evaluations", ADD_ONS)
"""The folders in the user's folder that no backup has, and that no restore touches."""
_LARGEST = 64 * 2**20


class Manifest(NamedTuple):
    made: float
    """When the backup was made, in seconds since 1970."""
    files: dict[str, int]
    """Each file's name, with the time of its last change in nanoseconds. My games are listed by that time."""
    repertoires: dict[str, str]
    """For each file under `outside/`, the path at which it lay."""

    @property
    def has_library(self) -> bool:
        return any(name.startswith(f"{LIBRARY}/") for name in self.files)

    def written(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, **self._asdict()}, indent=1)


def member_name(name: str) -> str:
    """Returns the name under which the ZIP file holds a file. The two differ if the name is not valid Unicode."""
    return name.encode(errors="backslashreplace").decode()


def damaged(path: Path) -> PotezaError:
    return PotezaError("The backup {file} is damaged. Nothing has been changed.", file=path)


def _is_safe(name: str) -> bool:
    """Says whether a name leads to a place of its own inside the user's folder, on this system."""
    area, *parts = name.split("/")
    for part in parts:
        is_odd_on_windows = sys.platform == "win32" and (":" in part or part != part.rstrip(". "))
        if part in ("", ".", "..") or "\0" in part or Path(part).name != part or is_odd_on_windows:
            return False
    if area in (CONFIG, DATA) and parts:
        return parts[0].lower() not in OF_THIS_COMPUTER and (area, parts[0].lower()) != (DATA, LIBRARY)
    return bool(parts) and area in (LIBRARY, OUTSIDE)


def read_manifest(archive: zipfile.ZipFile, path: Path) -> Manifest:
    """Returns the manifest, once it is clear that the ZIP file holds just what that lists, under safe names."""
    if NAME not in archive.namelist():
        raise PotezaError("{file} is not a backup of Poteza.", file=path)
    try:
        with archive.open(NAME) as file:
            fields = json.loads(file.read(_LARGEST))
        if int(fields["version"]) > FORMAT_VERSION:
            raise PotezaError("{file} is from a later version of Poteza.", file=path)
        files = {name: int(time) % 2**63 for name, time in fields["files"].items()}
        repertoires = {name: str(place) for name, place in fields["repertoires"].items() if name in files}
        manifest = Manifest(float(fields["made"]), files, repertoires)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise damaged(path) from None
    # A program that packs the files again adds entries for their folders.
    members = [name for name in archive.namelist() if name != NAME and not name.endswith("/")]
    if unsafe := next((name for name in (*files, *members) if not _is_safe(name)), None):
        raise PotezaError(
            "{file} names a place that a backup may not write to: “{name}”. Nothing has been changed.",
            file=path,
            name=excerpt(unsafe),
        )
    if sorted(members) != sorted(map(member_name, files)):
        raise damaged(path)
    return manifest
