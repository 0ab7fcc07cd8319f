"""Compiles the kernels in another process, so that nothing has to wait for them. That process ends with this one."""

import contextlib
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from frontend.config.cores import cores
from frontend.library import processes
from frontend.library.compiled import loader
from frontend.library.listener import Listener
from frontend.library.requests import Task

if TYPE_CHECKING:
    from frontend.library.compiled.calls import Kernels

_MOST_BESIDE_THE_COMPILER = 4
"""The compiler needs as much memory as four processes that read."""

_compiler: threading.Thread | None = None


@dataclass
class Compile(Task[str]):
    """Its answer says why compiling has failed, and is empty otherwise."""

    needs_library = False

    def run(self, library: None, listener: Listener) -> str:
        loader.kernels(loader.WORTH_COMPILING, may_compile=True)
        return loader.failure


def _compile() -> None:
    with contextlib.suppress(OSError), contextlib.closing(processes.Process()) as process:
        loader.failure = process.ask(Compile()) or loader.failure


def _is_running() -> bool:
    return _compiler is not None and _compiler.is_alive()


def begin() -> None:
    """Does nothing if the kernels are compiled already, or if numba is absent."""
    global _compiler
    if not _is_running() and loader.must_compile():
        _compiler = threading.Thread(target=_compile, daemon=True)
        _compiler.start()


def begin_for(games: int) -> None:
    """Begins if so many games are worth it, and leaves a core to the compiler. Call it within `processes.allowed`."""
    if games >= loader.WORTH_COMPILING:
        begin()
        if _is_running():
            processes.limit(min(cores() - 1, _MOST_BESIDE_THE_COMPILER))


def new_kernels() -> "Kernels | None":
    """Returns the kernels once, when the compiler has ended. From then on, `loader` has them."""
    global _compiler
    if _compiler is None or _compiler.is_alive():
        return None
    _compiler = None
    processes.limit(cores())
    return loader.kernels(loader.WORTH_COMPILING)
