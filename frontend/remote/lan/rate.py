"""A limit on how often something may happen."""

import time

_MOST_ADDRESSES = 4096


class Rate:
    """A token bucket."""

    def __init__(self, a_second: float, at_once: float) -> None:
        self._a_second = a_second
        self._at_once = self._left = at_once
        self._counted_at = time.perf_counter()

    def allows(self) -> bool:
        now = time.perf_counter()
        self._left = min(self._at_once, self._left + (now - self._counted_at) * self._a_second)
        self._counted_at, is_allowed = now, self._left >= 1
        self._left -= is_allowed
        return is_allowed


class Rates:
    """A token bucket for each address, so that nobody can use up another's share."""

    def __init__(self, a_second: float, at_once: float) -> None:
        self._terms = a_second, at_once
        self._rates: dict[str, Rate] = {}

    def allows(self, address: str) -> bool:
        self._rates[address] = rate = self._rates.pop(address, None) or Rate(*self._terms)
        if len(self._rates) > _MOST_ADDRESSES:  # The address that has been silent for longest is forgotten.
            del self._rates[next(iter(self._rates))]
        return rate.allows()
