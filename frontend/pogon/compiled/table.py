"""The transposition table, which all threads share without locks.

An entry is two words: its data, and its data mixed with the position's key. If two threads tear an entry between them,
it matches no position.
"""

from frontend.pogon.compiled.intrinsics import load, prefetch, shift_down, store
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.position import key, likely_key
from frontend.pogon.compiled.state import State
from frontend.pogon.scores import MATE_BOUND

ENTRY_BYTES = 16
AT_LEAST, AT_MOST, EXACT = 1, 2, 3
AGE_SHIFT = 58
AGES = 32

_OFFSET = 32_768


@inlined
def _address(s: State, position: int) -> int:
    return int(s.table_address + (shift_down(position ^ s.salt, 33) * s.table_size >> 31) * ENTRY_BYTES)


@inlined
def expect_probe(s: State, move: int) -> None:
    """Sends for the entry of the position after a move, long before it is read."""
    prefetch(_address(s, likely_key(s, move)))


@inlined
def probe(s: State) -> int:
    """The entry's data, or 0."""
    address = _address(s, key(s))
    data = load(address)
    return data if load(address + 8) ^ data == key(s) ^ s.salt else 0


@inlined
def move_of(data: int) -> int:
    return data & 0xFFFF


@inlined
def score_of(data: int, ply: int) -> int:
    """The table counts a mate from its own position, the search from the root."""
    score = (data >> 16 & 0xFFFF) - _OFFSET
    return score - ply if score > MATE_BOUND else score + ply if score < -MATE_BOUND else score


@inlined
def depth_of(data: int) -> int:
    return data >> 48 & 0xFF


@inlined
def bound_of(data: int) -> int:
    return data >> 56 & 3


@inlined
def settles(data: int, score: int, threshold: int) -> bool:
    """Whether the entry's bound proves its score to lie on that side of the threshold."""
    return bool(bound_of(data) & (AT_LEAST if score >= threshold else AT_MOST))


@kernel
def record(s: State, move: int, score: int, depth: int, bound: int) -> None:
    address = _address(s, key(s))
    old = load(address)
    if old >> AGE_SHIFT == s.age and bound != EXACT and depth_of(old) > depth + 3:
        return  # a deeper result of this same search is worth more
    if not move:
        move = move_of(probe(s))
    score += s.ply if score > MATE_BOUND else -s.ply if score < -MATE_BOUND else 0
    data = move | (score + _OFFSET) << 16 | min(depth, 255) << 48 | bound << 56 | s.age << AGE_SHIFT
    store(address, data)
    store(address + 8, data ^ key(s) ^ s.salt)
