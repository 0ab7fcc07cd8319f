"""Sets up a process's standard input, output and error, so that they behave alike on every platform."""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterator

_STANDARD_INPUT_HANDLE = -10


def write_utf8() -> None:
    """Output is UTF-8 with plain line ends. A program that Windows starts without a console has its output dropped."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, stream := open(os.devnull, "w"))  # noqa: SIM115, PTH123 (it stays open)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def is_broken_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone. Windows reports that as an invalid argument."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return is_invalid or isinstance(error, BrokenPipeError)


@contextlib.contextmanager
def errors_silenced() -> Iterator[None]:
    """Drops what a C library writes to standard error meanwhile, and what other threads write there too."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # The process may have no standard error.
            undo.callback(os.close, kept := os.dup(2))
            undo.callback(os.close, null := os.open(os.devnull, os.O_WRONLY))
            undo.callback(os.dup2, kept, 2)
            os.dup2(null, 2)
        yield


def set_up_worker() -> None:
    """Every process that waits for commands on standard input calls this first.

    On Windows, a library that inspects descriptor 0 while it loads, as numpy does, blocks for as long as another
    thread waits to read from it. So `sys.stdin` moves to a descriptor of its own, and 0 becomes the null device.
    """
    write_utf8()
    null = os.open(os.devnull, os.O_RDONLY)  # In a process that was started without input, this is descriptor 0.
    commands = os.dup(0)
    if null != 0:
        os.dup2(null, 0)
        os.close(null)
    sys.stdin = open(commands, encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115 (it stays open)
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # The C library does this by itself only in a console program.
        ctypes.windll.kernel32.SetStdHandle(_STANDARD_INPUT_HANDLE, ctypes.c_void_p(msvcrt.get_osfhandle(0)))
