"""Rotating copies of a small store, from which it can be recovered."""

import contextlib
import os
import shutil
from pathlib import Path

from frontend.config.atomic import replacing, unused_name

KEPT_COPIES = 3
COPIES_FOLDER = "copies"


def copies_of(path: Path) -> list[Path]:
    """Returns the copies of a file, the newest first. Each is named like the file, with a rising number."""
    folder, prefix = path.parent / COPIES_FOLDER, f"{path.name}."
    names = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208 (only the names are needed)
    numbers = [name[len(prefix) :] for name in names if name.startswith(prefix) and name[len(prefix) :].isdecimal()]
    return [folder / f"{prefix}{number}" for number in sorted(numbers, key=int, reverse=True)]


def keep_copy(path: Path, contents: bytes) -> None:
    """Adds a copy of a file that is known to be sound, and removes the oldest. The caller holds the file's lock."""
    older = copies_of(path)
    number = int(older[0].suffix[1:]) + 1 if older else 1
    with replacing(path.parent / COPIES_FOLDER / f"{path.name}.{number}", lock=False) as file:
        file.write(contents)
    for old in older[KEPT_COPIES - 1 :]:
        with contextlib.suppress(OSError):
            old.unlink()


def set_aside(path: Path, suffix: str = ".damaged") -> Path:
    """Keeps a damaged file's bytes beside it, and returns where. The file stays, as Windows may have it open."""
    kept = unused_name(path.parent, path.name, suffix)
    with path.open("rb") as source, replacing(kept, lock=False) as file:
        shutil.copyfileobj(source, file)
    return kept
