"""The parts of shogi's evaluation that are not the network."""

from frontend.pogon.compiled.intrinsics import shift_right, wrapping_mul
from frontend.pogon.compiled.kernel import inlined
from frontend.pogon.compiled.shogi.position import king_square
from frontend.pogon.compiled.shogi.state import State
from frontend.pogon.compiled.state import NO_SCORE, USES_NETWORK

_MIXER = 0x2545F4914F6CDD1D
CORRECTION_KEYS = 1


@inlined
def score_without_network(s: State) -> int:
    """Returns the mover's lead in material, or `NO_SCORE` if the network is to judge."""
    return NO_SCORE if s.evaluation == USES_NETWORK else int(s.material[s.ply & 255])


@inlined
def damped(s: State, score: int) -> int:
    """Shogi has no draw by move count, so a lead keeps its worth."""
    return score


@inlined
def correction_key(s: State, kind: int) -> int:
    """The network is likely to make the same error with the same material and the kings on the same squares."""
    return shift_right(
        wrapping_mul(s.material[s.ply & 255] << 14 | king_square(s, 0) << 7 | king_square(s, 1), _MIXER), 48
    )
