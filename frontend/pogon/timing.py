"""When a search must end: its share of the clock, and the GUI's `stop` and `ponderhit`."""

import math
import threading
import time

from frontend.pogon.go import Go

_EXPECTED_MOVES = 22  # The clock is spread over this many moves, unless the next time control comes sooner.
_INCREMENT_SHARE = 0.8
# A new iteration costs about as much as all before it, so none starts after this part of the move's share.
_SOFT_SHARE = 0.65
_HARD_FACTOR = 4
_MOST_OF_CLOCK = 0.6
# At a person's pace an average move takes this many seconds without a clock, and never more than the longest.
_PACE_WITHOUT_CLOCK, _LONGEST_PACE = 3, 15
_PACE_OF_CLOCK = 0.6  # A person spends this part of the move's soft share on an average move.
_MOVETIME_RESERVE = 0.003  # These seconds are kept for ending the search and writing the answer.


class SearchControl:
    def __init__(self, go: Go, is_black: bool, overhead: float = 0) -> None:
        self.started = self._clock_started = time.perf_counter()
        self.stopped = False
        self.is_busy = True
        self._pondering = go.ponder
        self._has_movetime = go.movetime is not None
        self._soft = self._hard = math.inf
        left, increment = (go.btime, go.binc) if is_black else (go.wtime, go.winc)
        if left is not None:
            usable = max(0.001, left / 1000 - overhead)
            share = usable / min(go.movestogo or _EXPECTED_MOVES, _EXPECTED_MOVES)
            share += (increment or 0) / 1000 * _INCREMENT_SHARE
            self._hard = min(share * _HARD_FACTOR, usable * _MOST_OF_CLOCK)
            self._soft = min(share * _SOFT_SHARE, self._hard)
        if go.byoyomi:  # Byoyomi cannot be saved up, so all of it is used.
            byoyomi = max(go.byoyomi / 1000 - overhead, go.byoyomi / 2000)
            self._soft, self._hard = (self._soft + byoyomi, self._hard + byoyomi) if left else (byoyomi, byoyomi)
        if go.movetime is not None:
            self._hard = min(self._hard, go.movetime / 1000 - _MOVETIME_RESERVE)
        limits = (go.depth, go.nodes, go.mate, go.perft)
        self._infinite = go.infinite or (self._hard == math.inf and all(limit is None for limit in limits))
        if go.infinite:
            self._soft = self._hard = math.inf
        self._released, self._stopping = threading.Event(), threading.Event()
        if not self.is_endless:
            self._released.set()

    @property
    def is_endless(self) -> bool:
        return self._infinite or self._pondering

    @property
    def uses_clock(self) -> bool:
        return self._soft < math.inf and not self._pondering

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    def stop(self) -> None:
        self.stopped = True
        self._stopping.set()
        self._released.set()

    def ponder_hit(self) -> None:
        self._clock_started, self._pondering = time.perf_counter(), False
        if not self._infinite:
            self._released.set()

    def seconds_left(self) -> float:
        """Returns the seconds until the search must be aborted."""
        if self.stopped:
            return 0
        return math.inf if self._pondering else self._hard - (time.perf_counter() - self._clock_started)

    def may_deepen(self, time_factor: float = 1) -> bool:
        """Whether there is time for another iteration. `time_factor` scales the move's share of the clock.

        Time spent pondering counts towards that share, since it has gone into the same search.
        """
        return self.seconds_left() > 0 and (self._pondering or self.elapsed < self._soft * time_factor)

    def linger(self, share: float) -> None:
        """Blocks until the move has taken `share` times as long as a person's average move, or until `stop`."""
        has_clock = self.uses_clock and not self._has_movetime  # In USI, a time for each move comes as byoyomi too.
        usual = min(self._soft * _PACE_OF_CLOCK, _LONGEST_PACE) if has_clock else _PACE_WITHOUT_CLOCK
        self._stopping.wait(min(share * usual - (time.perf_counter() - self._clock_started), self.seconds_left()))

    def wait_for_release(self) -> None:
        """Blocks until an answer is allowed. An endless search must wait for `stop` or `ponderhit`, even if done."""
        self._released.wait()
