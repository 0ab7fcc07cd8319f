"""Loads the library's kernels when they are worth it. Whatever is wrong with numba, the plain path still works."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.message import excerpt
from frontend.pogon.compiled import cache

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels

_HERE = Path(__file__).parent
_ALSO_COMPILED_IN = "storing/chess_coding.py", "importing/chunk.py", "records.py"
CACHE = cache.Cache(
    "library-reader",
    (
        *cache.MOVE_GENERATOR,
        *(
            f"{__package__}.{name}"
            for name in "board bulk fen keys movetext patterns reader search text usual_moves".split()
        ),
    ),
    (*cache.CHESS_FILES, *_HERE.glob("*.py"), *(_HERE.parent / name for name in _ALSO_COMPILED_IN)),
)

WORTH_LOADING = 300
"""The plain path indexes this many games in the time that loading the kernels takes."""
WORTH_COMPILING = 4000

_kernels: "Kernels | None" = None
failure = ""
"""Why the kernels could not be loaded."""


def is_absent() -> bool:
    return bool(failure) or not cache.has_numba()


def is_loaded() -> bool:
    return _kernels is not None


def is_ready() -> bool:
    return is_loaded() or (not is_absent() and CACHE.is_ready())


def must_compile() -> bool:
    return not (is_absent() or is_ready())


def kernels(games: int, may_compile: bool = False) -> "Kernels | None":
    """Returns the kernels if they are loaded, or if work on this many games repays loading them."""
    global _kernels, failure
    if _kernels or games < WORTH_LOADING or is_absent():
        return _kernels
    if (is_compiled := CACHE.is_ready()) or (may_compile and games >= WORTH_COMPILING):
        try:
            if not is_compiled:  # The compiler's lock may be held for another version.
                CACHE.prepare()
            CACHE.load()
            from frontend.library.compiled.calls import Kernels

            _kernels = Kernels()
            gc.freeze()  # numba's many objects stay for good. Collecting would look through them, above all at exit.
        except Exception as error:
            failure = excerpt(repr(error), 200)
    return _kernels
