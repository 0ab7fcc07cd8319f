"""The second half of a restore: it renames the user's files out of the way, and the unpacked ones into place.

The restore counts from the moment that its plan is on disk. Each step can be repeated, and every start of Poteza
carries out a plan that it finds, so a kill leaves either the old files or, after the next start, the new ones.
"""

import contextlib
import json
import os
import shutil
import sys
import time
from pathlib import Path
from typing import NamedTuple

from frontend.add_ons.catalogue import add_on_named
from frontend.add_ons.placing import forget_import
from frontend.backup.manifest import KEPT_FOLDER, OF_THIS_COMPUTER, WORK_FOLDER
from frontend.config.atomic import unused_name, write_file
from frontend.config.copies import COPIES_FOLDER
from frontend.config.i18n import say
from frontend.config.locks import locked
from frontend.config.paths import DATA_NAMES, config_folder, data_folder, restore_plan
from frontend.message import Message, PotezaError, unwritable

_VERSION = 1
_OF_LIBRARY = ("library", "opened")
_CONFIG_NAMES = ("settings.yaml", "engines.yaml", "themes", COPIES_FOLDER)
_WAIT_SECONDS, _POLL_SECONDS = 10, 0.1


class Plan(NamedTuple):
    kept: str
    """The name of the folder under `replaced/` that gets what is replaced."""
    emptied: list[list[str]]
    """For the config folder and the data folder, Poteza's own entries that the backup does not have."""
    notes: list[str]
    """What to tell the user afterwards, in the user's language."""

    @staticmethod
    def of(has_library: bool, notes: list[Message]) -> "Plan":
        own = [name for name in DATA_NAMES if name not in OF_THIS_COMPUTER and (has_library or name not in _OF_LIBRARY)]
        emptied = [
            [name for name in names if not (unpacked(folder) / name).exists()]
            for folder, names in zip(_folders(), (_CONFIG_NAMES, own), strict=True)
        ]
        kept = unused_name(data_folder() / KEPT_FOLDER, time.strftime("%Y-%m-%d_%H%M%S"), "")
        return Plan(kept.name, emptied, list(map(say, notes)))


def _folders() -> tuple[Path, Path]:
    return config_folder(), data_folder()


def unpacked(folder: Path) -> Path:
    """Returns where the new files for the config or the data folder wait. It is on that folder's disk."""
    return folder / WORK_FOLDER / "new"


def restore_lock() -> contextlib.AbstractContextManager[None]:
    return locked(data_folder() / WORK_FOLDER)


def discard() -> None:
    """Removes what has been unpacked, and its plan. The caller holds the lock."""
    with contextlib.suppress(OSError):
        restore_plan().unlink()
    for folder in _folders():
        shutil.rmtree(folder / WORK_FOLDER, ignore_errors=True)


def commit(plan: Plan) -> None:
    write_file(restore_plan(), json.dumps({"version": _VERSION, **plan._asdict()}), lock=False)


def has_begun() -> bool:
    return restore_plan().with_name("begun").exists()


def _stored_plan() -> Plan:
    try:
        fields = json.loads(restore_plan().read_bytes())
        emptied = [[Path(name).name for name in fields["emptied"][place]] for place in (0, 1)]
        return Plan(Path(fields["kept"]).name, emptied, list(fields["notes"]))
    except (OSError, ValueError, LookupError, TypeError):  # The unpacked files say enough to finish without it.
        return Plan.of(has_library=False, notes=[])._replace(emptied=[[], []])


def carry_out() -> list[Message]:
    """Carries out the plan on disk, and returns what to tell the user. The caller holds the lock."""
    plan = _stored_plan()
    try:
        restore_plan().with_name("begun").touch()
        forget_import(add_on_named("puzzles"))
        if "library" in plan.emptied[1] or (unpacked(data_folder()) / "library").exists():
            forget_import(add_on_named("games"))
        for folder, emptied in zip(_folders(), plan.emptied, strict=True):
            new = sorted(unpacked(folder).iterdir()) if unpacked(folder).is_dir() else []
            for name in (*emptied, *(path.name for path in new)):
                _move_out(folder / name, folder / KEPT_FOLDER / plan.kept)
            for path in new:
                _rename(path, folder / path.name)
    except OSError as error:
        raise PotezaError(
            "{problem} The restore will be finished when Poteza is next started.",
            problem=unwritable(error.filename, error).message,
        ) from error
    discard()
    places = (folder / KEPT_FOLDER / plan.kept for folder in dict.fromkeys(_folders()))
    kept = [Message("What it replaced is kept in {folder}.", folder=place) for place in places if place.exists()]
    return [Message("The backup has been restored."), *kept, *(Message("{problem}", problem=one) for one in plan.notes)]


def _move_out(path: Path, kept: Path) -> None:
    if os.path.lexists(path):
        kept.mkdir(parents=True, exist_ok=True)
        _rename(path, unused_name(kept, path.name, ""))


def _rename(path: Path, target: Path) -> None:
    """Windows cannot rename a folder with an open file in it, and the Poteza that asked may not have ended yet."""
    deadline = time.perf_counter() + (_WAIT_SECONDS if sys.platform == "win32" else 0)
    while True:
        try:
            path.rename(target)
            return
        except PermissionError:
            if time.perf_counter() >= deadline:
                raise
        time.sleep(_POLL_SECONDS)
