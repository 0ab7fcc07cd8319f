"""A progress bar, shown only on a terminal."""

import sys
from typing import TYPE_CHECKING, NoReturn

from frontend.message import excerpt

if TYPE_CHECKING:
    from tqdm import tqdm

_FORMAT = "{bar:24} {n_fmt}/{total_fmt}  {remaining}  {desc}"
_bar: "tqdm[NoReturn] | None" = None


def show_progress(done: int, total: int, text: str) -> None:
    global _bar
    if not sys.stderr.isatty():
        return
    if _bar is None:
        from tqdm import tqdm

        _bar = tqdm(total=total, initial=done, leave=False, dynamic_ncols=True, bar_format=_FORMAT)
    _bar.n, _bar.total = done, total
    _bar.set_description_str(excerpt(text))


def clear_progress() -> None:
    global _bar
    if _bar is not None:
        _bar.close()
        _bar = None


def print_above_progress(text: str) -> None:
    (print if _bar is None else _bar.write)(text, file=sys.stderr)
