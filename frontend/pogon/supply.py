"""Gets the compiled search without making anybody wait for the compiler."""

import subprocess
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from frontend.message import PotezaError, excerpt
from frontend.pogon.compiled import cache

if TYPE_CHECKING:
    from frontend.pogon.compiled.machine import Machine


class Supply:
    def __init__(self, remark: Callable[[str], None]) -> None:
        self._remark = remark
        self._machine: Machine | None = None
        self._problem = "numba is not installed"
        self._thread: threading.Thread | None = None
        self._has_begun = False

    def machine(self, insist: bool) -> "Machine | None":
        """Waits for a cached search to load and, only if it must `insist`, for a compilation."""
        if not self._has_begun:
            self._has_begun = True
            self._begin(insist)
        if insist and self._thread:
            self._thread.join()
        if insist and self._machine is None:
            raise PotezaError("The compiled search is not available: {reason}.", reason=self._problem)
        return self._machine

    def _begin(self, insist: bool) -> None:
        if cache.has_numba() and not cache.is_ready():
            if not insist:
                self._remark("The plain search plays until the compiled one is ready.")
            self._thread = threading.Thread(target=self._compile, daemon=True)
            self._thread.start()
            return
        if cache.has_numba():
            self._load()
        if self._machine is None and not insist:
            self._remark(f"The plain search plays: {self._problem}.")

    def _compile(self) -> None:
        """In a process of its own, which leaves the search its interpreter, and which ends when its input closes."""
        command = [sys.executable, "-P", "-m", "frontend.pogon", "prepare", "--while-input-is-open"]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe, start_new_session=True
        ) as child:
            words = child.stderr.read().decode(errors="replace") if child.stderr else ""
            child.wait()
        self._problem = excerpt(words.strip().rpartition("\n")[2], 200) or "compiling failed"
        if cache.is_ready():
            self._load()
        self._remark("The compiled search is ready." if self._machine else f"The plain search plays: {self._problem}.")

    def _load(self) -> None:
        try:
            self._machine = cache.load()
        except Exception as error:  # whatever is wrong with numba, there is still the plain search
            self._problem = excerpt(repr(error), 200)
