"""The static evaluation from the view of the side to move, and its correction by the search's own results."""

from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import CORRECTIONS, NO_SCORE, USES_NETWORK

from . import margins
from .game import State, correction_key, damped, score_without_network
from .network import network_score

_LARGEST = 20_000
_CORRECTION_GRAIN = 256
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
    return int(damped(s, score) + s.corrections[s.side & 1, correction_key(s) & CORRECTIONS - 1] // _CORRECTION_GRAIN)


@kernel
def update_correction(s: State, error: int, depth: int) -> None:
    weight, slot = min(depth + 1, 16), correction_key(s) & CORRECTIONS - 1
    new = s.corrections[s.side & 1, slot] + weight * max(-_LARGEST_ERROR, min(_LARGEST_ERROR, error))
    s.corrections[s.side & 1, slot] = max(-_LARGEST_CORRECTION, min(_LARGEST_CORRECTION, new))
