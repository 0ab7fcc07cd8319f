"""Writing a file so that a crash leaves either the old contents or the new."""

import contextlib
import errno
import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from frontend.config.locks import FileBusyError, beside, locked, short_name
from frontend.game_specs import refuse_database
from frontend.message import PotezaError, unwritable

_TEMPORARY = "tmp"
_OWNER_ONLY = 0o600
# The mask can be read only by setting it, which is not safe once there are threads.
_UMASK = os.umask(0o077)
os.umask(_UMASK)
_WAITS_FOR_READERS = (0, 0.01, 0.02, 0.05, 0.1, 0.3, 0.5)


def _replace(temporary: Path, target: Path) -> None:
    """Windows cannot replace an open file. Our other processes and virus scanners often have one open for a moment."""
    for seconds in _WAITS_FOR_READERS:
        if seconds:
            time.sleep(seconds)
        try:
            temporary.replace(target)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
    raise FileBusyError("Cannot save {file}: another program has it open.", file=target)


@contextlib.contextmanager
def replacing(path: Path, *, lock: bool = True) -> Iterator[BinaryIO]:
    """Yields a file that replaces `path` once it is complete and on disk. For a link, it replaces the target.

    Until then only its owner can read it. Its name is always the same, so a save removes what a killed one left.
    A file that only one process ever writes needs no `lock`.
    """
    refuse_database(path)
    target, temporary = Path(os.path.realpath(path)), beside(path, _TEMPORARY)
    with locked(path) if lock else contextlib.nullcontext():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise OSError(errno.EISDIR if target.is_dir() else errno.EACCES, "")
            mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666 & ~_UMASK
            temporary.unlink(missing_ok=True)
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, _OWNER_ONLY)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with contextlib.suppress(OSError):
                temporary.chmod(mode)
            _replace(temporary, target)
        except OSError as error:
            raise unwritable(path, error) from error
        finally:
            with contextlib.suppress(OSError):
                temporary.unlink()


def write_file(path: Path, contents: str | bytes, *, lock: bool = True) -> None:
    with replacing(path, lock=lock) as file:
        file.write(contents.encode(errors="replace") if isinstance(contents, str) else contents)


def remove_leftovers(folder: Path, name: str | None = None) -> None:
    """Removes the temporary and lock files that killed saves left in a folder, for the file `name` or for all.

    The files of a save that is still running are left alone.
    """
    with contextlib.suppress(OSError):
        for entry in os.listdir(folder):  # noqa: PTH208 (a folder may hold thousands of games)
            found = re.fullmatch(rf"\.(.+?)(?:\.{_TEMPORARY}|(\.write\.lock))", entry)
            if found and (name is None or found[1] == short_name(name)):
                with contextlib.suppress(PotezaError), locked(folder / found[1], seconds=0):
                    if not found[2]:
                        (folder / entry).unlink(missing_ok=True)


def unused_name(folder: Path, stem: str, suffix: str) -> Path:
    path, number = folder / f"{stem}{suffix}", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path
