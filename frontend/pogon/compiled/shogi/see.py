"""Static exchange evaluation: what a move wins once all captures on its square have been made."""

from frontend.pogon.compiled.intrinsics import clear_lsb, lsb
from frontend.pogon.compiled.kernel import inlined, kernel
from frontend.pogon.compiled.shogi.codes import DROP
from frontend.pogon.compiled.shogi.geometry import CAPTURE_VALUES, LINES
from frontend.pogon.compiled.shogi.position import attackers, piece_before, slides_on
from frontend.pogon.compiled.shogi.state import SENTE_KING, SLIDERS, State


@inlined
def uncovered(s: State, origin: int, target: int) -> int:
    """Returns the piece, as a set, that would attack `target` if `origin` were empty."""
    sliders, step = attackers(s, origin) & SLIDERS, LINES[origin & 127, target & 127]
    while sliders and step:
        if slides_on(s, lsb(sliders), origin) == step:
            return 1 << lsb(sliders)
        sliders = clear_lsb(sliders)
    return 0


@kernel
def see_ge(s: State, move: int, threshold: int) -> bool:
    """Whether the move's exchange gains at least `threshold`. Promotions are not counted.

    Each side captures with its cheapest piece, and stops as soon as the balance is on its side of the threshold.
    """
    origin, target = move & 127, move >> 7 & 127
    balance = CAPTURE_VALUES[s.board[target] >> 1 & 15] - threshold
    if balance < 0:
        return False
    balance -= CAPTURE_VALUES[piece_before(s, move) >> 1]
    attacking, side = attackers(s, target), s.side & 1 ^ 1
    if balance >= 0:
        return True
    if origin < DROP:
        attacking = attacking ^ 1 << s.numbers[origin] | uncovered(s, origin, target)
    while attacking & s.on_board[side]:
        number = lsb(attacking & s.on_board[side])
        if number >= SENTE_KING and attacking & s.on_board[side ^ 1]:
            break
        origin = s.squares[number & 63] & 127
        attacking = attacking ^ 1 << number | uncovered(s, origin, target)
        side ^= 1
        balance = -balance - 1 - CAPTURE_VALUES[s.board[origin] >> 1 & 15]
        if balance >= 0 or number >= SENTE_KING:
            break
    return bool(side != s.side)
