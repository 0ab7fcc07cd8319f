"""Every Python in the test prefix loads this as `sitecustomize`. It is no part of the installer."""

import _winapi
import ctypes
import os
import sys

_POOL_OFFSET = 24  # This is where a work object of Wine 8 keeps the address of its pool.
_POOL_THREADS = 4


def keep_pool_threads() -> None:
    """Wine ends a pool's thread after five idle seconds, and so cancels a read that the thread began. Windows does not.

    QProcess reads on such threads, so under Wine it would hear no more from an engine that has been silent that long.
    """
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateThreadpoolWork.restype = ctypes.c_void_p
    pool = ctypes.c_void_p.from_address(kernel.CreateThreadpoolWork(None, None, None) + _POOL_OFFSET)
    kernel.SetThreadpoolThreadMaximum(pool, _POOL_THREADS)
    kernel.SetThreadpoolThreadMinimum(pool, _POOL_THREADS)


def on_event(event: str, arguments: tuple[object, ...]) -> None:
    if event == "import" and arguments[0] == "PyQt6":
        keep_pool_threads()
        # Qt finds no fonts through Wine's DirectWrite.
        os.environ.setdefault("QT_QPA_PLATFORM", "windows:fontengine=gdi")


del _winapi.CopyFile2  # Wine 8 lacks this function. Without it, `shutil` copies files by reading and writing.
sys.addaudithook(on_event)
