"""A restore must not change the files under a Poteza that is running, so each one holds a lock."""

import contextlib
import os
from collections.abc import Iterator

from frontend.config.locks import FileBusyError, locked
from frontend.config.paths import data_folder, restore_plan
from frontend.message import Message, PotezaError

_PURPOSE = "running"


@contextlib.contextmanager
def running_command() -> Iterator[None]:
    """A command that writes to the user's folder runs inside this. A window has the lock of its own folder."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(PotezaError):  # In a folder that cannot be written, nothing can be restored either.
            stack.enter_context(locked(data_folder() / str(os.getpid()), purpose=_PURPOSE))
        yield


def _is_held(process: str) -> bool:
    with contextlib.suppress(FileBusyError), locked(data_folder() / process, 0, _PURPOSE, reentrant=False):
        return False
    return True


def require_alone(own_window: object = None) -> None:
    """Raises a `PotezaError` if a command is running, or a window other than the one that has this folder."""
    from frontend.window_locks import running_windows

    processes = [path.name.split(".")[1] for path in data_folder().glob(f".*.{_PURPOSE}.lock")]
    if any(folder != own_window for folder in running_windows()) or any(map(_is_held, processes)):
        raise PotezaError("Another Poteza is running. Close it, and then restore the backup.")


def finish_restore() -> list[Message]:
    """Carries out a restore that a window has asked for, or that was killed. Returns what to tell the user."""
    from frontend.backup import swapping

    with swapping.restore_lock():
        if not restore_plan().exists():
            return []
        try:
            if not swapping.has_begun():
                require_alone()
        except PotezaError:
            return [Message("The backup will be restored when Poteza is started while no other is running.")]
        return swapping.carry_out()
