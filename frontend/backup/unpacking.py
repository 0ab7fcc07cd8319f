"""The first half of a restore: it unpacks and verifies a backup beside the user's files, and changes none of them."""

import contextlib
import filecmp
import lzma
import os
import shutil
import sqlite3
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from frontend.backup import swapping
from frontend.backup.manifest import CONFIG, DATA, LIBRARY, Manifest, damaged, member_name, read_manifest
from frontend.backup.swapping import Plan, unpacked
from frontend.config import settings as keys
from frontend.config.atomic import unused_name
from frontend.config.edited_file import EditedFile
from frontend.config.paths import config_folder, data_folder, opened_folder, to_config
from frontend.config.settings import Settings
from frontend.game_specs import database_of
from frontend.jobs.progress import Progress
from frontend.library.listener import Listener
from frontend.library.places import library_folder
from frontend.message import Message, PotezaError, unreadable, unwritable
from frontend.training.deck import FILE_NAME, Deck
from frontend.training.repertoires import store_path

_PIECE_BYTES = 2**20
_OF_A_BAD_ZIP = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    ValueError,
    RuntimeError,
    OSError,
)
_EXECUTABLE = 0o111


def unpack(path: Path, listener: Listener) -> Plan:
    """Returns the plan by which `swapping` puts the unpacked files in place. Until then they count for nothing."""
    with swapping.restore_lock():
        swapping.discard()
        try:
            with _opened(path) as archive:
                manifest = _extract(archive, path, listener)
            notes = [*_place_repertoires(manifest), *_place_library(manifest)]
            if not manifest.has_library and opened_folder().exists():  # It may hold saves for the library that stays.
                shutil.rmtree(unpacked(data_folder()) / opened_folder().name, ignore_errors=True)
            return Plan.of(manifest.has_library, notes)
        except BaseException as error:
            swapping.discard()
            if isinstance(error, OSError | sqlite3.Error):
                raise unwritable(data_folder(), OSError(getattr(error, "errno", 0), str(error))) from error
            raise


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise PotezaError("{file} is not an ordinary file.", file=path)
        with path.open("rb") as file:
            begins_as_zip = file.read(2) == b"PK"
    except OSError as error:
        raise unreadable(path, error) from error
    try:
        return zipfile.ZipFile(path)
    except _OF_A_BAD_ZIP:
        raise damaged(path) if begins_as_zip else PotezaError("{file} is not a backup of Poteza.", file=path) from None


def _place_of(name: str) -> Path:
    area, _, rest = name.partition("/")
    if area in (CONFIG, DATA):
        return unpacked(config_folder() if area == CONFIG else data_folder()) / rest
    return (unpacked(data_folder()) if area == LIBRARY else unpacked(data_folder()).parent) / name


def _extract(archive: zipfile.ZipFile, path: Path, listener: Listener) -> Manifest:
    try:
        manifest = read_manifest(archive, path)
    except _OF_A_BAD_ZIP:
        raise damaged(path) from None
    total, done = sum(info.file_size for info in archive.infolist()), 0
    for folder in (config_folder(), data_folder()):
        unpacked(folder).mkdir(parents=True, exist_ok=True)
    if total > shutil.disk_usage(data_folder()).free:
        raise PotezaError(
            "The backup needs {size} MB, which the disk of {folder} does not have free. Nothing has been changed.",
            size=total // 2**20 + 1,
            folder=data_folder(),
        )
    for name, changed in manifest.files.items():
        info, place = archive.getinfo(member_name(name)), _place_of(name)
        place.parent.mkdir(parents=True, exist_ok=True)
        place = unused_name(place.parent, place.stem, place.suffix)  # This system may not tell letter cases apart.
        with place.open("xb") as file:
            for piece in _pieces(archive, info, path):
                file.write(piece)
                done += len(piece)
                listener.progress(Progress(Message("Unpacking the backup…"), done / total))
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError, OverflowError):
            place.chmod(place.stat().st_mode | info.external_attr >> 16 & _EXECUTABLE)
            os.utime(place, ns=(changed, changed))
    return manifest


def _pieces(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: Path) -> Iterator[bytes]:
    """Yields a file's bytes. zipfile compares their checksum when it comes to the end."""
    try:
        with archive.open(info) as member:
            yield from iter(lambda: member.read(_PIECE_BYTES), b"")
    except _OF_A_BAD_ZIP:
        raise damaged(path) from None


def _place_repertoires(manifest: Manifest) -> Iterator[Message]:
    """A restore writes nothing outside the user's folder, so a repertoire from there goes to `repertoires/`."""
    new = unpacked(data_folder())
    for name, old in manifest.repertoires.items():
        file, is_there = _place_of(name), os.path.isfile(old)  # noqa: PTH113 (it may be any text)
        if is_there and (database_of(Path(old)) or filecmp.cmp(old, file, shallow=False)):
            continue
        (new / "repertoires").mkdir(exist_ok=True)
        place = data_folder() / file.rename(unused_name(new / "repertoires", file.stem, file.suffix)).relative_to(new)
        if is_there:
            yield Message("{file} has been left as it is. The backup's version of it is {copy}.", file=old, copy=place)
        elif (new / "training" / FILE_NAME).exists():
            with contextlib.closing(Deck(folder=new / "training")) as deck:
                for (number,) in deck.rows("SELECT id FROM repertoires WHERE id = ?", file.parent.name):
                    store_path(deck, number, place)
            yield Message("The repertoire {file} is not on this computer, so it is now {copy}.", file=old, copy=place)


def _place_library(manifest: Manifest) -> Iterator[Message]:
    """Makes the restored settings lead to the backup's library or, if it has none, to the one that is here now."""
    settings = Settings()
    present, usual = library_folder(settings), data_folder() / "library"
    chosen = "" if manifest.has_library else to_config(settings[keys.LIBRARY_FOLDER])

    def change(data: dict[Any, Any]) -> None:
        section, key = keys.LIBRARY_FOLDER.key
        others = data.pop(section) if isinstance(data.get(section), dict) else {}
        if entries := {name: value for name, value in (others | {key: chosen}).items() if name != key or value}:
            data[section] = entries

    file = EditedFile(unpacked(config_folder()) / settings.path.name)
    section = file.data.get(keys.LIBRARY_FOLDER.key[0])
    stored = (section.get(keys.LIBRARY_FOLDER.key[1]) or "") if isinstance(section, dict) else ""
    # On a computer without a library, the backup's setting stands if it leads to one, such as on a drive.
    is_found = not (manifest.has_library or chosen or usual.exists()) and os.path.isdir(str(stored))  # noqa: PTH112
    if stored != chosen and not is_found:
        file.update(change)
    if manifest.has_library and present != usual:
        yield Message(
            "The library is now in {folder}. The one in {old} has been left as it is.", folder=usual, old=present
        )
    elif not manifest.has_library:
        yield Message("The backup has no library, so the library has been left as it is.")
