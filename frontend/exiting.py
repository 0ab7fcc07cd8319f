"""Ends this process from any thread, whatever its other threads are doing."""

import os
import sys
from typing import NoReturn

_THIS_PROCESS = -1


def exit_at_once(status: int = 0) -> NoReturn:
    """On Windows, `os._exit` still lets libraries clean up, and one can wait for ever for a stopped thread's lock."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.TerminateProcess(ctypes.c_void_p(_THIS_PROCESS), status)
    os._exit(status)
