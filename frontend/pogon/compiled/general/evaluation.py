"""The static evaluation from the view of the side to move, and its correction by the search's own results."""

from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.state import CORRECTIONS, NO_SCORE, USES_NETWORK

from .game import CORRECTION_KEYS, State, correction_key, damped, score_without_network
from .network import network_score

_LARGEST = 20_000
_CORRECTION_GRAIN = 128


@kernel
def evaluate(s: State) -> int:
    score = score_without_network(s)
    return max(-_LARGEST, min(_LARGEST, network_score(s) if score == NO_SCORE else score))


@inlined
def _correction_slot(s: State, kind: int) -> int:
    """After the game's own kinds of correction comes one for the last two moves."""
    if kind < CORRECTION_KEYS:
        return correction_key(s, kind) & CORRECTIONS - 1
    ply = s.ply & 255
    return int((s.changes[ply, 0] * 4099 + s.changes[ply - 1, 0] * 21 + 1) & CORRECTIONS - 1) if ply > 1 else 0


@inlined
def corrected(s: State, score: int) -> int:
    """Applies the correction history, which is the network's past error in positions like this one."""
    if s.evaluation != USES_NETWORK:
        s.correction[s.ply & 255] = 0
        return score
    total = 0
    for kind in range(CORRECTION_KEYS + 1):
        weight = s.margins.correction_weight if kind < CORRECTION_KEYS else s.margins.move_correction_weight
        total += s.corrections[kind, _correction_slot(s, kind), s.side & 1] * weight
    s.correction[s.ply & 255] = correction = total // (_CORRECTION_GRAIN * 1024)
    return int(damped(s, score) + correction)


@kernel
def update_correction(s: State, error: int, depth: int) -> None:
    largest, largest_error = s.margins.largest_correction * _CORRECTION_GRAIN, s.margins.largest_correction * 25 // 8
    change = min(depth + 1, 16) * max(-largest_error, min(largest_error, error)) // 2
    for kind in range(CORRECTION_KEYS + 1):
        slot = _correction_slot(s, kind)
        new = s.corrections[kind, slot, s.side & 1] + change
        s.corrections[kind, slot, s.side & 1] = max(-largest, min(largest, new))
