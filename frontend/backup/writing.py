"""Writes a backup while Poteza may be running. It reads the library, so the window leaves it to a worker."""

import contextlib
import io
import os
import shutil
import stat
import time
import zipfile
from pathlib import Path
from typing import BinaryIO

from frontend.backup import gathering, manifest
from frontend.backup.gathering import Files
from frontend.backup.manifest import LIBRARY, SCRATCH_FOLDER, Manifest, member_name
from frontend.backup.secrets import Secrets
from frontend.config.atomic import replacing
from frontend.config.edited_file import EditedFile
from frontend.config.locks import locked
from frontend.config.paths import config_folder, data_folder
from frontend.config.settings import Settings
from frontend.jobs.progress import Progress
from frontend.library.listener import Listener
from frontend.library.places import library_folder
from frontend.library.storing.snapshot import snapshot
from frontend.library.storing.store import Library, reporting_errors
from frontend.message import Message, PotezaError, unreadable, unwritable

_PIECE_BYTES = 2**20
_LARGEST_PACKED = 64 * 2**20
"""A larger file of the library is stored as it is, because the library's writers wait while it is written."""
_USUAL_MODE = stat.S_IFREG | 0o644


class _KeepEarlierError(Exception):
    """Ends the writing of a backup without replacing the earlier one."""


def write_backup(target: Path, with_library: bool, listener: Listener) -> tuple[Path, int]:
    """Returns the file that was written and the number of files in it.

    Only a complete backup replaces an earlier one. One with a gap is put beside it, since the earlier one may have the
    last copy of what is missing.
    """
    _refuse_wrong_place(target)
    spare, gaps = target.parent / f"{target.stem}-incomplete.zip", list[Message]()

    def note_gap(message: Message) -> None:
        gaps.append(message)
        listener.problem(message)

    try:
        with replacing(target) as file:
            count = _write_archive(file, (target, spare), with_library, listener._replace(problem=note_gap))
            if gaps and target.exists() and target.stat().st_size:
                file.flush()
                with Path(file.name).open("rb") as written, replacing(spare) as copy:
                    shutil.copyfileobj(written, copy)
                raise _KeepEarlierError
    except _KeepEarlierError:
        listener.remark(Message("This backup is not complete, so the earlier one in {file} was kept.", file=target))
        return spare, count
    return target, count


def _write_archive(file: BinaryIO, backups: tuple[Path, ...], with_library: bool, listener: Listener) -> int:
    settings, secrets, scratch = Settings(), Secrets(), data_folder() / SCRATCH_FOLDER
    EditedFile(config_folder() / "engines.yaml")  # This recovers the list if it is damaged.
    folder = library_folder(settings)
    left_out = {Path(os.path.realpath(one)) for one in (*backups, folder)}
    listener.progress(Progress(Message("Backing up…")))
    with locked(scratch), contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            scratch.mkdir()
            stores, places = gathering.training_files(scratch)
            stores |= gathering.book_files(scratch)
            files = gathering.plain_files(left_out, Listener()) | stores
        except OSError as error:
            raise unwritable(scratch, error) from error
        with zipfile.ZipFile(file, "w") as archive:
            with contextlib.ExitStack() as held:
                library = _library_files(folder, held, listener) if with_library else {}
                writer = _Writer(archive, secrets, listener, sum(map(_size, (library | files).values())))
                writer.add(library)
            # The files are listed again, since games may have come or been renamed while the library was written.
            writer.add(gathering.plain_files(left_out, listener) | stores | gathering.tab_lists(secrets))
            archive.writestr(manifest.NAME, Manifest(time.time(), writer.times, places).written(), zipfile.ZIP_DEFLATED)
    return len(writer.times)


def _refuse_wrong_place(target: Path) -> None:
    """A backup must not replace a file of games, nor land on this disk in the place of a drive that is away."""
    if not target.parent.is_dir():
        raise PotezaError(
            "There is no folder {folder}, so no backup was made. If it is on a drive, connect that drive.",
            folder=target.parent,
        )
    if target.is_file() and target.suffix.lower() != ".zip" and target.stat().st_size:
        raise PotezaError("{file} is not a ZIP file, so it was not replaced. Choose another name.", file=target)


def _library_files(folder: Path, held: contextlib.ExitStack, listener: Listener) -> Files:
    """Holds the library still until `held` closes. A library that cannot be read does not cost the rest its backup."""
    try:
        with reporting_errors(folder):
            library = held.enter_context(contextlib.closing(Library(folder, listener)))
            return {f"{LIBRARY}/{name}": file for name, file in held.enter_context(snapshot(library)).items()}
    except PotezaError as error:
        listener.problem(Message("{problem} The backup has all but the library.", problem=error.message))
        return {}


def _size(source: Path | bytes) -> int:
    with contextlib.suppress(OSError):
        return len(source) if isinstance(source, bytes) else source.stat().st_size
    return 0


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, secrets: Secrets, listener: Listener, total_bytes: int) -> None:
        self._archive = archive
        self._secrets = secrets
        self._listener = listener
        self._total = max(total_bytes, 1)
        self._done = 0
        self.times: dict[str, int] = {}
        """When each file that has been written was last changed, in nanoseconds."""

    def add(self, files: Files) -> None:
        for name, source in files.items():
            if isinstance(source, bytes):
                self._add_one(name, io.BytesIO(source), len(source), _USUAL_MODE, time.time_ns())
                continue
            try:
                file = source.open("rb")
            except OSError as error:
                if name.startswith(f"{LIBRARY}/"):
                    raise unreadable(source, error) from error
                if not isinstance(error, FileNotFoundError):  # A game may be renamed or deleted at any time.
                    self._listener.problem(unreadable(source, error).message)
                continue
            with file:
                facts = os.fstat(file.fileno())
                self._add_one(name, file, facts.st_size, facts.st_mode, facts.st_mtime_ns)

    def _add_one(self, name: str, file: BinaryIO, size: int, mode: int, changed: int) -> None:
        is_library = name.startswith(f"{LIBRARY}/")
        info = zipfile.ZipInfo(member_name(name), time.localtime()[:6])
        info.external_attr, info.file_size = mode << 16, size
        info.compress_type = zipfile.ZIP_STORED if is_library and size > _LARGEST_PACKED else zipfile.ZIP_DEFLATED
        is_text, had_secret = not is_library and b"\0" not in file.read(1024), False
        file.seek(0)
        with self._archive.open(info, "w") as member:
            while piece := file.read(_PIECE_BYTES) + file.readline(_PIECE_BYTES):
                blanked = self._secrets.blanked(piece, ".yaml" in name or ".yml" in name) if is_text else piece
                member.write(blanked)
                had_secret |= blanked != piece
                self._done += len(piece)
                self._listener.progress(Progress(Message("Backing up…"), min(1, self._done / self._total)))
        self.times[name] = changed
        if had_secret:
            self._listener.remark(Message("A password or key in {file} was left out.", file=name.partition("/")[2]))
