"""The compiled search as a `Searcher`: aspiration windows, helper threads, and the thread that watches the clock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from frontend.pogon.compiled.memory import Root, SearchMemory
from frontend.pogon.scores import INFINITE, MATE_BOUND
from frontend.pogon.searcher import MAX_DEPTH, Line, SearchSettings
from frontend.pogon.timing import SearchControl

_WINDOW_DEPTH = 4
_WATCH_SECONDS = 0.005
_NO_LIMIT = 2**62
# A mate search's scores are not comparable with the usual ones, so it mixes a salt into every key of the table.
_MATE_SALT = 0x5BD1E9955BD1E995


@contextmanager
def _stopped_on_time(memory: SearchMemory, control: SearchControl) -> Iterator[None]:
    """Sets the stop flag when time is up. Compiled code cannot read the clock, but it lets another thread run."""
    done = threading.Event()

    def watch() -> None:
        while (left := control.seconds_left()) > 0 and not done.wait(min(left, _WATCH_SECONDS)):
            pass
        memory.stop[0] = 1

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _with_first(first: int, moves: list[int]) -> list[int]:
    return [first, *(move for move in moves if move != first)]


def aspiration_search(
    memory: SearchMemory, s: Any, depth: int, moves: list[int], expected: int | None
) -> tuple[int, list[int]] | None:
    """Searches in a narrow window around the last score, and widens it while the score falls outside."""
    s["root_moves"][: len(moves)], s["root_count"], s["root_depth"] = moves, len(moves), depth
    alpha, beta, width, found, fail_highs = -INFINITE, INFINITE, memory.margins.aspiration_window, None, 0
    if expected is not None and depth >= _WINDOW_DEPTH and abs(expected) < MATE_BOUND and not s["seeks_mate"]:
        alpha, beta = expected - width, expected + width
    while True:
        # A move that has failed high is very likely best, so less depth will do to confirm it.
        score = memory.search(s, max(1, depth - min(fail_highs, 3)), alpha, beta, False)
        if s["pv_length"][0]:
            found = int(s["root_score"]), s["pv"][0, : s["pv_length"][0]].tolist()
            moves = _with_first(found[1][0], moves)
            s["root_moves"][: len(moves)] = moves
        if s["aborted"] or alpha < score < beta:
            return found
        width += width // 2
        if score <= alpha:
            alpha, beta, fail_highs = max(score - width, -INFINITE), (alpha + beta + 1) // 2 + 1, 0
        else:
            beta, fail_highs = min(score + width, INFINITE), fail_highs + (score < MATE_BOUND)


class CompiledSearch:
    def __init__(self, memory: SearchMemory, root: Root) -> None:
        memory.load(root)
        self._memory = memory
        self._root = root
        self._main = memory.threads[0]
        self._codes = {root.move_name(move): move for move in memory.legal_moves()}
        self._settings: SearchSettings | None = None
        self._wants_helpers = False
        self._helpers: list[threading.Thread] = []

    @property
    def nodes(self) -> int:
        return sum(int(s["nodes"]) for s in self._memory.threads)

    @property
    def seldepth(self) -> int:
        return int(self._main["seldepth"])

    @property
    def aborted(self) -> bool:
        return bool(self._main["aborted"])

    def hashfull(self) -> int:
        return self._memory.hashfull()

    def root_moves(self) -> list[str]:
        return list(self._codes)

    def is_lost(self) -> bool:
        return self._root.is_lost()

    def is_mopping_up(self) -> bool:
        return self._root.is_mopping_up()

    @contextmanager
    def running(self, settings: SearchSettings) -> Iterator[None]:
        for s in self._memory.threads:
            s["nodes"] = s["seldepth"] = s["aborted"] = 0
            s["seeks_mate"], s["node_limit"] = settings.seeks_mate, _NO_LIMIT
            s["salt"] = _MATE_SALT if settings.seeks_mate else 0
        # A node limit should give the same search on every machine, so it uses only one thread.
        self._wants_helpers = settings.nodes is None and settings.level is None
        self._settings = settings
        try:
            with _stopped_on_time(self._memory, settings.control):
                yield
        finally:
            for helper in self._helpers:
                helper.join()

    def search(self, depth: int, moves: list[str], expected: int | None) -> Line | None:
        codes = [self._codes[move] for move in moves]
        if self._wants_helpers:
            self._wants_helpers = False
            self._helpers = [
                threading.Thread(target=_helper_search, args=(self._memory, s, codes), daemon=True)
                for s in self._memory.threads[1:]
            ]
            for helper in self._helpers:
                helper.start()
        limit = self._settings.node_limit(depth) if self._settings else None
        self._main["node_limit"] = _NO_LIMIT if limit is None else limit
        found = aspiration_search(self._memory, self._main, depth, codes, expected)
        return Line(found[0], tuple(map(self._root.move_name, found[1]))) if found else None

    def search_above(self, depth: int, move: str, floor: int) -> Line | None:
        return self._search_above(depth, [move], floor)

    def search_mate(self, depth: int, moves: list[str], nodes: int) -> Line | None:
        s = self._main
        s["seeks_mate"], s["salt"], s["node_limit"] = True, _MATE_SALT, s["nodes"] + nodes
        mate = self._search_above(depth, moves, MATE_BOUND)
        s["seeks_mate"], s["salt"], s["aborted"] = False, 0, self._memory.stop[0]
        return mate

    def _search_above(self, depth: int, moves: list[str], floor: int) -> Line | None:
        s = self._main
        s["root_moves"][: len(moves)], s["root_count"] = [self._codes[move] for move in moves], len(moves)
        score = self._memory.search(s, depth, max(floor, -INFINITE), INFINITE, False)
        if s["aborted"] or not s["pv_length"][0]:
            return None
        return Line(score, tuple(map(self._root.move_name, s["pv"][0, : s["pv_length"][0]].tolist())))

    def perft(self, depth: int, control: SearchControl) -> Iterator[tuple[str, int]]:
        for name, move in self._codes.items():
            self._memory.load(self._root)
            self._memory.advance(self._main, move, False)
            with _stopped_on_time(self._memory, control):
                count = self._memory.perft(self._main, depth - 1) if depth > 1 else 1
            yield name, count


def _helper_search(memory: SearchMemory, s: Any, moves: list[int]) -> None:
    """Searches the same position as the main thread, and helps it only by filling the shared table (lazy SMP)."""
    expected = None
    for depth in range(1, MAX_DEPTH):
        found = aspiration_search(memory, s, depth, moves, expected)
        if s["aborted"] or found is None:
            return
        expected, moves = found[0], _with_first(found[1][0], moves)
