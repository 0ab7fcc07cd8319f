"""Putting an add-on's new folder in the place of the old one. A kill at any moment leaves one of the two, whole."""

import contextlib
import json
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from frontend.add_ons.catalogue import AddOn
from frontend.add_ons.state import downloads_folder
from frontend.config.add_on_folders import add_on_folder, add_ons_folder, folders_of, read_record, record_path
from frontend.config.atomic import write_file
from frontend.config.locks import FileBusyError, locked
from frontend.message import Message, PotezaError

RECEIPTS, NOTES = "receipts", "notes"
"""Beside the downloads, these folders say which files have been imported, and how far the next one has got."""
_VERSION = 1


@contextlib.contextmanager
def changing(name: str, title: Message) -> Iterator[None]:
    """Whoever changes an add-on holds its lock."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locked(add_ons_folder() / name, 0, "install", reentrant=False))
        except FileBusyError:
            raise PotezaError("“{name}” is already being installed or removed.", name=title) from None
        version = read_record(name).get("version")
        if isinstance(version, int) and version > _VERSION:
            raise PotezaError("{file} is from a later version of Poteza.", file=record_path(name))
        yield


def _write_record(name: str, fields: dict[str, object], folder: Path | None) -> None:
    record = fields | {"version": _VERSION, "folder": folder and folder.name}
    write_file(record_path(name), json.dumps(record), lock=False)


@contextlib.contextmanager
def new_folder(name: str, fields: dict[str, object]) -> Iterator[Path]:
    """Yields an empty folder, which becomes the add-on's if the block succeeds. `fields` go into its record."""
    _write_record(name, read_record(name), add_on_folder(name))  # From now on, no other folder counts.
    numbers = [int(path.suffix[1:] or 1) for path in folders_of(name)]
    folder = add_ons_folder() / (f"{name}.{max(numbers) + 1}" if numbers else name)
    try:
        folder.mkdir()
        yield folder
        for path in folder.rglob("*"):
            status = path.lstat()
            if (
                stat.S_ISREG(status.st_mode) and status.st_nlink <= 1
            ):  # A linked file is on the disk, and may be in use.
                with path.open("ab") as file:
                    os.fsync(file.fileno())
        _write_record(name, fields, folder)
    finally:
        clear_away(name)


def take_out(name: str) -> None:
    _write_record(name, {}, None)
    clear_away(name)


def forget_import(add_on: AddOn) -> None:
    """Forgets what has been imported of an add-on, because its store no longer has that. A download is kept."""
    if folders_of(add_on.name):
        take_out(add_on.name)
    for name in (RECEIPTS, NOTES):
        shutil.rmtree(downloads_folder(add_on) / name, ignore_errors=True)


def clear_away(name: str) -> None:
    """Deletes the folders that do not count. Windows keeps a program that is running, which then goes another time."""
    present = add_on_folder(name)
    with contextlib.suppress(OSError):
        for folder in (folder for folder in folders_of(name) if folder != present):
            if folder.is_symlink():
                folder.unlink()
            shutil.rmtree(folder, ignore_errors=True)
        if not folders_of(name):
            record_path(name).unlink(missing_ok=True)
