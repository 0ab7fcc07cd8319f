"""The static evaluation from the view of the side to move, and its correction by the search's own results."""

from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import CORRECTIONS, NO_SCORE, USES_NETWORK

from . import margins
from .game import CORRECTION_KEYS, State, correction_key, damped, score_without_network
from .network import network_score

_LARGEST = 20_000
_CORRECTION_GRAIN = 128
_CORRECTION_DIVISOR = _CORRECTION_GRAIN * (CORRECTION_KEYS + 1) // 2
_LARGEST_CORRECTION = margins.LARGEST_CORRECTION * _CORRECTION_GRAIN
_LARGEST_ERROR = margins.LARGEST_CORRECTION * 25 // 8


@kernel
def evaluate(s: State) -> int:
    score = score_without_network(s)
    return max(-_LARGEST, min(_LARGEST, network_score(s) if score == NO_SCORE else score))


@inlined
def corrected(s: State, score: int) -> int:
    """Applies the correction history, which is the network's past error in positions like this one."""
    if s.evaluation != USES_NETWORK:
        return score
    total = 0
    for kind in range(CORRECTION_KEYS):
        total += s.corrections[kind, correction_key(s, kind) & CORRECTIONS - 1, s.side & 1]
    return int(damped(s, score) + total // _CORRECTION_DIVISOR)


@kernel
def update_correction(s: State, error: int, depth: int) -> None:
    change = min(depth + 1, 16) * max(-_LARGEST_ERROR, min(_LARGEST_ERROR, error)) // 2
    for kind in range(CORRECTION_KEYS):
        slot = correction_key(s, kind) & CORRECTIONS - 1
        new = s.corrections[kind, slot, s.side & 1] + change
        s.corrections[kind, slot, s.side & 1] = max(-_LARGEST_CORRECTION, min(_LARGEST_CORRECTION, new))
