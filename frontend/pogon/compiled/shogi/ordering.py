"""What the move picker and the histories ask about a shogi move."""

from frontend.pogon.compiled.kernel import inlined
from frontend.pogon.compiled.shogi.codes import DROP, PROMOTES
from frontend.pogon.compiled.shogi.features import PLACEMENT_FEATURES
from frontend.pogon.compiled.shogi.geometry import CAPTURE_VALUES, VALUES
from frontend.pogon.compiled.shogi.position import attackers, piece_after, piece_before
from frontend.pogon.compiled.shogi.state import FIRST_NUMBERS, HISTORY_SLOTS, State

_SLOTS = PLACEMENT_FEATURES[0].clip(0, HISTORY_SLOTS)
_ATTACKER_SHARE = 16
_CHEAPER = (1 << FIRST_NUMBERS) - 1
"""For each plain kind, the set of the pieces that are worth less."""


@inlined
def victim(s: State, move: int) -> int:
    return int(s.board[move >> 7 & 127] >> 1 & 15)


@inlined
def material_gain(s: State, move: int) -> int:
    """Of two captures of the same piece, the one by the cheaper piece comes first."""
    before, after = VALUES[piece_before(s, move) >> 1], VALUES[piece_after(s, move) >> 1]
    return int(CAPTURE_VALUES[victim(s, move)] + after - before - before // _ATTACKER_SHARE)


@inlined
def is_plain_capture(move: int) -> bool:
    return not move & PROMOTES


@inlined
def is_underpromotion(move: int) -> bool:
    return False


@inlined
def find_threats(s: State) -> None:
    """There is nothing to find, since each square knows its attackers."""


@inlined
def escapes(s: State, move: int) -> int:
    """Returns 1 if the move takes its piece away from a cheaper attacker, -1 if it meets one, and otherwise 0."""
    origin, cheaper = move & 127, s.on_board[s.side & 1 ^ 1] & _CHEAPER[piece_before(s, move) >> 1 & 7]
    was_threatened = origin < DROP and attackers(s, origin) & cheaper != 0
    return int(was_threatened) - int(attackers(s, move >> 7 & 127) & cheaper != 0)


@inlined
def squares_of(s: State, move: int) -> int:
    """A move has a history of its own for each way in which its two squares can be attacked or safe."""
    origin, enemies = move & 127, s.on_board[s.side & 1 ^ 1]
    was_attacked = origin < DROP and attackers(s, origin) & enemies != 0
    return int(move & PROMOTES - 1 | was_attacked << 14 | (attackers(s, move >> 7 & 127) & enemies != 0) << 15)


@inlined
def moved_placement(s: State, move: int) -> int:
    return piece_after(s, move) * 128 + (move >> 7 & 127)


@inlined
def history_slot(placement: int) -> int:
    return int(_SLOTS[placement & 4095])


@inlined
def prefetch_history_row(s: State, address: int) -> None:
    """A row of shogi's is too long to repay prefetching."""
