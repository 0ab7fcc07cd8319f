"""Each running window holds the lock of one numbered folder under `windows/`."""

from collections.abc import Iterator
from pathlib import Path

from PyQt6.QtCore import QLockFile

from frontend.config.paths import data_folder

_MOST_WINDOWS = 50


def window_folders() -> Iterator[Path]:
    """Yields the folders that windows take, in order, whether or not they exist yet."""
    return (data_folder() / "windows" / str(number) for number in range(1, _MOST_WINDOWS))


def try_lock(folder: Path) -> QLockFile:
    """Returns the folder's lock, which has been taken if that was possible."""
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # Only the end of its process frees it.
    # A copy of the user's folder can bring another computer's lock along. Qt removes a lock only if nobody holds it.
    if not lock.tryLock(0) and is_another_windows(lock) and lock.removeStaleLockFile():
        lock.tryLock(0)
    return lock


def is_another_windows(lock: QLockFile) -> bool:
    return lock.error() is QLockFile.LockError.LockFailedError


def running_windows() -> Iterator[Path]:
    """Yields the folder of each window that is open."""
    for folder in filter(Path.is_dir, window_folders()):
        lock = try_lock(folder)
        lock.unlock()
        if is_another_windows(lock):
            yield folder
