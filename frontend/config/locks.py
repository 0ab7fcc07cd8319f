"""A lock on a file, which the system lets go of when its process ends."""

import sys
from typing import BinaryIO


def try_lock(file: BinaryIO) -> bool:
    """False if another process holds it. On a file system without locks, everybody gets it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**31 - 2)  # far beyond the contents, which must stay readable
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)
    return True
