"""Loads a game's compiled search, and compiles it in the background when it is not in the cache."""

import subprocess
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from frontend.config.commands import module_command
from frontend.config.strength import COMPILED, COMPILING
from frontend.message import PotezaError, excerpt
from frontend.pogon.compiled import cache

if TYPE_CHECKING:
    from frontend.pogon.compiled.memory import SearchMemory

# On Windows the compiler opens no console, and gives way to the search that is playing.
_FLAGS = 0
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS


class CompiledLoader:
    def __init__(self, game: str, remark: Callable[[str], None]) -> None:
        self._game, self._cache = game, cache.SEARCHES[game]
        self._remark = remark
        self._memory: SearchMemory | None = None
        self._problem = "numba is not installed"
        self._thread: threading.Thread | None = None
        self._has_begun = False

    def memory(self, required: bool) -> "SearchMemory | None":
        """Returns the compiled search's memory, or `None` while the plain search has to play.

        This waits for a cached search to load. It waits for a compilation only if the compiled search is `required`.
        """
        if not self._has_begun:
            self._has_begun = True
            self._begin(required)
        if required and self._thread:
            self._thread.join()
        if required and self._memory is None:
            raise PotezaError("The compiled search is not available: {reason}.", reason=self._problem)
        return self._memory

    def _begin(self, required: bool) -> None:
        if cache.has_numba() and not self._cache.is_ready():
            if not required:
                self._remark(COMPILING)
            self._thread = threading.Thread(target=self._compile, daemon=True)
            self._thread.start()
            return
        if cache.has_numba():
            self._load()
        if self._memory is None and not required:
            self._remark(f"The plain search plays: {self._problem}.")

    def _compile(self) -> None:
        """Compiles in another process, so that the plain search is not slowed. That process ends when we do."""
        command = [*module_command("frontend.pogon"), "prepare", self._game, "--while-input-is-open"]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe, start_new_session=True, creationflags=_FLAGS
        ) as child:
            errors = child.stderr.read().decode(errors="replace") if child.stderr else ""
            child.wait()
        self._problem = excerpt(errors.strip().rpartition("\n")[2], 200) or "compiling failed"
        if self._cache.is_ready():
            self._load()
        self._remark(COMPILED if self._memory else f"The plain search plays: {self._problem}.")

    def _load(self) -> None:
        try:
            self._memory = cache.load_search(self._game)
        except Exception as error:  # Whatever is wrong with numba, the plain search can still play.
            self._problem = excerpt(repr(error), 200)
