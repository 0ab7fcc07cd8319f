"""Locks on files, shared between processes. The system releases a lock when its process ends."""

import contextlib
import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from frontend.message import PotezaError, unwritable

_WAIT_SECONDS = 20


class FileBusyError(PotezaError):
    """Another thread or process holds the lock."""


def short_name(name: str) -> str:
    """A file's name, or a unique short form of it that leaves room for a suffix."""
    return name if len(name) <= 56 else f"{name[:48]}{zlib.crc32(os.fsencode(name)):08x}"


def beside(path: Path, suffix: str) -> Path:
    """A hidden file next to `path` or, for a link, next to its target."""
    target = Path(os.path.realpath(path))
    return target.with_name(f".{short_name(target.name)}.{suffix}")


@contextlib.contextmanager
def locked(
    path: Path, seconds: float = _WAIT_SECONDS, purpose: str = "write", reentrant: bool = True
) -> Iterator[None]:
    """Every writer of a file holds its write lock, from reading the file to renaming the new one.

    The lock is a file of its own, because saving replaces `path`. A thread may take a `reentrant` lock again.
    """
    import filelock  # It is slow to import, so it waits for the first write.

    lock_file = beside(path, f"{purpose}.lock")
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(lock_file, is_singleton=reentrant)
        lock.acquire(timeout=seconds, poll_interval=0.01)
    except filelock.Timeout:
        raise FileBusyError("Cannot save {file}: another program is writing to it.", file=path) from None
    except OSError as error:
        raise unwritable(path, error) from error
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            # This keeps the user's folders tidy. A waiting writer notices that the file is gone, and makes a new one.
            with contextlib.suppress(OSError):
                lock_file.unlink()
        lock.release()
