"""A progress bar, shown only on a terminal."""

import shutil
import sys

from frontend.cli.console import printable

_WIDTH = 24


def show_progress(done: int, total: int, text: str) -> None:
    if sys.stderr.isatty():
        filled = _WIDTH * done // max(total, 1)
        line = f"[{'#' * filled:-<{_WIDTH}}] {done}/{total}  {printable(text)}"
        print(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)


def clear_progress() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
