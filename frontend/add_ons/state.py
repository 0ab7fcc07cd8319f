"""Which add-ons are installed. It only looks at a few small files, so the window may ask at any time."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from frontend.add_ons.catalogue import AddOn
from frontend.config.add_on_folders import add_on_folder, add_ons_folder, read_record


class State(NamedTuple):
    is_installed: bool
    release: str
    """Such as `19` for Stockfish, or the last month of the games. It is empty if the maker gives none."""
    is_outdated: bool
    """Whether the catalogue has other files than those that were installed. See also `AddOn.can_change`."""
    is_unfinished: bool
    """Whether an install was cut off or cancelled. Installing goes on from there, and removing clears it away."""


def downloads_folder(add_on: AddOn) -> Path:
    """Returns where the files wait until the install is complete."""
    return add_ons_folder() / "unfinished" / add_on.name


def pin_of(add_on: AddOn) -> str:
    """Returns a text that changes when the catalogue names other files for the add-on."""
    named = add_on.address, add_on.digest_list, *add_on.files, *add_on.digests.values()
    return hashlib.sha256("\n".join(named).encode()).hexdigest()[:16]


def state_of(add_on: AddOn) -> State:
    is_installed = add_on_folder(add_on.name) is not None
    record = read_record(add_on.name) if is_installed else {}
    is_outdated = record.get("pin", pin_of(add_on)) != pin_of(add_on)
    return State(is_installed, str(record.get("release", "")), is_outdated, os.path.lexists(downloads_folder(add_on)))
