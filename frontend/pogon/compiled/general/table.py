"""The transposition table, which all threads share without locks.

An entry is two words: its data, and its data mixed with the position's key. If two threads tear an entry between them,
it matches no position.
"""

from frontend.pogon.compiled.intrinsics import load, prefetch, shift_right, store
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import AGE_SHIFT, ENTRY_BYTES
from frontend.pogon.scores import MATE_BOUND

from .game import State, key, key_after

LOWER_BOUND, UPPER_BOUND, EXACT = 1, 2, 3

_OFFSET = 32_768


@inlined
def _address(s: State, position: int) -> int:
    return int(s.table_address + (shift_right(position ^ s.salt, 33) * s.table_size >> 31) * ENTRY_BYTES)


@inlined
def prefetch_entry(s: State, move: int) -> None:
    """Prefetches the entry of the position after a move, so that it is in the cache when it is probed."""
    prefetch(_address(s, key_after(s, move)))


@inlined
def probe(s: State) -> int:
    """Returns the data of this position's entry, or 0 if it has none."""
    address = _address(s, key(s))
    data = load(address)
    return data if load(address + 8) ^ data == key(s) ^ s.salt else 0


@inlined
def move_of(data: int) -> int:
    return data & 0xFFFF


@inlined
def score_of(data: int, ply: int) -> int:
    """Returns the entry's score. The table counts a mate from its own position, and the search from the root."""
    score = (data >> 16 & 0xFFFF) - _OFFSET
    return score - ply if score > MATE_BOUND else score + ply if score < -MATE_BOUND else score


@inlined
def was_on_pv(data: int) -> bool:
    """Whether the position has been on a principal variation."""
    return bool(data >> 32 & 1)


@inlined
def depth_of(data: int) -> int:
    return data >> 48 & 0xFF


@inlined
def bound_of(data: int) -> int:
    return data >> 56 & 3


@inlined
def bound_allows_cutoff(data: int, score: int, threshold: int) -> bool:
    """Whether the entry's bound proves that the true score is on the same side of `threshold` as `score`."""
    return bool(bound_of(data) & (LOWER_BOUND if score >= threshold else UPPER_BOUND))


@kernel
def save(s: State, move: int, score: int, depth: int, bound: int, on_pv: bool) -> None:
    address = _address(s, key(s))
    old = load(address)
    if old >> AGE_SHIFT == s.age and bound != EXACT and depth_of(old) > depth + 3:
        return  # A deeper result of this same search is worth more.
    if not move:
        move = move_of(probe(s))
    score += s.ply if score > MATE_BOUND else -s.ply if score < -MATE_BOUND else 0
    data = move | (score + _OFFSET) << 16 | min(depth, 255) << 48 | bound << 56 | s.age << AGE_SHIFT
    data |= on_pv << 32
    store(address, data)
    store(address + 8, data ^ key(s) ^ s.salt)
