"""The compiled search's memory: the shared table and each thread's state, with a position loaded into them."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from frontend.message import PotezaError
from frontend.pogon.compiled import state
from frontend.pogon.compiled.margins import Margins

_SAMPLED_ENTRIES = 1000


class Root(Protocol):
    """A position to search: an earlier position, and the moves that lead from it."""

    moves: list[int]

    def write(self, s: Any) -> None:
        """Writes the earlier position, and the choice of evaluation, into a thread's state."""

    def move_name(self, move: int) -> str: ...

    def is_lost(self) -> bool:
        """Whether the side to move loses if it has no legal move."""

    def is_mopping_up(self) -> bool: ...


class SearchMemory:
    def __init__(self, game: str, network: Path | None = None) -> None:
        def module(name: str) -> Any:
            return import_module(f"{__package__}.{game}.{name}")

        self.search: Callable[[Any, int, int, int, bool], int] = module("search").search
        self.advance: Callable[[Any, int, bool], int] = module("entries").advance
        self.perft: Callable[[Any, int], int] = module("entries").perft
        self.margins: Margins = module("margins").MARGINS
        self.threads: list[Any] = []
        self.stop = np.zeros(1, np.int64)
        self._state_type, shape = module("state").STATE, module("state").SHAPE
        self._network = np.frombuffer((network or shape.file).read_bytes(), shape.weights, 1)[0]
        self._table = np.zeros(0, np.int64)
        self._age = 0

    def configure(self, threads: int, megabytes: int) -> None:
        if self._table.nbytes != megabytes * 2**20:
            try:
                self._table = state.aligned_zeros(megabytes * 2**20).view(np.int64)
            except MemoryError:
                raise PotezaError("There is not enough memory for a table of {size} MB.", size=megabytes) from None
            self._table.fill(0)  # Touching the pages now keeps page faults off the clock.
        if threads == len(self.threads):
            return
        self.threads = [state.new_state(self._state_type) for _ in range(threads)]
        for s in self.threads:
            for name in ("features", "bias", "output", "output_bias"):
                s[name][: len(self._network[name])] = self._network[name]
            s["stop_address"] = self.stop.ctypes.data
        self.set_margins(self.margins)

    def set_margins(self, margins: Margins) -> None:
        self.margins = margins
        for s in self.threads:
            s["margins"] = tuple(margins)

    def clear(self) -> None:
        self._table.fill(0)
        self._age = 0
        for s in self.threads:
            for name in (*state.HISTORIES, "killer"):
                s[name].fill(0)

    def hashfull(self) -> int:
        data = self._table[: 2 * _SAMPLED_ENTRIES : 2]
        return int(np.count_nonzero((data != 0) & (data >> state.AGE_SHIFT == self._age)))

    def load(self, root: Root) -> None:
        """Loads a position into every thread, with the earlier positions that could still be repeated."""
        self._age, self.stop[0] = (self._age + 1) % state.AGES, 0
        for s in self.threads:
            root.write(s)
            s["ply"], s["game_plies"], s["age"], s["plies_from_null"][0] = 0, 0, self._age, 0
            s["table_address"], s["table_size"] = self._table.ctypes.data, self._table.nbytes // state.ENTRY_BYTES
            for code in (state.NO_MOVE, *root.moves):
                self.advance(s, code, True)

    def legal_moves(self) -> list[int]:
        s = self.threads[0]
        count = self.perft(s, 1)
        moves: list[int] = s["moves"][2 * s["ply"], :count].tolist()
        return moves
