"""The compiled search as a `Searcher`: aspiration windows, helper threads, and the thread that watches the clock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import chess

from frontend.pogon.compiled import entries
from frontend.pogon.compiled.machine import Machine, move_name
from frontend.pogon.compiled.search import search
from frontend.pogon.compiled.state import State
from frontend.pogon.deepening import MAX_DEPTH, Line, Orders
from frontend.pogon.evaluation import is_mopping_up
from frontend.pogon.scores import INFINITE, MATE_BOUND
from frontend.pogon.timing import Control

_FIRST_WINDOW = 14
_WINDOW_DEPTH = 4
_WATCH_SECONDS = 0.005
_NO_LIMIT = 2**62
# Searches whose scores mean something else keep apart in the table by changing every key.
_EXACT_SALT, _BLIND_SALT = 0x5BD1E9955BD1E995, 0x27D4EB2F165667C5


@contextmanager
def _watched(machine: Machine, control: Control) -> Iterator[None]:
    """Compiled code cannot read the clock, but it lets go of the interpreter, so a thread can."""
    done = threading.Event()

    def watch() -> None:
        while (left := control.seconds_left()) > 0 and not done.wait(min(left, _WATCH_SECONDS)):
            pass
        machine.stop[0] = 1

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _with_first(first: int, moves: list[int]) -> list[int]:
    return [first, *(move for move in moves if move != first)]


def _aspire(s: State, depth: int, moves: list[int], expected: int | None) -> tuple[int, list[int]] | None:
    """A narrow window round the last score cuts more, and is widened if the score falls outside."""
    s["root_moves"][: len(moves)], s["root_count"], s["root_depth"] = moves, len(moves), depth
    alpha, beta, width, found, failures_high = -INFINITE, INFINITE, _FIRST_WINDOW, None, 0
    if expected is not None and depth >= _WINDOW_DEPTH and abs(expected) < MATE_BOUND and not s["is_exact"]:
        alpha, beta = expected - width, expected + width
    while True:
        # A move that has failed high is very likely best, so less depth will do to confirm it.
        score = search(s, max(1, depth - min(failures_high, 3)), alpha, beta, False)
        if s["line_length"][0]:
            found = int(s["root_score"]), s["lines"][0, : s["line_length"][0]].tolist()
            moves = _with_first(found[1][0], moves)
            s["root_moves"][: len(moves)] = moves
        if s["aborted"] or alpha < score < beta:
            return found
        width += width // 2
        if score <= alpha:
            alpha, beta, failures_high = max(score - width, -INFINITE), (alpha + beta + 1) // 2 + 1, 0
        else:
            beta, failures_high = min(score + width, INFINITE), failures_high + (score < MATE_BOUND)


class CompiledSearch:
    def __init__(self, machine: Machine, board: chess.Board) -> None:
        machine.load(board)
        self._machine = machine
        self._board = board
        self._main = machine.threads[0]
        self._codes = {move_name(move, board.chess960): move for move in machine.legal_moves()}
        self._node_limit = _NO_LIMIT
        self._wants_helpers = False
        self._helpers: list[threading.Thread] = []

    @property
    def nodes(self) -> int:
        return sum(int(s["nodes"]) for s in self._machine.threads)

    @property
    def seldepth(self) -> int:
        return int(self._main["seldepth"])

    @property
    def aborted(self) -> bool:
        return bool(self._main["aborted"])

    def hashfull(self) -> int:
        return self._machine.hashfull()

    def root_moves(self) -> list[str]:
        return list(self._codes)

    def is_lost(self) -> bool:
        return self._board.is_check()

    def is_mopping_up(self) -> bool:
        return is_mopping_up(self._board)

    @contextmanager
    def running(self, orders: Orders) -> Iterator[None]:
        is_blind = bool(orders.level and not orders.level.sees_recaptures)
        for s in self._machine.threads:
            s["nodes"] = s["seldepth"] = s["aborted"] = 0
            s["is_exact"], s["is_blind"], s["node_limit"] = orders.wants_mate, is_blind, _NO_LIMIT
            s["salt"] = _EXACT_SALT if orders.wants_mate else _BLIND_SALT if is_blind else 0
        # A count of nodes is meant to give the same search on every machine, which threads would not.
        self._wants_helpers = orders.nodes is None
        self._node_limit = _NO_LIMIT if orders.nodes is None else orders.nodes
        try:
            with _watched(self._machine, orders.control):
                yield
        finally:
            for helper in self._helpers:
                helper.join()

    def search(self, depth: int, moves: list[str], expected: int | None) -> Line | None:
        codes = [self._codes[move] for move in moves]
        if self._wants_helpers:
            self._wants_helpers = False
            self._helpers = [
                threading.Thread(target=_help, args=(s, codes), daemon=True) for s in self._machine.threads[1:]
            ]
            for helper in self._helpers:
                helper.start()
        self._main["node_limit"] = self._node_limit if depth > 1 else _NO_LIMIT
        found = _aspire(self._main, depth, codes, expected)
        return Line(found[0], tuple(move_name(move, self._board.chess960) for move in found[1])) if found else None

    def perft(self, depth: int, control: Control) -> Iterator[tuple[str, int]]:
        for name, move in self._codes.items():
            self._machine.load(self._board)
            entries.settle(self._main, move, False)
            with _watched(self._machine, control):
                count = entries.perft(self._main, depth - 1) if depth > 1 else 1
            yield name, count


def _help(s: State, moves: list[int]) -> None:
    """Searches the same position. What it leaves in the shared table is all the help that it gives."""
    expected = None
    for depth in range(1, MAX_DEPTH):
        found = _aspire(s, depth, moves, expected)
        if s["aborted"] or found is None:
            return
        expected, moves = found[0], _with_first(found[1][0], moves)
