"""Cancel kills the worker, which can leave large unfinished files. These functions wait for it, and remove them."""

import contextlib
import shutil
from pathlib import Path

from frontend.backup import swapping
from frontend.backup.manifest import SCRATCH_FOLDER
from frontend.config.atomic import remove_leftovers
from frontend.config.locks import locked
from frontend.config.paths import data_folder, restore_plan
from frontend.message import PotezaError


def remove_unfinished_backup(target: Path) -> None:
    with contextlib.suppress(PotezaError), locked(scratch := data_folder() / SCRATCH_FOLDER), locked(target):
        shutil.rmtree(scratch, ignore_errors=True)
        remove_leftovers(target.resolve().parent, target.resolve().name)


def remove_unfinished_restore() -> None:
    with contextlib.suppress(PotezaError), swapping.restore_lock():
        if not restore_plan().exists():
            swapping.discard()
