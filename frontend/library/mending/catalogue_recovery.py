"""Putting a usable catalogue in the place of one that is lost, damaged or of version 1."""

import contextlib
from pathlib import Path

from frontend.config.atomic import write_file
from frontend.config.copies import copies_of, keep_copy, set_aside
from frontend.library.listener import Listener
from frontend.library.mending import version_1
from frontend.library.places import SEGMENT_SUFFIX
from frontend.library.storing.arrays import DamageError, MappedArrays
from frontend.library.storing.catalogue import Catalogue, new_catalogue
from frontend.library.storing.seal import Verdict, verdict_on
from frontend.message import Message, PotezaError


def make_usable(catalogue: Catalogue, listener: Listener) -> None:
    """The new catalogue may lack segments, which are taken in afterwards. The caller holds the catalogue's lock."""
    path, verdict = catalogue.path, catalogue.connect()
    if verdict is Verdict.SOUND:  # Another process has just done the work.
        return
    catalogue.close()
    if verdict is Verdict.LATER:
        raise PotezaError("The library in {folder} is from a later version of Poteza.", folder=path.parent)
    old = path.read_bytes() if path.exists() else b""
    if verdict is Verdict.VERSION_1:
        keep_copy(path, old)
        contents, is_whole = version_1.upgraded_catalogue(old)
    else:
        contents, is_whole = newest_copy(path) or new_catalogue(_uuid_in(path.parent)), False
    kept = set_aside(path) if old and not is_whole else None
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # It belongs to the file that is replaced.
    write_file(path, contents)
    catalogue.connect()
    if kept:
        listener.remark(
            Message(
                "The library's catalogue was damaged, and has been made again from the games' files."
                " The damaged one is kept as {file}.",
                file=kept,
            )
        )
    elif not is_whole:
        listener.remark(
            Message(
                "The library's catalogue {file} was missing or empty, and has been made again from the games' files.",
                file=path,
            )
        )


def newest_copy(path: Path) -> bytes | None:
    """Returns the latest of the catalogue's copies that is sound."""
    return next((data for copy in copies_of(path) if verdict_on(data := copy.read_bytes()) is Verdict.SOUND), None)


def _uuid_in(folder: Path) -> str:
    """Returns the uuid of the library that has written the newest of the folder's segments, or ""."""
    found = [(0, "")]
    for path in folder.glob(f"*{SEGMENT_SUFFIX}"):
        with contextlib.suppress(DamageError):
            about = MappedArrays(path).about
            found.append((about["generation"], about["library"]))
    return max(found)[1]
